"""The edits that renumber, redirect or pin a citation, and touch nothing else."""

from urllib.parse import quote

from stilltrue import Edit, File, Fix, Lines, Workspace
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.forge import own_projects
from stilltrue_rules.citations.lines.citation import Citation, Offsets

SHORT_ID = 10


class Repairs:
    def __init__(self, workspace: Workspace, document: File, citation: Citation) -> None:
        self._workspace = workspace
        self._document = document
        self._citation = citation

    def _edit(self, at: Offsets, text: str) -> Edit:
        return Edit(self._document.span(*at), text)

    def point_at(self, actual: Lines, old_path: str | None, safe: bool) -> Fix | None:
        """`old_path` is the file that the written path named, if it must now name another."""
        edits = self._renumbered(actual)
        if old_path:
            if not self._citation.path_at:
                return None
            edits += self._redirected(self._citation.path_at, old_path, actual.path)
        changes = tuple(edit for edit in edits if edit.text != self._written(edit))
        title = f"change it to {actual if old_path else actual.numbers}"
        return Fix(title, changes, safe) if changes else None

    def _written(self, edit: Edit) -> str:
        span, offset = edit.span, self._document.offset
        return self._document.text[
            offset(span.line, span.column) : offset(span.end_line, span.end_column)
        ]

    def _renumbered(self, actual: Lines) -> list[Edit]:
        edits = []
        was_range = self._citation.start != self._citation.end
        for numbers in self._citation.numbers:
            if numbers.end and not (was_range and actual.start == actual.end):
                joiner = self._document.text[numbers.start[1] : numbers.end[0]]
                edits.append(
                    self._edit(
                        (numbers.start[0], numbers.stop), f"{actual.start}{joiner}{actual.end}"
                    )
                )
            elif not was_range and actual.start != actual.end:
                edits.append(
                    self._edit(numbers.start, f"{actual.start}{numbers.joiner}{actual.end}")
                )
            else:
                edits.append(self._edit((numbers.start[0], numbers.stop), str(actual.start)))
        return edits

    def _redirected(self, at: Offsets, old: str, new: str) -> list[Edit]:
        citation, document = self._citation, self._document
        written = document.text[slice(*at)]
        in_link = citation.binding == "link" or document.text[at[0] - 2 : at[0]] == "]("
        if citation.path == f"/{old}" and not written.startswith("/"):  # In a forge URL.
            edits = [self._edit(at, quote(new))]
        elif in_link and not written.startswith("/"):
            edits = [
                self._edit(
                    at, quote(paths.relative_to(document.path, new, written.startswith("./")))
                )
            ]
        else:
            edits = [
                self._edit(at, paths.respelled(self._workspace, written, document.path, old, new))
            ]
        if citation.label_at:
            label = document.text[slice(*citation.label_at)]
            shown = new if label == old else "/".join(new.split("/")[-label.count("/") - 1 :])
            edits.append(self._edit(citation.label_at, shown))
        return edits

    def pin(self, commit: str, path: str) -> Fix | None:
        """Say that the citation is about the past. A link needs a forge to point at."""
        citation, short = self._citation, commit[:SHORT_ID]
        title = f"pin it to {short}, where it was written"
        if citation.ref_at:
            return Fix(title, (self._edit(citation.ref_at, commit),), safe=False)
        last = citation.numbers[0].stop
        if citation.binding != "link" or not citation.path_at or last < citation.path_at[0]:
            end = last if citation.binding == "link" else citation.at[1]
            return Fix(title, (self._edit((end, end), f"@{short}"),), safe=False)
        for project in own_projects(self._workspace)[:1]:
            url = f"https://{project}/blob/{commit}/{quote(path)}"
            return Fix(title, (self._edit(citation.path_at, url),), safe=False)
        return None

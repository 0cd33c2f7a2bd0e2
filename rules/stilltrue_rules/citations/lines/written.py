"""When each citation's number was first written."""

import posixpath
import re

from stilltrue import File, Mark, Origin, Workspace, fact
from stilltrue_rules.citations.lines.citation import Citation
from stilltrue_rules.citations.lines.extract import citations_in

_BEFORE_NUMBER = r"(?::|#L)"
# The number of a step or a table's row is not an earlier spelling of a citation.
_IN_CITATION = r"(?:(?<=[:L,/`])|(?:[Ll]ines?|,|and|&|^[\s#/*>]*)\s+|^)"


@fact
def origins_of(workspace: Workspace, file: File) -> list[Origin]:
    """Cached apart from the verdicts, which an edit to any cited file invalidates."""
    citations = citations_in(workspace, file)
    origins = workspace.history.origins(file, [_mark(file, citation) for citation in citations])
    for index, citation in enumerate(citations):
        if _was_redirected(workspace, citation, origins[index]):
            name = re.escape(posixpath.basename(citation.path))
            mark = _mark(file, citation, lead=name + _BEFORE_NUMBER)
            (origins[index],) = workspace.history.origins(file, [mark])
    return origins


def _mark(file: File, citation: Citation, lead: str = _IN_CITATION) -> Mark:
    """A citation stays the same one through any respelling that keeps its numbers."""
    start, end = citation.numbers[0].start, citation.numbers[0].end
    line = file.line_at(start[0])
    if not end:
        rest = r"(?!\d|[-–]L?\d)"
    elif file.line_at(end[0]) != line:
        rest = r"(?!\d)"
    elif file.text[slice(*end)] != str(citation.end):  # `1200-15`
        rest = re.escape(file.text[start[1] : end[1]])
    else:
        rest = rf"(?:C\d+)?\s*(?:[-–—]|\.\.|to|through)\s*:?L?{citation.end}(?!\d)"
    return Mark(
        line,
        file.text[slice(*citation.at)],
        f"{lead}{citation.start}{rest}",
        file.span(*start).column,
    )


def _was_redirected(workspace: Workspace, citation: Citation, origin: Origin) -> bool:
    """Whether the number was first written for another file, and not for this one's old name."""
    name, commit = posixpath.basename(citation.path), origin.commit
    if not commit or not citation.has_own_path or name in origin.text:
        return False
    history = workspace.history
    return bool(re.search(rf"\w\.\w+{_BEFORE_NUMBER}{citation.start}\b", origin.text)) and any(
        history.file(commit, path) for path in history.ever_named(name)
    )

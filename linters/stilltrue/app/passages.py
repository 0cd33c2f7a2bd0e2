"""The passages that cite a file or a folder, found without grading the whole repository."""

import posixpath
from collections.abc import Iterator

from msgspec import Struct

from stilltrue.app.project import Project
from stilltrue.model.claim import Lines, Verdict
from stilltrue.model.errors import UsageError
from stilltrue.model.report import Result
from stilltrue.workspace.file import File
from stilltrue.workspace.kinds import is_under
from stilltrue.workspace.memo import fact
from stilltrue.workspace.workspace import Workspace
from stilltrue_rules.records.delivery import names_of
from stilltrue_rules.records.quoting import quoted

SHOWN_AROUND = 100
# What the narrow workspace sees differently. It follows from the files that name the path.
_SELECTION = {f"Workspace.{name}" for name in ("selection", "claimants", "documents", "markdown")}
_FOLDER_PAGES = ("__init__", "index", "_index", "README", "mod")


class Code(Lines, frozen=True, array_like=False):
    """Lines that are written to JSON with their field names."""


class Passage(Struct, frozen=True):
    path: str
    line: int
    text: str
    rule: str
    verdict: Verdict
    dated: bool
    code: Code | None
    """The lines that it is about, where they are now; None for the file as a whole."""

    def covers(self, line: int | None) -> bool:
        return not line or not self.code or self.code.start <= line <= self.code.end

    def __str__(self) -> str:
        notes = (self.code and f"on {self.code}", self.verdict, self.dated and "dated document")
        said = ", ".join(note for note in notes if note)
        return f"{self.path}:{self.line} ({said}): {quoted(self.text)}"


class Citing(Struct, frozen=True):
    passages: list[Passage]
    """Those in living documents first, and among them those that cite lines."""
    unseen: list[str]


@fact
def citing(workspace: Workspace, project: Project, path: str) -> Citing:
    spellings = _every_spelling(workspace, path) if path else ()
    naming = _naming(workspace, spellings) if path else [""]
    if not naming:
        return Citing([], [])
    narrow = project.open(naming, config=workspace.scope.config)
    with narrow.memo.tracing() as trace:
        found = _graded(narrow, path, spellings)
    # Both workspaces show the same files, so a cached answer can be checked without the second.
    workspace.memo.inherit({key: stamp for key, stamp in trace.items() if key not in _SELECTION})
    return found


def _naming(workspace: Workspace, spellings: tuple[str, ...]) -> list[str]:
    """The files that hold one of the spellings. Only they are worth grading."""
    from stilltrue.syntax.prose import has_prose

    return workspace.each(_names, list(filter(has_prose, workspace.claimants())), spellings)


def _every_spelling(workspace: Workspace, path: str) -> tuple[str, ...]:
    """Of each name that the path has or had."""
    is_folder = not workspace.exists(path) and workspace.is_folder(path)
    try:
        names = [path] if is_folder else names_of(workspace, path)
    except UsageError:  # History cannot be read, which the records' part of the answer says.
        workspace.memo.spoil()
        names = [path]
    spellings = tuple(sorted({spelling for name in names for spelling in _spellings(name)}))
    if is_folder:
        inside = (posixpath.basename(p) for p in workspace.paths() if is_under(p, [path]))
        spellings += tuple(sorted(set(inside)))
    return spellings


def _spellings(path: str) -> Iterator[str]:
    """`retry.py` is also cited as `net.retry`, `retry.backoff` and, on a site, `../retry/`."""
    from urllib.parse import quote

    folder, name = posixpath.split(path)
    stem, suffix = posixpath.splitext(name)
    yield from (name, quote(name, errors="replace"))
    if stem in _FOLDER_PAGES and folder:
        stem = posixpath.basename(folder)
    if suffix in (".py", ".pyi"):
        yield from (f".{stem}", f"{stem}.")
    elif suffix in (".md", ".mdx", ".rst", ".html"):
        yield from (f"/{stem}", f"({stem}", f"<{stem}", f"`{stem}")


def _names(workspace: Workspace, file: File, spellings: tuple[str, ...]) -> Iterator[str]:
    if any(spelling.encode("utf-8", "surrogateescape") in file.data for spelling in spellings):
        yield file.path


def _graded(workspace: Workspace, path: str, spellings: tuple[str, ...]) -> Citing:
    from stilltrue.engine.grading import grade
    from stilltrue_rules.records.citing_rules import rules_about

    chosen, dropped = workspace.setting("select"), workspace.setting("ignore", ())
    every = rules_about(spellings)
    rules = [r for r in every if r.id not in dropped and (not chosen or r.id in chosen)]
    grading = grade(workspace, rules, ())
    found = filter(None, (_passage(workspace, result, path) for result in grading.results))
    passages = {(passage.path, passage.line, passage.code): passage for passage in found}
    unseen = [f"passages: {b.message}" for b in grading.blockers if "ignore" not in b.kind]
    return Citing(sorted(passages.values(), key=lambda p: (p.dated, not p.code)), unseen)


def _passage(workspace: Workspace, result: Result, path: str) -> Passage | None:
    claim, span = result.claim, result.claim.span
    if not span or result.waived in ("inline", "external"):
        return None
    about = (c for c in (claim.actual, claim.cited) if c and is_under(c.path, [path]))
    code = next((Code(lines.path, lines.start, lines.end) for lines in about), None)
    if not code and not (claim.target and is_under(claim.target, [path])):
        return None
    file = workspace.file(span.path)
    if span.path == path or not file:  # Whoever edits a file has its own text at hand.
        return None
    text = file.lines[span.line - 1]
    start, end = max(span.column - 1 - SHOWN_AROUND, 0), span.column + 2 * SHOWN_AROUND
    shown = "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))
    dated = workspace.is_dated(span.path)
    plain = shown.encode("utf-8", "replace").decode()
    return Passage(span.path, span.line, plain, result.rule, claim.verdict, dated, code)

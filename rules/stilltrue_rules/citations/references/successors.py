"""What became of a heading or a definition that a file no longer has."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from stilltrue import File, UnreadableError, Workspace, fact, is_document

MAX_VERSIONS = 300
SAME_BODY = 85  # Similarity in percent.
RELATED_BODY = 70
COMPARED = 4000  # Characters.
_TOKEN = re.compile(r"\w+|[^\w\s]+")
_SIGNATURE = re.compile(r"\A(?:.*?[:{]\n|[^\n{]*\{|.*?(?:\):|=>?|\n))", re.DOTALL)
_BOILERPLATE = re.compile(
    r"\b(?:raise|throw|panic|todo|unimplemented)\b.*|\W|\b(?:pass|return|end|self|this|ok"
    r"|nil|null|nullptr|none|undefined|true|false|[01]|notimplemented)\b",
    re.IGNORECASE,
)


class Entry(Struct, frozen=True):
    """A named part of a file."""

    name: str
    start: int
    end: int


class Fate(Struct, frozen=True):
    commit: str | None
    """The commit that took the name away; None if that is not committed yet."""
    successor: str = ""
    """Today's name of the same thing."""
    certain: bool = False


Outline = Callable[[File], Sequence[Entry]]
Finder = Callable[[File, str], Entry | None]


def fate(
    workspace: Workspace, file: File, name: str, find: Finder, outline: Outline
) -> Fate | None:
    """None if no version of the file had the name. Repeated renames are followed."""
    later: list[tuple[File, File]] = []
    for commit, old, new in islice(_steps(workspace, file), MAX_VERSIONS):
        later.append((old, new))
        with suppress(UnreadableError):
            if find(old, name) and not find(new, name):
                return Fate(commit, *_followed(name, later[::-1], file, find, outline))
    return None


@fact
def earlier_paths(workspace: Workspace, file: File) -> list[str]:
    """Where the file stood before, latest first."""
    paths = dict.fromkeys(old.path for _, old, _ in _steps(workspace, file))
    return [path for path in paths if path != file.path]


def _steps(workspace: Workspace, file: File) -> Iterator[tuple[str | None, File, File]]:
    """Each change to the file as commit, before and after: newest first, and through renames."""
    history, path = workspace.history, file.path
    if not history.committed(path):
        path = next((old for old in history.vanished() if history.renamed(old) == path), path)
    for blob in history.committed(path):
        yield None, history.version(path, blob), file
    seen = set()
    while path not in seen:
        seen.add(path)
        changes = [change for change in history.changes(path) if change.blob]
        for change in changes:
            for blob in change.before[:1]:
                yield change.commit, history.version(path, blob), history.version(path, change.blob)
        if not changes or changes[-1].generation == 1:
            return
        birth, born_as = changes[-1], path
        path = next((a for a, b in history.renames(birth.commit).items() if b == path), path)
        if path != born_as and (before := history.file(f"{birth.commit}^", path)):
            yield birth.commit, before, history.version(born_as, birth.blob)


def _followed(
    name: str, steps: list[tuple[File, File]], today: File, find: Finder, outline: Outline
) -> tuple[str, bool]:
    certain = True
    for old, new in steps:
        if (entry := find(old, name)) and not find(new, name):
            name, sure = replacement(old, new, entry, outline)
            certain &= sure
            if not name or find(today, name):
                return name, certain
    return "", False


def replacement(old: File, new: File, entry: Entry, outline: Outline) -> tuple[str, bool]:
    """The new name with the most similar body; certain if it is no stub, and in the same place."""
    from rapidfuzz import fuzz

    before, after = outline(old), outline(new)
    kept = {e.name for e in before} & {e.name for e in after}
    changed = {e.name.rpartition(".")[2] for e in (*before, *after) if e.name not in kept}
    body = _body(old, entry, changed)
    scored = [
        (
            fuzz.ratio(body, _body(new, other, changed)),
            _place(before, entry, kept) == _place(after, other, kept),
            other.name,
        )
        for other in after
        if other.name not in kept
    ]
    score, same_place, name = max(scored, default=(0, False, ""))
    if score >= SAME_BODY and same_place:
        return name, not _is_stub(old, entry)
    return (name if score >= RELATED_BODY and body else ""), False


def _body(file: File, entry: Entry, changed: set[str]) -> str:
    """Without the names that the same commit changed, which would blur the likeness."""
    text = " ".join(file.lines[entry.start - 1 : entry.end])[:COMPARED]
    return " ".join(word for word in _TOKEN.findall(text) if word not in changed)


def _is_stub(file: File, entry: Entry) -> bool:
    """Whether unrelated definitions could have the same body."""
    text = "\n".join(file.lines[entry.start - 1 : entry.end])[:COMPARED]
    return not is_document(file.path) and not _BOILERPLATE.sub("", _SIGNATURE.sub("", text))


def _place(entries: Sequence[Entry], entry: Entry, kept: set[str]) -> tuple[str, int]:
    """The last unchanged name before an entry, and how many changed ones lie between."""
    earlier = [other.name for other in entries if other.start < entry.start][::-1]
    return next(((n, i) for i, n in enumerate(earlier) if n in kept), ("", len(earlier)))

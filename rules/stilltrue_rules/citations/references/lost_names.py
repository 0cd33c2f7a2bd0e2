"""Which names the code defines today, and which it once defined and no longer has at all."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import (
    File,
    MissingHistoryError,
    UnreadableError,
    Workspace,
    blob_id,
    fact,
    is_document,
    removed_lines,
    stretches,
)
from stilltrue.syntax.sketch import SKETCHED_SUFFIXES, sketched_names
from stilltrue_rules.citations.paths import looks_like_file
from stilltrue_rules.citations.references.definitions import is_used

MAX_COMMITS = 5000
MAX_STRAGGLERS = 3  # Files.
FAMILY = 3  # So many names with one prefix make the prefix a name for them all.
MAX_LOSSES = 6  # For one name. Each move between files is one.
_WORD_BYTES = bytes(b if b > 127 or b == 95 or chr(b).isalnum() else 32 for b in range(256))
_DISTINCTIVE = re.compile(r"[^\W_]_|^_[^\W_]|[A-Z].*[a-z]|[a-z].*[A-Z]")


class Loss(Struct, frozen=True, array_like=True):
    name: str
    path: str
    commit: str | None
    """The commit that took the definition out of the file; None if that is not committed."""
    lingers_in: str = ""
    """A file that still uses the name, so that only a sure rename shows it to be stale."""
    is_prefix: bool = False
    """Prose may use it for a family of names that start with it."""


@lru_cache(maxsize=2**14)
def is_distinctive(name: str) -> bool:
    """Whether it is spelled as an identifier, and not as a plain word or an acronym."""
    return len(name) > 3 and bool(_DISTINCTIVE.search(name))


@lru_cache(maxsize=2**16)
def words_of(text: str) -> frozenset[str]:
    """Cached facts hold words as one text, which loads quickly. A server splits each only once."""
    return frozenset(text.split())


class _Defined:
    """Each path and its names. A fact's key takes the digest, as the whole is slow to spell."""

    def __init__(self, sketches: list[tuple[str, str, str]]) -> None:
        self.sketches = sketches
        self.text = "".join(f"{path}\0 {defined}\0" for path, defined, _ in sketches)
        self._digest = blob_id(self.text.encode("utf-8", "surrogateescape"))

    def __repr__(self) -> str:
        return self._digest


class Names:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        sources = [path for path in _code(workspace) if path.endswith(SKETCHED_SUFFIXES)]
        self._sketches = workspace.each(_sketch, sources)
        self._defined = _Defined(self._sketches)

    def homes(self, wanted: set[str]) -> dict[str, list[str]]:
        """The files that define each of the names."""
        return _homes(self._workspace, self._defined, " ".join(sorted(wanted)))

    def losses(self, undefined: set[str]) -> list[Loss]:
        """The lost definitions of those names that next to no code uses, newest first."""
        workspace = self._workspace
        if not undefined or not workspace.history.head():
            return []
        uncommitted = [(path, lost) for path, _, lost in self._sketches if lost]
        uncommitted += [(p, _committed(workspace, p)) for p in workspace.history.vanished()]
        losses = [
            Loss(name, path, None)
            for path, lost in uncommitted
            for name in sorted(undefined.intersection(lost.split()))
        ]
        losses += _past_losses(workspace, " ".join(sorted(undefined)))
        suspects = tuple(sorted({loss.name for loss in losses}))
        users: dict[str, list[str]] = {}
        for name, path in workspace.each(_used, _code(workspace), suspects) if suspects else ():
            users.setdefault(name, []).append(path)
        kept = [
            replace(loss, lingers_in=left[0]) if left else loss
            for loss in losses
            if not (left := users.get(loss.name))
            or (len(left) <= MAX_STRAGGLERS and loss.path not in left and is_distinctive(loss.name))
        ]
        prefixes = _prefixes(workspace, self._defined, tuple(sorted({loss.name for loss in kept})))
        return [replace(loss, is_prefix=loss.name in prefixes) for loss in kept]


@fact
def _homes(workspace: Workspace, defined: _Defined, names: str) -> dict[str, list[str]]:
    """Most edits neither define nor mention a new name."""
    wanted = set(names.split())
    homes: dict[str, list[str]] = {}
    for path, own, _ in defined.sketches:
        for name in wanted.intersection(own.split()):
            homes.setdefault(name, []).append(path)
    return homes


@fact
def _prefixes(workspace: Workspace, defined: _Defined, names: tuple[str, ...]) -> list[str]:
    """Those with which a family of defined names begins."""
    # One pass over all the names leaves a short text to count in.
    kin = "".join(re.findall(rf" (?:{'|'.join(names)})_\w*", defined.text)) if names else ""
    return [name for name in names if kin.count(f" {name}_") >= FAMILY]


@fact
def _code(workspace: Workspace) -> list[str]:
    """Data and templates count too: a name lives on in a schema, or in another language."""
    theirs = set(workspace.passed_over())
    files = (path for path in workspace.paths() if path not in theirs and looks_like_file(path))
    return [path for path in files if not is_document(path) and not path.startswith("baselines/")]


def _sketch(workspace: Workspace, file: File) -> Iterator[tuple[str, str, str]]:
    """The path, the names that it defines, and those that it defined at HEAD and no longer does."""
    with suppress(UnreadableError):
        defined = sketched_names(file.path, file.text)
        edited = file.digest not in workspace.history.committed(file.path)
        lost = set(_committed(workspace, file.path).split()) - defined if edited else ()
        yield file.path, " ".join(sorted(defined)), " ".join(sorted(lost))


def _committed(workspace: Workspace, path: str) -> str:
    history = workspace.history
    with suppress(UnreadableError, MissingHistoryError):
        for blob in history.committed(path) if path.endswith(SKETCHED_SUFFIXES) else ():
            return " ".join(sorted(sketched_names(path, history.version(path, blob).text)))
    return ""


@fact
def _past_losses(workspace: Workspace, names: str) -> list[Loss]:
    """Name by name, newest first."""
    wanted, searched = set(names.split()), 0
    places: dict[str, list[str]] = {}
    for commits in reversed(stretches(workspace)):
        if searched >= MAX_COMMITS:
            break
        searched += len(commits)
        lost = _losses_in(workspace, commits)
        for name in wanted.intersection(lost):
            places.setdefault(name, []).extend(lost[name].split("\0"))
    return [
        Loss(name, path, commit)
        for name in sorted(places)
        for commit, _, path in (place.partition(" ") for place in places[name][:MAX_LOSSES])
    ]


@fact
def _losses_in(workspace: Workspace, commits: tuple[str, ...]) -> dict[str, str]:
    """For each name, the commit and the path of its last losses, as a text that loads quickly."""
    places: dict[str, list[str]] = {}
    for commit, path, text in removed_lines(workspace, commits, SKETCHED_SUFFIXES):
        for name in sorted(sketched_names(path, text)):
            places.setdefault(name, []).append(f"{commit} {path}")
    return {name: "\0".join(found[::-1][:MAX_LOSSES]) for name, found in places.items()}


def _used(workspace: Workspace, file: File, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Those of the names that stand in the file outside its comments."""
    with suppress(UnreadableError):
        found = _encoded(names).intersection(file.data.translate(_WORD_BYTES).split())
        yield from (
            (name, file.path) for word in sorted(found) if is_used(file, name := word.decode())
        )


@lru_cache(maxsize=1)
def _encoded(names: tuple[str, ...]) -> set[bytes]:
    return {name.encode() for name in names}

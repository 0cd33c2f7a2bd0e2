"""When a piece of text was first written.

Blame would name the last commit to touch the line, which is often a formatter run. This steps
back through the versions of a file for as long as the parent still says the same thing.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from msgspec import Struct

from stilltrue.workspace.file import File
from stilltrue.workspace.log import Change
from stilltrue.workspace.versions import Mark, Step, Version

if TYPE_CHECKING:
    from stilltrue.workspace.history import History

MAX_SIBLINGS = 12  # A commit that changes more files of one kind is not searched for moved text.


class Origin(Struct, frozen=True):
    commit: str | None
    """None if the text is not committed yet, or there is no history."""
    path: str
    line: int
    known: bool = True
    """False outside git and at the edge of a shallow clone, where the text may be older."""
    text: str = ""
    """The line as it was then worded."""


def find_origins(history: History, file: File, marks: Sequence[Mark]) -> list[Origin]:
    if history.state() == "none":
        return [Origin(None, file.path, mark.line, known=False) for mark in marks]
    return _Search(history, marks).run(file) if marks else []


class _Search:
    """Carries marks back through history, newest version first, so each is read once."""

    def __init__(self, history: History, marks: Sequence[Mark]) -> None:
        self._history = history
        self._marks = marks
        self._origins: dict[int, Origin] = {}
        self._changes: dict[str, list[Change]] = {}
        self._queue: list[tuple[int, str, str]] = []
        self._waiting: dict[tuple[str, str], tuple[Change, Version, dict[int, int]]] = {}

    def run(self, file: File) -> list[Origin]:
        lines = {index: mark.line for index, mark in enumerate(self._marks)}
        self._step_back(None, Version(file), lines)
        while self._queue:
            _, commit, path = heappop(self._queue)
            self._step_back(*self._waiting.pop((commit, path)))
        return [self._origins[index] for index in range(len(self._marks))]

    def _step_back(self, change: Change | None, version: Version, lines: dict[int, int]) -> None:
        path = version.file.path
        for parent, same_file in self._parents(change, path):
            step = Step(version, Version(parent))
            earlier = {}
            for index, line in lines.items():
                if parent.digest == version.file.digest:
                    earlier[index] = line
                elif found := (
                    step.earlier_line(line, self._marks[index])
                    if same_file
                    else step.verbatim(line)
                ):
                    earlier[index] = found
            if earlier and self._enqueue(change, step.old, earlier):
                lines = {index: line for index, line in lines.items() if index not in earlier}
            if not lines:
                break
        commit = change.commit if change else None
        for index, line in lines.items():
            known = commit not in self._history.boundary()
            self._origins[index] = Origin(commit, path, line, known, version.lines[line - 1])

    def _changes_of(self, path: str) -> list[Change]:
        if path not in self._changes:
            self._changes[path] = self._history.changes(path)
        return self._changes[path]

    def _enqueue(self, child: Change | None, version: Version, lines: dict[int, int]) -> bool:
        path, blob = version.file.path, version.file.digest
        for change in self._changes_of(path):
            if change.blob == blob and (child is None or change.generation < child.generation):
                if (change.commit, path) not in self._waiting:
                    self._waiting[change.commit, path] = (change, version, {})
                    heappush(self._queue, (-change.generation, change.commit, path))
                self._waiting[change.commit, path][2].update(lines)
                return True
        return False

    def _parents(self, change: Change | None, path: str) -> Iterator[tuple[File, bool]]:
        """Where the text may have come from, and whether that is the same file, maybe renamed."""
        history = self._history
        own = change.before if change else history.committed(path)
        for blob in dict.fromkeys(own):
            yield history.version(path, blob), True
        suffix = posixpath.splitext(path)[1]
        if change is None:
            for other in history.vanished() if not own else ():
                if history.renamed(other) == path:
                    yield history.version(other, history.committed(other)[0]), True
            return
        kindred = history.kindred(change.commit, suffix)
        if not own and kindred.any_deleted:
            renamed = [old for old, new in history.renames(change.commit).items() if new == path]
            yield from ((file, True) for file in self._before(change.commit, renamed))
        if len(kindred.paths) <= MAX_SIBLINGS + 1:
            siblings = [other for other in kindred.paths if other != path]
            yield from ((file, False) for file in self._before(change.commit, siblings))

    def _before(self, commit: str, paths: list[str]) -> Iterator[File]:
        for path in paths:
            change = next((c for c in self._changes_of(path) if c.commit == commit), None)
            for blob in change.before[:1] if change else ():
                yield self._history.version(path, blob)

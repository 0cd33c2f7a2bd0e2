"""When a piece of text was first written.

Blame would name the last commit to touch the line, which is often a formatter run. This steps
back through the versions of a file for as long as the parent still says the same thing.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from msgspec import Struct

from stilltrue.model.errors import UnreadableError
from stilltrue.workspace.file import File
from stilltrue.workspace.log import Change

if TYPE_CHECKING:
    from stilltrue.workspace.history import History

DISTINCTIVE = 60  # A line this long identifies itself without its neighbours.
SAME_PASSAGE = 85  # Similarity, in percent, of two passages that differ only in small edits.
RELATED_PASSAGE = 50
MAX_SIBLINGS = 12  # A commit that changes more files of one kind is not searched for moved text.
_DIGITS = re.compile(r"\d+")


class Mark(Struct, frozen=True):
    """Text on a line, and how to know it again on an earlier wording of that line."""

    line: int
    text: str
    """The text as written."""
    pattern: str = ""
    """A regular expression for its other spellings, tried only on lines in a similar passage."""


class Origin(Struct, frozen=True):
    commit: str | None
    """None if the text is not committed yet, or there is no history."""
    path: str
    line: int
    known: bool = True
    """False outside git and at the edge of a shallow clone, where the text may be older."""
    text: str = ""
    """The line as it was then worded."""


class _Version:
    """The lines of one version of a file, indexed for finding them again."""

    def __init__(self, file: File) -> None:
        self.file = file
        try:
            self.lines = file.lines
        except UnreadableError:
            self.lines = []

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.lines, range(1, len(self.lines) + 1), strict=True))

    def neighbours(self, line: int) -> tuple[str, str]:
        before = next(
            (t for t in reversed(self.lines[max(0, line - 4) : line - 1]) if t.strip()), ""
        )
        after = next((t for t in self.lines[line : line + 3] if t.strip()), "")
        return before, after

    def passage(self, line: int) -> str:
        """The words around a line, without the numbers that a repair would change."""
        own = self.lines[line - 1]
        if len(own) < 2 * DISTINCTIVE:
            before, after = self.neighbours(line)
            own = f"{before[-DISTINCTIVE:]} {own} {after[:DISTINCTIVE]}"
        return _DIGITS.sub("0", " ".join(own.split()))


class _Step:
    """One version of a file and a version before it."""

    def __init__(self, new: _Version, old: _Version) -> None:
        self.new = new
        self.old = old

    @cached_property
    def removed(self) -> dict[int, str]:
        kept = self.new.numbers
        return {n: text for n, text in enumerate(self.old.lines, 1) if text not in kept}

    @cached_property
    def passages(self) -> dict[int, str]:
        return {line: self.old.passage(line) for line in self.removed}

    def verbatim(self, line: int) -> int | None:
        text = self.new.lines[line - 1]
        return self.old.numbers.get(text) if len(text) >= DISTINCTIVE else None

    def earlier_line(self, line: int, mark: Mark) -> int | None:
        """The line of the old version that already held the mark."""
        text = self.new.lines[line - 1]
        if (same := self.old.numbers.get(text)) and (
            len(text) >= DISTINCTIVE or self.old.neighbours(same) == self.new.neighbours(line)
        ):
            return same
        pattern = re.compile(mark.pattern or re.escape(mark.text))
        holding = [n for n, old in self.removed.items() if pattern.search(old)]
        if same:
            holding += [n for n, old in enumerate(self.old.lines, 1) if old == text]
        return self._reworded(line, mark, holding) if holding else None

    def _reworded(self, line: int, mark: Mark, holding: list[int]) -> int | None:
        from rapidfuzz import fuzz, process

        passage = self.new.passage(line)
        score, best = max((fuzz.ratio(passage, self.old.passage(n)), n) for n in holding)
        # After a renumbering, one citation often takes the number that another one had.
        twin = process.extractOne(
            passage, self.passages, scorer=fuzz.ratio, score_cutoff=SAME_PASSAGE
        )
        if (
            twin
            and twin[1] > score
            and not any(abs(twin[2] - n) <= 1 and self._reflowed(line, n) for n in holding)
        ):
            return None
        if score >= RELATED_PASSAGE or self._same_place(line, best):
            return best
        return next(
            (n for n in holding if len(mark.text) > 8 and mark.text in self.old.lines[n - 1]), None
        )

    def _reflowed(self, line: int, old_line: int) -> bool:
        """Whether the numbers around both lines are the same, however the words are wrapped."""
        now = _DIGITS.findall(self.new.lines[line - 1])
        return set(now) <= set(
            _DIGITS.findall(" ".join(self.old.lines[max(0, old_line - 2) : old_line + 1]))
        )

    def _same_place(self, line: int, old_line: int) -> bool:
        """Whether the same unchanged line precedes both."""

        def anchor(version: _Version, other: _Version, start: int) -> str:
            above = reversed(version.lines[: start - 1])
            return next((text for text in above if text.strip() and text in other.numbers), "")

        return anchor(self.new, self.old, line) == anchor(self.old, self.new, old_line)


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
        self._waiting: dict[tuple[str, str], tuple[Change, _Version, dict[int, int]]] = {}

    def run(self, file: File) -> list[Origin]:
        lines = {index: mark.line for index, mark in enumerate(self._marks)}
        self._step_back(None, _Version(file), lines)
        while self._queue:
            _, commit, path = heappop(self._queue)
            self._step_back(*self._waiting.pop((commit, path)))
        return [self._origins[index] for index in range(len(self._marks))]

    def _step_back(self, change: Change | None, version: _Version, lines: dict[int, int]) -> None:
        path = version.file.path
        for parent, same_file in self._parents(change, path):
            step = _Step(version, _Version(parent))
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
        if change:
            version.file.release()

    def _changes_of(self, path: str) -> list[Change]:
        if path not in self._changes:
            self._changes[path] = self._history.changes(path)
        return self._changes[path]

    def _enqueue(self, child: Change | None, version: _Version, lines: dict[int, int]) -> bool:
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

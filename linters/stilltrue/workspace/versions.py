"""Finding a piece of text again in the previous version of its file."""

import re
from bisect import bisect_left
from functools import cached_property

from msgspec import Struct

from stilltrue.model.errors import UnreadableError
from stilltrue.workspace.file import File

DISTINCTIVE = 60  # A line this long identifies itself without its neighbours.
SAME_PASSAGE = 85  # Similarity, in percent, of two passages that differ only in small edits.
RELATED_PASSAGE = 50
_DIGITS = re.compile(r"\d+")
_CITED = re.compile(r"(?<=[:L])\d+")
_WITH_DIGITS = re.compile(r"(?<!\S)[^\s\d]*+\d\S*")
_RANGES = re.compile(r"\d+(?:[-–]L?\d+)?(?:@[0-9a-f]{7,64})?")


class Mark(Struct, frozen=True):
    """Text on a line, and how to know it again on an earlier wording of that line."""

    line: int
    text: str
    """The text as written."""
    pattern: str = ""
    """A regular expression for its other spellings, tried only on lines in a similar passage."""
    column: int = 0
    """Where the pattern matches, for a line on which it does so twice."""


def _shape(line: str) -> str:
    return _RANGES.sub("0", line)


def _places(pattern: str, line: str) -> set[int]:
    """For each match, how many numbers stand before it."""
    return {len(_RANGES.findall(line[: match.start()])) for match in re.finditer(pattern, line)}


class Version:
    """The lines of one version of a file, indexed for finding them again."""

    def __init__(self, file: File) -> None:
        self.file = file

    @cached_property
    def text(self) -> str:
        try:
            return self.file.text
        except UnreadableError:
            return ""

    @cached_property
    def lines(self) -> list[str]:
        return self.file.lines if self.text else []

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.lines, range(1, len(self.lines) + 1), strict=True))

    @cached_property
    def by_shape(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for number, text in enumerate(self.lines, 1):
            index.setdefault(_shape(text), []).append(number)
        return index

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


class Step:
    """One version of a file and a version before it."""

    def __init__(self, new: Version, old: Version) -> None:
        self.new = new
        self.old = old

    @cached_property
    def removed(self) -> dict[int, str]:
        kept = self.new.numbers
        return {n: text for n, text in enumerate(self.old.lines, 1) if text not in kept}

    @cached_property
    def passages(self) -> dict[int, str]:
        return {line: self.old.passage(line) for line in self.removed}

    @cached_property
    def removed_shapes(self) -> set[str]:
        return set(map(_shape, self.removed.values()))

    @cached_property
    def _untouched(self) -> tuple[int, int, int]:
        """The last line before all changes, the first line after them, and how far that moved."""
        new, old = self.new.text, self.old.text
        lengths = range(1, min(len(new), len(old)) + 1)
        head = bisect_left(lengths, True, key=lambda n: not new.startswith(old[:n]))
        rest = len(lengths) - head
        tail = bisect_left(lengths, True, hi=rest, key=lambda n: not new.endswith(old[-n:]))
        above = new.count("\n", 0, head)
        changed, was = (text.count("\n", head, len(text) - tail) for text in (new, old))
        return above, above + changed + 2, changed - was

    def verbatim(self, line: int) -> int | None:
        text = self.new.lines[line - 1]
        same = self.old.numbers.get(text)
        if not same or len(text) >= DISTINCTIVE:
            return same
        beside = zip(self.old.neighbours(same), self.new.neighbours(line), strict=True)
        return same if any(was and was == now for was, now in beside) else None

    def earlier_line(self, line: int, mark: Mark) -> int | None:
        """The line of the old version that already held the mark."""
        # Most commits change one part of a file, and the rest needs no splitting into lines.
        above, below, shift = self._untouched
        if line <= above or line >= below:
            return line if line <= above else line - shift
        text, pattern = self.new.lines[line - 1], mark.pattern or re.escape(mark.text)
        if before := self._before_renumbering(line):
            old = self.old.lines[before - 1]
            places = _places(pattern, text)
            places = places & {len(_RANGES.findall(text[: mark.column - 1]))} or places
            kept = old == text or places & _places(pattern, old)
            return before if kept else None
        if (same := self.old.numbers.get(text)) and (
            len(text) >= DISTINCTIVE or self.old.neighbours(same) == self.new.neighbours(line)
        ):
            return same
        holding = [n for n, old in self.removed.items() if re.search(pattern, old)]
        # An old line that lives on with other numbers is not this one's past.
        holding = [n for n in holding if not self._was_renumbered(n)]
        if same:
            holding += [n for n, old in enumerate(self.old.lines, 1) if old == text]
        return self._reworded(line, mark, holding) if holding else None

    def _before_renumbering(self, line: int) -> int | None:
        """Lines that differ only in their numbers are paired in order.

        Going by text would be wrong here: one citation often gets the number that another had.
        """
        shape = _shape(self.new.lines[line - 1])
        if shape not in self.removed_shapes:
            return None
        was, now = self.old.by_shape[shape], self.new.by_shape[shape]
        return was[now.index(line)] if len(was) == len(now) else None

    def _was_renumbered(self, old_line: int) -> bool:
        shape = _shape(self.old.lines[old_line - 1])
        return len(self.new.by_shape.get(shape, ())) == len(self.old.by_shape[shape])

    @cached_property
    def _renumbers(self) -> bool:
        """Whether numbers were both dropped and added, as in a repair by hand."""
        added = "\n".join(text for text in self.new.lines if text not in self.old.numbers)
        was, now = (set(_CITED.findall(t)) for t in ("\n".join(self.removed.values()), added))
        return bool(was - now and now - was)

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
        if self._renumbers:
            wording = (_WITH_DIGITS.sub("", t) for t in (passage, self.old.passage(best)))
            return best if fuzz.ratio(*wording) >= RELATED_PASSAGE else None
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

        def anchor(version: Version, other: Version, start: int) -> str:
            above = reversed(version.lines[: start - 1])
            return next((text for text in above if text.strip() and text in other.numbers), "")

        return anchor(self.new, self.old, line) == anchor(self.old, self.new, old_line)

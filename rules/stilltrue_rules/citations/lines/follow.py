"""The second witness: where the lines of an old version of a file are now."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import File, fact
from stilltrue_rules.citations.lines.citation import Range

DISTINCTIVE = 30  # A shorter line is trusted only together with a neighbour.
EDITED = 60  # Similarity, in percent, down to which a line is the same line after an edit.
MOSTLY_KEPT = 0.5
SEARCH_LINES = 400


class Followed(Struct, frozen=True):
    lines: Range
    kept: float
    """How much of the old text is still there, from 0 to 1."""
    certain: bool
    """False if another place fits as well, or an end had to be estimated."""


class _Text:
    """Lines without their indentation, numbered from 0."""

    def __init__(self, file: File) -> None:
        self.lines = [line.strip() for line in file.lines]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.lines)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.lines, range(len(self.lines)), strict=True))

    def at(self, number: int) -> str | None:
        return self.lines[number] if 0 <= number < len(self.lines) else None


_text = lru_cache(maxsize=64)(_Text)


def has_words(line: str) -> bool:
    """Blank lines and lone brackets look the same everywhere, so they cannot be followed."""
    return any(map(str.isalnum, line))


def follow(old: File, new: File, cited: Range) -> Followed | None:
    """None if the lines are gone."""
    if old.digest == new.digest:
        return Followed(cited, 1, True)
    return _aligned(old, new, cited)


@fact
def _aligned(old: File, new: File, cited: Range) -> Followed | None:
    within = (cited[0], min(cited[1], len(old.lines)))
    found = _Alignment(_text(old), _text(new)).range(within[0] - 1, within[1] - 1)
    # A range that ran past the end of the file has not moved by ending where the file does.
    return replace(found, lines=cited) if found and found.lines == within else found


@fact
def find_copy(old: File, cited: Range, other: File) -> Followed | None:
    """Where another file holds the lines. Only text that cannot be there by chance counts."""
    was, now = _text(old), _text(other)
    block = was.lines[cited[0] - 1 : cited[1]]
    shared = [line for line in block if was.counts[line] == 1 == now.counts[line]]
    if sum(map(len, shared)) < DISTINCTIVE / 2:
        return None
    found = follow(old, other, cited)
    return found if found and found.kept > MOSTLY_KEPT else None


class _Alignment:
    def __init__(self, old: _Text, new: _Text) -> None:
        self.old = old
        self.new = new

    def range(self, first: int, last: int) -> Followed | None:
        block = self.old.lines[first : last + 1]
        worded = [n for n in range(first, last + 1) if has_words(self.old.lines[n])] or [first]
        head = self._first_found(worded[:SEARCH_LINES])
        if head is None:
            return None
        start, sure_start = self._edge(head, first, -1)
        if self.new.lines[start : start + len(block)] == block:
            return Followed((start + 1, start + len(block)), 1, sure_start)
        tail = self._first_found(worded[::-1][:SEARCH_LINES]) or head
        end, sure_end = self._edge(tail, last, 1)
        if not start <= end <= start + 4 * len(block) + 40:  # Its parts have gone separate ways.
            end, sure_end = min(start + last - first, len(self.new.lines) - 1), False
        kept = _kept(block, self.new.lines[start : end + 1])
        return Followed((start + 1, end + 1), kept, sure_start and sure_end)

    def _first_found(self, numbers: Iterable[int]) -> tuple[int, int, bool] | None:
        return next(((n, *found) for n in numbers if (found := self._locate(n))), None)

    def _edge(self, found: tuple[int, int, bool], edge: int, step: int) -> tuple[int, bool]:
        """From the outermost line that was found, the place of the range's own edge."""
        was, now, certain = found
        lost = [n for n in range(was + step, edge + step, step) if has_words(self.old.lines[n])]
        if lost:
            # The edge was rewritten or deleted. Take in whatever new text stands in its place.
            for _ in range(abs(edge - was)):
                line = self.new.at(now + step)
                if line is None or (line in self.old.counts and line != self.old.at(was + step)):
                    break
                now, was = now + step, was + step
            return now, certain and len(lost) <= 2 and was == edge
        if (
            was != edge
            and self.new.at(now + edge - was) != self.old.lines[edge]
            and (beyond := self._locate(edge))
        ):
            return beyond[0], certain
        return max(0, min(now + edge - was, len(self.new.lines) - 1)), certain

    def _anchor(self, number: int) -> int | None:
        """The new place of a line that stands once in each version, unless that may be chance."""
        line = self.old.lines[number]
        if self.old.counts[line] != 1 or self.new.counts[line] != 1:
            return None
        now = self.new.index[line]
        if len(line) >= DISTINCTIVE or now == number:
            return now
        beside = ((self.old.at(number + step), self.new.at(now + step)) for step in (-2, -1, 1, 2))
        return now if any(a and a == b and has_words(a) for a, b in beside) else None

    def _nearest_anchor(self, number: int, step: int) -> tuple[int, int]:
        """The start and the end of the file count as anchors."""
        number += step
        while 0 <= number < len(self.old.lines):
            if (now := self._anchor(number)) is not None:
                return number, now
            number += step
        return number, -1 if step < 0 else len(self.new.lines)

    def _locate(self, number: int) -> tuple[int, bool] | None:
        if (now := self._anchor(number)) is not None:
            return now, True
        above, below = self._nearest_anchor(number, -1), self._nearest_anchor(number, 1)
        runs = sorted(filter(None, (self._run(above, number), self._run(below, number))))
        if runs:
            line = self.old.lines[number]
            agreed = runs[0][1] == runs[-1][1] or 2 * runs[0][0] < runs[1][0]
            # Only a real anchor tells a line from its new copy; the file's ends do not.
            unanchored = above[0] < 0 and below[0] >= len(self.old.lines)
            copied = unanchored and self.new.counts[line] > self.old.counts[line] > 0
            return runs[0][1], agreed and not copied
        return self._between(number, above, below) or self._alone(number)

    def _run(self, anchor: tuple[int, int], number: int) -> tuple[float, int] | None:
        """If nothing changed between an anchor and the line: how far that is, and its place."""
        was, now = anchor
        low, high = (was + 1, number) if was < number else (number, was - 1)
        shift = now - was
        if (
            low + shift < 0
            or self.old.lines[low : high + 1] != self.new.lines[low + shift : high + shift + 1]
        ):
            return None
        # Code after a blank line may well belong to something else.
        return high - low + 1 + 3 * self.old.lines[low : high + 1].count(""), number + shift

    def _between(
        self, number: int, above: tuple[int, int], below: tuple[int, int]
    ) -> tuple[int, bool] | None:
        """Diff the stretch between two anchors, and look for the line or its edited self."""
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        low, high = max(above[0] + 1, number - SEARCH_LINES), min(below[0], number + SEARCH_LINES)
        new_low, new_high = above[1] + 1, below[1]
        ordered = 0 <= new_high - new_low <= high - low + SEARCH_LINES
        if not ordered and number - above[0] <= below[0] - number:
            new_high = new_low + 2 * (high - low) + 5
        elif not ordered:
            new_low = max(0, new_high - 2 * (high - low) - 5)
        was, now = self.old.lines[low:high], self.new.lines[new_low:new_high]
        line, at = self.old.lines[number], number - low
        start, stop = 0, len(now)
        for block in Indel.editops(was, now).as_matching_blocks():
            if block.a <= at < block.a + block.size:
                return new_low + block.b + at - block.a, now.count(line) <= was.count(line)
            if any(map(has_words, was[block.a : block.a + block.size])):
                if block.a > at:
                    stop = block.b
                    break
                start = block.b + block.size
        fresh = {
            n: now[n]
            for n in range(start, stop)
            if self.new.counts[now[n]] > self.old.counts[now[n]]
        }
        if (
            self.new.counts[line] >= self.old.counts[line]
            and len(line) >= DISTINCTIVE / 2
            and self.old.counts[line] == 1
        ):
            return None  # It still exists, so it was moved and not edited.
        matches = process.extract(line, fresh, scorer=_similarity, limit=2, score_cutoff=EDITED)
        if not matches:
            return None
        return new_low + matches[0][2], len(matches) == 1 or matches[0][1] - matches[1][1] > 10

    def _alone(self, number: int) -> tuple[int, bool] | None:
        """A line that moved without its neighbours, or was copied."""
        line = self.old.lines[number]
        if self.old.counts[line] != 1 or not self.new.counts[line] or len(line) < DISTINCTIVE / 3:
            return None
        places = [n for n, other in enumerate(self.new.lines) if other == line]
        return min(places, key=lambda place: abs(place - number)), len(places) == 1


def _similarity(was: str, now: str, **_: object) -> float:
    """In percent. A line that was wrapped, or that gained arguments, keeps its beginning,
    and one that gained a condition keeps all of itself."""
    from rapidfuzz.distance import Indel, Prefix

    if len(was) >= DISTINCTIVE and was in now:
        return 100
    shared, shorter = Prefix.similarity(was, now), min(len(was), len(now))
    same_start = shared >= DISTINCTIVE / 3 and (shared >= shorter - 2 or "(" in was[:shared])
    return max(100 * Indel.normalized_similarity(was, now), 85 * same_start)


def _kept(was: list[str], now: list[str]) -> float:
    """The share of the old words that remain, in order. Words outlast reformatting and
    renumbering."""
    from rapidfuzz.distance import LCSseq

    old, new = (re.findall(r"[^\W\d]\w*", "\n".join(lines))[:20_000] for lines in (was, now))
    return LCSseq.similarity(old, new) / len(old) if old else 1

"""The tallies of a document, each with the boxes that it may be counting."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from stilltrue import File, UnreadableError
from stilltrue.syntax.markdown import Block, blocks
from stilltrue_rules.boxes.scanner import Box, NearMiss, scan
from stilltrue_rules.boxes.sections import Section, sections, whole
from stilltrue_rules.boxes.tally_wording import Place, Wording, wordings

MAX_LINE = 300  # A longer line is prose.
MAX_TALLIES = 1000  # Each is compared with the others, and may count every box.
_SHAPE = re.compile(r"\d(?: ?/ ?\d| (?:out )?of \d| ?%)")
_NOT_WORDS = re.compile(r"`[^`]*`|\]\([^)]*\)|<[^<>]*>|\w+://\S+|~~.*?~~|[*_]+")
_WHOLE_DOCUMENT = re.compile(r"\b(?:overall|total|project)\b")
_NAMES_A_PART = re.compile(r"\b(?:exit |acceptance )?(criteria|tasks|steps)\b")
Item = Box | NearMiss


class Count(NamedTuple):
    """One way to count: nested boxes may be counted all, or the outermost, or the innermost."""

    done: int
    total: int
    way: tuple[int, int, bool]
    """The extent, the nesting and the treatment of near misses, to find it in another version."""


class Tally:
    def __init__(
        self,
        line: int,
        place: Place,
        wording: Wording,
        extents: Sequence[Sequence[Item]],
        is_beside_boxes: bool,
    ) -> None:
        self.line = line
        self.place = place
        self.wording = wording
        self.extents = extents
        """What it may count: first what stands under it, then any wider parts of the document."""
        self.is_beside_boxes = is_beside_boxes
        """False for a progress line that a heading parts from every box."""

    @cached_property
    def counts(self) -> list[Count]:
        return [
            Count(sum(isinstance(i, Box) and i.done for i in kept), len(kept), (e, n, boxes_only))
            for e, extent in enumerate(self.extents)
            for boxes_only in (False, True)
            for n, items in enumerate(_nestings(extent))
            if (kept := [item for item in items if isinstance(item, Box) or not boxes_only])
        ]

    def said(self, count: Count) -> int:
        return count.total - count.done if self.wording.counts_open else count.done

    def agrees(self, count: Count) -> bool:
        fraction = self.wording.group("total")
        return self.percent_fits(self.said(count), count.total) and (
            not fraction
            or (int(fraction["count"]), int(fraction["total"])) == (self.said(count), count.total)
        )

    def percent_fits(self, part: int, total: int) -> bool:
        """Rounded either way, but only everything is 100%."""
        if not (match := self.wording.group("percent")):
            return True
        written = match["percent"].replace(",", ".")
        step = 10.0 ** -len(written.partition(".")[2])
        close = abs(float(written) - 100 * part / total) < step * 0.999
        return close and (float(written) < 100 or part == total)

    @property
    def proof(self) -> Count | None:
        """The count that shows this to be a tally: it agrees, or at least has the same total."""
        # Somewhere in a long document, some boxes will have any small total by chance.
        telling = self.is_beside_boxes or self.wording.certainty == "plain"
        same_total = (c for c in self.counts if telling and c.total == self.wording.total)
        return next(filter(self.agrees, self.counts), None) or next(same_total, None)


def _nestings(items: Sequence[Item]) -> tuple[Sequence[Item], ...]:
    outermost: list[Item] = []
    for item in items:
        if not outermost or item.depth <= outermost[-1].depth:
            outermost.append(item)
    followers = (*(item.depth for item in items[1:]), 0)
    innermost = [item for item, depth in zip(items, followers, strict=False) if depth <= item.depth]
    return items, outermost, innermost


def tallies(file: File) -> list[Tally]:
    lines = sorted({file.line_at(match.start()) for match in _SHAPE.finditer(file.text)})
    reader = _Reader(file)
    found = list(islice((t for line in lines for t in reader.tallies_at(line)), MAX_TALLIES + 1))
    if len(found) > MAX_TALLIES:
        raise UnreadableError(file.path, f"has more than the limit of {MAX_TALLIES} tallies")
    return found


class _Reader:
    def __init__(self, file: File) -> None:
        self._file = file
        self._blocks = blocks(file)
        self._starts = [block.line for block in self._blocks]
        found = scan(file)
        self._items: list[Item] = sorted((*found.boxes, *found.misses), key=lambda item: item.line)
        self._item_lines = [item.line for item in self._items]

    @cached_property
    def _sections(self) -> list[Section]:
        return [whole(self._file), *sections(self._file)]

    def _between(self, line: int, last: int) -> list[Item]:
        lines = self._item_lines
        return self._items[bisect_right(lines, line) : bisect_right(lines, last)]

    def tallies_at(self, line: int) -> Iterator[Tally]:
        index = bisect_right(self._starts, line) - 1
        block, raw = self._blocks[max(index, 0)], self._file.lines[line - 1]
        is_summary = block.kind == "html" and "</summary>" in raw
        if len(raw) > MAX_LINE or not (block.kind in ("heading", "paragraph") or is_summary):
            return
        # The block's own text has no list or quote markers.
        start = self._file.offset(line) - block.start
        text = " " * max(-start, 0) + block.text[max(start, 0) : start + len(raw)]
        text = _NOT_WORDS.sub(lambda match: " " * len(match[0]), text)
        titled = self._list_under(index, line)
        place: Place = "heading" if block.kind == "heading" else "line"
        if block.item == line and place == "line":
            if titled:
                place = "item"
            elif self._between(line - 1, line):
                return
        for wording in wordings(text, place, bool(titled)):
            extents = self._extents(line, place, wording, titled)
            yield Tally(line, place, wording, extents, place != "line" or self._has_boxes(line))

    def _started(self, line: int) -> int:
        """How many sections start at or before the line."""
        return bisect_right(self._sections, line, key=lambda section: section.line)

    def _has_boxes(self, line: int) -> bool:
        """Whether any stand between the headings on either side of the line."""
        at = self._started(line)
        last = self._sections[at].line if at < len(self._sections) else len(self._file.lines)
        return bool(self._between(self._sections[at - 1].line, last))

    def _list_under(self, index: int, line: int) -> list[Item]:
        """The boxes nested in the item that starts here, or in the list that follows the line."""
        block = self._blocks[index]
        later = (self._blocks[at] for at in range(index + 1, len(self._blocks)))
        if block.item != line and line != block.end_line:
            return []
        inside = list(takewhile(lambda other: _continues(block, line, other), later))
        return self._between(line, inside[-1].end_line) if inside else []

    def _extents(
        self, line: int, place: Place, wording: Wording, titled: list[Item]
    ) -> list[list[Item]]:
        if place == "item":
            return [titled]
        begun = self._sections[: self._started(line)]
        around = [section for section in reversed(begun) if line <= section.end_line]
        own, *wider = (self._between(section.line, section.end_line) for section in around)
        below = self._between(line, around[0].end_line)
        named = self._named_parts(line, around[0])
        if place == "heading":
            sums_all = not own and _WHOLE_DOCUMENT.search(wording.label)
            return [*named, own, *(wider if sums_all else ())]
        sums_up = not below or _WHOLE_DOCUMENT.search(wording.label)
        # `**Backend** (2/3)` titles one list, and `Progress: 2/3` speaks for its section.
        first = [own, titled] if wording.is_progress_line else [titled, own]
        return [*named, *first, below, *(wider if sums_up else ())]

    def _named_parts(self, line: int, around: Section) -> list[list[Item]]:
        """`0/8 exit criteria met` counts the subsection of that name, and not `Tasks` too."""
        words = set(_NAMES_A_PART.findall(self._file.lines[line - 1].lower()))
        parts = [
            self._between(part.line, part.end_line)
            for part in (self._sections if words else ())
            if part.line > line and around.holds(part.line)
            if (title := _NAMES_A_PART.match(part.name.lower())) and title[1] in words
        ]
        return parts if len(parts) == 1 and parts[0] else []


def _continues(title: Block, line: int, block: Block) -> bool:
    return block.item == line or (block.item > line and block.level > title.level)

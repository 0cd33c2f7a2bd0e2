"""ADD's front matter, which looks like YAML and is not: every scalar is a raw string."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from stilltrue import UnreadableError

MAX_DEPTH = 50
_BEFORE_COMMENT = re.compile(r"""(?:"[^"]*"?|'[^']*'?|[^#]|(?<=\S)#)*+""")
_PUNCTUATION = re.compile(r""""[^"]*"?|'[^']*'?|[{}\[\],]""")
# A quote in the middle of a word, as in "the caller's", opens nothing.
_OPENING_QUOTE = re.compile(r"""(?<![^ \t{,\[])["']""")
_TEXT_BLOCK = re.compile(r"[>|][-+]?")


class Entry(Struct, frozen=True, array_like=True):
    """A key, its value, and the lines that hold them."""

    key: str
    value: Any
    """A string, or a list or dict of values. A key with nothing after it has an empty list."""
    line: int
    end_line: int
    item_lines: tuple[int, ...] = ()
    """Where each `- ` item starts."""


class Front(Struct, frozen=True, array_like=True):
    entries: tuple[Entry, ...] = ()
    unread: tuple[int, ...] = ()
    """The `- ` lines that ended up as no item of any list."""

    def entry(self, key: str) -> Entry | None:
        """Of a repeated key, the last counts."""
        return next((entry for entry in reversed(self.entries) if entry.key == key), None)

    def line(self, key: str) -> int:
        entry = self.entry(key)
        return entry.line if entry else 1

    def text(self, key: str) -> str:
        """The value as one string; empty if there is none."""
        entry = self.entry(key)
        return str(entry.value) if entry and entry.value else ""

    def items(self, key: str) -> list[tuple[Any, int]]:
        """The values of a list, each with its line. A lone value is one item."""
        entry = self.entry(key)
        if not entry or not entry.value:
            return []
        values = as_list(entry.value)
        return list(zip(values, entry.item_lines or [entry.line] * len(values), strict=True))

    def strings(self, key: str) -> list[str]:
        return [str(value) for value, _ in self.items(key)]


def parse(path: str, text: str, flush_lists: bool = False) -> Front:
    """Read what stands between the delimiters, the first of which is line 1 of the file.

    With `flush_lists` a list may start in its key's own column, as in YAML. ADD ignores such lists.
    """
    reader = _Reader(path, text, flush_lists)
    entries = tuple(reader.mapping(0, 0))
    return Front(entries, tuple(sorted(reader.unread)))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def uncommented(line: str) -> str:
    before = _BEFORE_COMMENT.match(line) if "#" in line else None
    return (before[0] if before else line).rstrip()


class _Row(NamedTuple):
    line: int
    indent: int
    text: str

    @property
    def is_item(self) -> bool:
        return self.text.startswith("- ")


class _Reader:
    def __init__(self, path: str, text: str, flush_lists: bool) -> None:
        self._path = path
        self._flush_lists = flush_lists
        lines = enumerate(map(uncommented, text.split("\n")), 2)
        rows = [_Row(n, len(line) - len(line.lstrip()), line.strip()) for n, line in lines if line]
        self.unread = {row.line for row in rows if row.is_item}
        self._rows = rows[::-1]
        self._last_line = 1

    def _take(self) -> _Row:
        row = self._rows.pop()
        self._last_line = row.line
        return row

    def _next_reaches(self, indent: int) -> bool:
        return bool(self._rows) and self._rows[-1].indent >= indent

    def mapping(self, indent: int, depth: int) -> Iterator[Entry]:
        self._limit(depth)
        while self._next_reaches(indent):
            row = self._take()
            key, colon, rest = row.text.partition(":")
            if colon and row.indent == indent and not row.is_item:
                value, item_lines = self._value(rest.strip(), indent, depth)
                while self._next_reaches(indent + 1):
                    self._take()
                yield Entry(key.strip(), value, row.line, self._last_line, item_lines)

    def _value(self, rest: str, indent: int, depth: int) -> tuple[Any, tuple[int, ...]]:
        if _TEXT_BLOCK.fullmatch(rest):
            rows = []
            while self._next_reaches(indent + 1):
                rows.append(self._take())
            self.unread.difference_update(row.line for row in rows)
            return (" " if rest[0] == ">" else "\n").join(row.text for row in rows), ()
        if rest:
            return self._scalar(rest, depth), ()
        if self._next_reaches(indent + (not self._flush_lists)) and self._rows[-1].is_item:
            items = dict(self._items(self._rows[-1].indent, depth))
            return list(items.values()), tuple(items)
        if self._next_reaches(indent + 1):
            return {e.key: e.value for e in self.mapping(self._rows[-1].indent, depth + 1)}, ()
        return [], ()

    def _items(self, indent: int, depth: int) -> Iterator[tuple[int, Any]]:
        """An item runs on while a brace or quote is open, even over later items and keys."""
        while self._next_reaches(indent) and self._rows[-1].is_item:
            first = self._take()
            self.unread.discard(first.line)
            pieces, braces, quote = [first.text[2:]], 0, ""
            while True:
                braces += pieces[-1].count("{") - pieces[-1].count("}")
                quote = _quote_left_open(pieces[-1], quote)
                if not self._rows or (braces <= 0 and not quote):
                    break
                pieces.append(self._take().text)
            yield first.line, self._scalar(" ".join(pieces), depth)

    def _scalar(self, text: str, depth: int) -> Any:
        self._limit(depth)
        text = text.strip()
        ends = text[0] + text[-1] if len(text) > 1 else ""
        if ends == "[]":
            return [self._scalar(part, depth + 1) for part in _parts(text[1:-1]) if part.strip()]
        if ends == "{}":
            pairs = (part.partition(":") for part in _parts(text.lstrip("{").rstrip("}")))
            return {key.strip(): self._scalar(v, depth + 1) for key, colon, v in pairs if colon}
        return text[1:-1] if ends in ('""', "''") else text

    def _limit(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            reason = f"nests its front matter deeper than the limit of {MAX_DEPTH} levels"
            raise UnreadableError(self._path, reason)


def _parts(text: str) -> Iterator[str]:
    """Split at the commas that no quote or bracket encloses."""
    start = depth = 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] in "{[") - (mark[0] in "}]")
        if mark[0] == "," and depth == 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _quote_left_open(text: str, quote: str) -> str:
    """The quote that is open at the end of `text`, given the one that is open at its start."""
    at = 0
    while True:
        if quote and not (at := text.find(quote, at) + 1):
            return quote
        opening = _OPENING_QUOTE.search(text, at)
        if not opening:
            return ""
        quote, at = opening[0], opening.end()

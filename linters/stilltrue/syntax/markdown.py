"""The blocks of a Markdown document, each with its exact place in the file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from stilltrue.model.errors import UnreadableError
from stilltrue.workspace.file import File
from stilltrue.workspace.memo import fact

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

MAX_NESTING = 100  # A list level counts twice.
# Every quote reads on through the lines after it that lack a ">", which can take quadratic time.
MAX_LAZY_LINES = 20_000
Kind = Literal[
    "paragraph", "heading", "cell", "fence", "code", "html", "front_matter", "definition"
]

FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?![ \t]*\n[^:=\n]*\n)((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_CELL = re.compile(r"(?:[^|\\]|\\\|?)+")
_CONTAINERS = ("list_item_open", "blockquote_open")
_ROW_PREFIX = re.compile(r"[ \t>]*")


class Block(Struct, frozen=True, array_like=True):
    """A leaf block. `text[i]` is `file.text[start + i]`, but with the markers of enclosing quotes
    and lists blanked out, so that an index into one is an index into the other."""

    kind: Kind
    start: int
    text: str
    """For a fence and for front matter, what stands between the delimiters."""
    line: int
    end_line: int
    """Its last line. Both lines include any delimiters."""
    reach: int = 0
    """The last line of the outermost list, item, quote or table that starts with this block."""
    level: int = 0
    """A heading's level; otherwise how many list items enclose the block."""
    item: int = 0
    """The first line of the innermost enclosing list item, or 0."""
    info: str = ""
    """A fence's info string, front matter's delimiter, or a definition's label."""
    closed: bool = True
    """False for a fence that runs to the end of its container."""
    table: int = 0
    """For a cell, the first line of its table, which is the header row."""
    column: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_prose(self) -> bool:
        return self.kind in ("paragraph", "heading", "cell")


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    options = {"maxNesting": MAX_NESTING, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).enable("table").disable(["inline", "text_join"])
    ruler = parser.block.ruler
    ruler.after("html_block", "lazy_tag", _is_lazy_tag, {"alt": ["paragraph", "blockquote"]})
    ruler.push("count_lazy_line", _count_lazy_line, {"alt": ["blockquote"]})
    return parser


def _is_lazy_tag(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """On GitHub, unlike in CommonMark, a lone tag does not lazily continue an item or quote."""
    start = state.bMarks[line] + state.tShift[line]
    if not silent or not state.src.startswith("<", start) or state.is_code_block(line):
        return False
    from markdown_it.rules_block.html_block import HTML_SEQUENCES

    lazy = state.parentType == "blockquote" or 0 <= state.sCount[line] < state.blkIndent
    return lazy and bool(HTML_SEQUENCES[-1][0].match(state.src[start : state.eMarks[line]]))


def _count_lazy_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A quote asks this rule last whether a line without a ">" ends it."""
    state.env["lazy"] += 1
    if state.env["lazy"] > MAX_LAZY_LINES:
        reason = (
            f"continues quotes without `>` for more than the limit of {MAX_LAZY_LINES:,} lines;"
            " end each quote with a blank line"
        )
        raise UnreadableError(state.env["path"], reason)
    return False


@fact
def blocks(file: File) -> tuple[Block, ...]:
    """The leaf blocks in order. A document nested past the limit raises `UnreadableError`."""
    # markdown-it would take a lone CR for a line end, which git and our line table do not.
    source = file.text.replace("\r", " ")
    found = []
    if front := FRONT_MATTER.match(source):
        last = file.line_at(front.end() - 1)
        found.append(Block("front_matter", front.start(2), front[2], 1, last, last, info=front[1]))
        source = "\n" * last + source[front.end() :]
    tokens = _parser().parse(source, {"path": file.path, "lazy": 0})
    # At its own limit markdown-it drops the rest of the document without a word.
    if any(token.level >= MAX_NESTING - 1 and token.type in _CONTAINERS for token in tokens):
        reason = (
            f"nests deeper than the limit of {MAX_NESTING // 2 - 1} lists or"
            f" {MAX_NESTING - 1} quotes"
        )
        raise UnreadableError(file.path, reason)
    return (*found, *_Leaves(file).of(tokens))


def headings_above(document: tuple[Block, ...], line: int) -> list[Block]:
    """The headings whose sections hold a line, outermost first."""
    stack: list[Block] = []
    for block in document:
        if block.line > line:
            break
        if block.kind == "heading":
            stack = [*(outer for outer in stack if outer.level < block.level), block]
    return stack


class _Leaves:
    """Turns markdown-it's tokens, which know only their lines, into blocks."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._items: list[int] = []
        self._reach: dict[int, int] = {}
        self._table = 0

    def of(self, tokens: list[Token]) -> Iterator[Block]:
        for index, token in enumerate(tokens):
            if token.type == "list_item_close":
                self._items.pop()
            if not token.map:
                continue
            first, last = token.map[0] + 1, min(token.map[1], len(self._file.lines))
            self._reach.setdefault(first, last)
            if token.type == "list_item_open":
                self._items.append(first)
            elif token.type == "table_open":
                self._table = first
            elif token.type == "tr_open":
                yield from self._cells(first, tokens[index + 2].content)
            elif token.type in ("paragraph_open", "heading_open"):
                kind: Kind = "heading" if token.type == "heading_open" else "paragraph"
                level = int(token.tag[1]) if kind == "heading" else len(self._items)
                content = tokens[index + 1].content
                yield self._block(kind, first, last, *self._align(first, content), level)
            elif token.type in ("fence", "code_block", "html_block", "definition"):
                yield self._verbatim(token, first, last)

    def _verbatim(self, token: Token, first: int, last: int) -> Block:
        content = token.content.removesuffix("\n")
        depth = len(self._items)
        if token.type == "definition":
            raw = "\n".join(self._file.lines[first - 1 : last])
            skip = raw.index("[")
            place = self._file.offset(first) + skip, raw[skip:]
            return self._block("definition", first, last, *place, depth, token.meta["label"])
        if token.type != "fence":
            kind: Kind = "html" if token.type == "html_block" else "code"
            return self._block(kind, first, last, *self._align(first, content), depth)
        inner = content.count("\n") + 1 if token.content else 0
        place = self._align(first + 1, content) if inner else (self._file.offset(first), "")
        return self._block(
            "fence", first, last, *place, depth, token.info.strip(), first + inner < last
        )

    def _block(
        self,
        kind: Kind,
        first: int,
        last: int,
        start: int,
        text: str,
        level: int,
        info: str = "",
        closed: bool = True,
        table: int = 0,
        column: int = 0,
    ) -> Block:
        item = self._items[-1] if self._items else 0
        reach = self._reach[first]
        return Block(
            kind, start, text, first, last, reach, level, item, info, closed, table, column
        )

    def _align(self, first: int, content: str) -> tuple[int, str]:
        """Lay content lines, from which markdown-it cut the container markers, over the source."""
        pieces = []
        for raw, line in zip(
            self._file.lines[first - 1 : first + content.count("\n")],
            content.split("\n"),
            strict=False,
        ):
            words = line.strip(" \t")
            at = max(0, raw.replace("\r", " ").rfind(words))
            pieces.append((" " * at + words).ljust(len(raw)))
        text = "\n".join(pieces).rstrip(" ")
        indent = len(text) - len(text.lstrip(" "))
        return self._file.offset(first) + indent, text[indent:]

    def _cells(self, line: int, first_cell: str) -> Iterator[Block]:
        """Split the row here, since markdown-it drops surplus cells and unescapes pipes."""
        raw = self._file.lines[line - 1].rstrip()
        prefix = _ROW_PREFIX.match(raw)
        at = prefix.end() if prefix else 0
        if line == self._table and self._items and self._items[-1] == line:
            at = min(p for p in (raw.find("|"), raw.find(first_cell or "|")) if p >= 0)
        at += raw.startswith("|", at)
        column = 0
        while at < len(raw):
            cell = match[0] if (match := _CELL.match(raw, at)) else ""
            start = self._file.offset(line) + at + len(cell) - len(cell.lstrip())
            depth = len(self._items)
            yield self._block(
                "cell", line, line, start, cell.strip(), depth, table=self._table, column=column
            )
            at += len(cell) + 1
            column += 1

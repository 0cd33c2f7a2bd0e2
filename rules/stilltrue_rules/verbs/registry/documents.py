"""Names from a Markdown table, list or headings, or from a pattern over any text."""

import re
from collections.abc import Iterator, Sequence

from stilltrue import File, Span, Workspace, is_document, nearest
from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markdown import Block, blocks
from stilltrue.syntax.prose import prose
from stilltrue_rules.verbs.registry.declared import Extractor
from stilltrue_rules.verbs.registry.listing import (
    Listing,
    Name,
    NothingMatchedError,
    Slot,
    captured,
    file_at,
    gathered,
)
from stilltrue_rules.verbs.wording import listed

_MARKUP = re.compile(
    r"\]\([^()]*\)|\{ *#[^{}]*\}|</?(?:a|b|br|code|em|kbd|strong)\b[^<>]*>"
    r"|[*`]|(?<!\w)_+|(?<!_)_++(?!\w)|^\["
)
_BEFORE_NAME = re.compile(r"(?:\[[xX]\] )?[\W\d_]*")
_BETWEEN_NAMES = re.compile(r"(?:[\s,/*_\[\]]|\\\||\([^()`]*\)|<br ?/?>|\bor\b|\band\b)*")
_EXPLANATION = re.compile(r":(?:\s|$)|\s[-–—(]\s*(?!-)|[–—：\n]")
_ESCAPE = re.compile(r"\\(?=[\W_])")
# A row with only a bold title, which heads a group of rows.
_SUBHEADING = re.compile(r"[\s>]*+\|\s*+(\*\*|__)[A-Z][^`|]*\1\s*+(?:\|\s*+){2,}+")
_ITEM_MARKER = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+")


def plain(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())


def section_of(file: File, title: str) -> tuple[Sequence[Block], int]:
    """The blocks under a heading, and its level. Without a title, the whole document."""
    document = prose(file) if is_document(file.path) else blocks(file)
    if not title:
        return document, 0
    # In reStructuredText the underline is part of the block.
    titles = {
        index: plain(re.sub(r"(?m)^([^\w\s])\1{2,}$", "", block.text))
        for index, block in enumerate(document)
        if block.kind == "heading"
    }
    wanted = plain(title.lstrip("#")).casefold()
    for decoration in ("", r"^[\W\d]+|\W+$"):
        for first in (
            i for i, t in titles.items() if re.sub(decoration, "", t).casefold() == wanted
        ):
            level = document[first].level
            ends = (i for i in titles if i > first and document[i].level <= level)
            return document[first + 1 : next(ends, None)], level
    guess = nearest(title, titles.values())
    hint = f"; the nearest is “{guess}”" * bool(guess)
    raise NothingMatchedError(f"{file.path} has no heading “{title}”{hint}")


def text_bounds(file: File, title: str) -> tuple[int, int]:
    """The offsets of a section, or of the whole file."""
    if not title:
        return 0, len(file.text)
    inside = section_of(file, title)[0]
    return (file.offset(inside[0].line), inside[-1].end) if inside else (0, 0)


def read_table(workspace: Workspace, extractor: Extractor) -> Listing:
    """Every table of the section that has the column. By number, those headed like the first."""
    file = file_at(workspace, extractor.path)
    cells = [block for block in section_of(file, extractor.section)[0] if block.kind == "cell"]
    headers = [cell for cell in cells if cell.line == cell.table]
    if not headers:
        raise NothingMatchedError("there is no Markdown table")
    chosen = _columns(headers, extractor.column)
    rows = [c for c in cells if c.line != c.table and chosen.get(c.table) == c.column]
    rows = [cell for cell in rows if not _SUBHEADING.fullmatch(file.lines[cell.line - 1])]
    names = tuple(name for cell in rows for name in names_in(file, cell, extractor))
    slot = _row_slot(file, cells, rows[-1]) if names else None
    return Listing(file.line_span(min(chosen)), names, slot=slot)


def _columns(headers: list[Block], column: str | int) -> dict[int, int]:
    """The index of the wanted column, by the first line of each table that has it."""
    numbered = (cell.text for cell in headers if cell.column + 1 == column)
    title = column if isinstance(column, str) else next(numbered, None)
    wanted = None if title is None else plain(title).casefold()
    found = {c.table: c.column for c in reversed(headers) if plain(c.text).casefold() == wanted}
    if not found:
        titles = listed(plain(cell.text) for cell in headers)
        raise NothingMatchedError(f"there is no column `{column}`, only {titles}")
    return found


def _row_slot(file: File, cells: list[Block], last: Block) -> Slot:
    width = sum(cell.line == last.table for cell in cells)
    indent = re.match(r"[\s>]*", file.lines[last.line - 1])
    tick = "`" * ("`" in last.text)
    before = f"\n{indent[0] if indent else ''}|{' |' * last.column} {tick}"
    return Slot(_end_of(file, last.line), before, f"{tick} |{' |' * (width - last.column - 1)}")


def read_list(workspace: Workspace, extractor: Extractor) -> Listing:
    """The outermost items of the section."""
    file = file_at(workspace, extractor.path)
    inside = section_of(file, extractor.section)[0]
    items = [b for b in inside if b.kind == "paragraph" and b.level == 1 and b.item == b.line]
    if not items:
        raise NothingMatchedError("there is no Markdown list")
    names = tuple(name for item in items for name in names_in(file, item, extractor))
    last = items[-1]
    end = last.end_line
    for block in inside[inside.index(last) + 1 :]:
        if not block.item:
            break
        end = block.end_line
    marker, tick = _ITEM_MARKER.match(file.lines[last.line - 1]), "`" * ("`" in last.text[:4])
    slot = Slot(_end_of(file, end), f"\n{marker[0]}{tick}", tick) if marker else None
    return Listing(file.line_span(items[0].line), names, slot=slot)


def read_headings(workspace: Workspace, extractor: Extractor) -> Listing:
    """Those of the given level, or else the outermost below the section's or the page's title."""
    file = file_at(workspace, extractor.path)
    inside, above = section_of(file, extractor.section)
    headings = [block for block in inside if block.kind == "heading"]
    levels = sorted(heading.level for heading in headings)
    has_title = not above and len(levels) > 1 and levels[0] < levels[1]
    level = extractor.level or next(iter(levels[has_title:]), 0)
    chosen = [heading for heading in headings if heading.level == level]
    if not chosen:
        raise NothingMatchedError("there is no heading" + f" of level {level}" * bool(level))
    names = tuple(name for heading in chosen for name in names_in(file, heading, extractor))
    return Listing(file.line_span(chosen[0].line), names)


def names_in(file: File, block: Block, extractor: Extractor) -> Iterator[Name]:
    """The code spans that a cell, an item or a heading starts with, or else its first words."""
    if extractor.pattern:
        yield Name(block.text, file.span(block.start, block.end))
        return
    at, gap = block.start, _BEFORE_NAME
    for code in (inline for inline in inlines(file, block) if inline.kind == "code"):
        if not gap.fullmatch(file.text, at, code.start):
            break
        text = " ".join(code.text.replace("\\|", "|").split())
        yield Name(text, file.span(code.text_start, code.text_start + len(code.text)))
        at, gap = code.end, _BETWEEN_NAMES
    text = plain(_EXPLANATION.split(_MARKUP.sub("", _ESCAPE.sub("", block.text)))[0])
    if at == block.start and re.search(r"\w", text):
        yield Name(text, file.span(block.start, block.end))


def _end_of(file: File, line: int) -> Span:
    column = len(file.lines[line - 1]) + 1
    return Span(file.path, line, column, line, column)


def read_text(workspace: Workspace, extractor: Extractor) -> Listing:
    return gathered(workspace, extractor, _matches_in, "the pattern matches no text")


def _matches_in(workspace: Workspace, file: File, extractor: Extractor) -> Iterator[Listing]:
    pattern = re.compile(extractor.pattern, re.MULTILINE)
    found = pattern.finditer(file.text, *text_bounds(file, extractor.section))
    bounds = [captured(match) for match in found]
    names = tuple(Name(file.text[a:b], file.span(a, b)) for a, b in bounds if a < b)
    if names:
        yield Listing(names[0].span, names)

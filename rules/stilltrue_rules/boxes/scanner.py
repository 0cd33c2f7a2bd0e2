"""The one definition of a box, for every rule and command."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from stilltrue import File, fact
from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markdown import Block, blocks

# Everything that a person might mean as a box. Brackets that start a link are not that.
_BOX_LIKE = re.compile(
    r"""^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t])*?
    (?:(?P<marker>[-*+•–—]|\d{1,9}[.)])(?P<gap>[^\S\n]*+))?
    (?P<brackets>\[(?P<mark>[^\S\n]{0,3}(?:[^\w\s\[\]]\ufe0f?|[xXхХvVoO_])?[^\S\n]{0,3})\])
    (?!\()(?P<next>.?)""",
    re.MULTILINE | re.VERBOSE,
)
_BRACKETS = re.compile(r"\[(?:[^\w\[\]]|[xXхХvVoO_]){0,8}\](?!\()")
_LIST_MARKER = re.compile(r"[-*+]|\d+[.)]")
_SHOWN_IN_HTML = re.compile(
    r"<!--.*?(?:(?P<comment>-->)|\Z)"
    r"|<(pre|code|script|style|textarea)\b.*?(?:(?P<element></\2>)|\Z)"
    r"|^[ \t]*(```|~~~).*?(?:(?P<fence>^[ \t]*\4)|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
MARKS = (" ", "x", "X")
ANY_MARK = f"[{''.join(MARKS)}]"
Cause = Literal["spelling", "fence", "html", "paragraph"]


class Box(Struct, frozen=True, array_like=True):
    line: int
    column: int
    """Of the opening bracket."""
    done: bool
    text: str
    """With its wrapped lines joined."""
    depth: int
    """How many list items enclose it, its own included."""


class NearMiss(Struct, frozen=True, array_like=True):
    """A line that is meant as a box and is none. It never counts as done."""

    line: int
    column: int
    cause: Cause
    """Its own spelling, or the kind of block that swallows it."""
    marker: str
    gap: str
    mark: str
    rest: str
    """What follows the closing bracket."""
    depth: int
    block_line: int


class Scan(Struct, frozen=True, array_like=True):
    boxes: tuple[Box, ...] = ()
    misses: tuple[NearMiss, ...] = ()


def scan(file: File) -> Scan:
    """The boxes and near misses of a document, in order."""
    return _scan(file) if next(_candidates(file), None) else Scan()


def _candidates(file: File) -> Iterator[re.Match[str]]:
    """Going from bracket to bracket is many times quicker than trying every line."""
    text, at = file.text, 0
    while brackets := _BRACKETS.search(text, at):
        start = text.rfind("\n", 0, brackets.start()) + 1
        if (match := _BOX_LIKE.match(text, start)) and _is_meant(match):
            yield match
        at = text.find("\n", brackets.end()) + 1 or len(text)


def _is_meant(match: re.Match[str]) -> bool:
    """Not so for `- []string`, `- [x][label]`, `*[x]*` or a `[!]` that starts a sentence."""
    mark, following = match["mark"], match["next"].strip()
    if not match["marker"]:
        return mark in MARKS and not following
    if not following:
        return True
    return mark == " " or (mark in MARKS and following not in ("[" if match["gap"] else "[*:"))


@fact
def _scan(file: File) -> Scan:
    document = blocks(file)
    starts = [block.line for block in document]
    boxes, misses = [], []
    shown: dict[int, list[tuple[int, int]]] = {}
    for match in _candidates(file):
        at = match.start("brackets")
        line, column = file.line_at(at), at - match.start() + 1
        # A table's row is several blocks on one line, and only its first cell can hold a box.
        index = bisect_right(starts, line) - 1
        block = document[index - document[index].column] if index >= 0 else None
        if block is None or line > block.end_line:
            continue
        depth = block.level if block.kind != "heading" else _item_depth(document, index)
        if block.is_prose and block.start == at and block.item == line and _is_spelt_right(match):
            text = " ".join(block.text[3:].split())
            boxes.append(Box(line, column, match["mark"] != " ", text, depth))
            continue
        if index not in shown:
            shown[index] = _shown_as_code(file, block)
        hidden = shown[index]
        nearest = bisect_right(hidden, (at, len(file.text))) - 1
        if (nearest < 0 or at >= hidden[nearest][1]) and (cause := _cause(block, match)):
            parts = (match["marker"] or "", match["gap"] or "", match["mark"])
            rest = file.lines[line - 1][match.end("brackets") - match.start() :]
            misses.append(NearMiss(line, column, cause, *parts, rest, depth, block.line))
    return Scan(tuple(boxes), tuple(misses))


def _is_spelt_right(match: re.Match[str]) -> bool:
    return bool(
        _LIST_MARKER.fullmatch(match["marker"] or "")
        and match["gap"]
        and not match["gap"].strip(" \t")
        and match["mark"] in MARKS
        and match["next"] in (" ", "\t")
    )


def _item_depth(document: tuple[Block, ...], index: int) -> int:
    """A heading does not record its depth, so an underlined item takes that of its neighbour."""
    before = document[index - 1] if index else None
    return max(1, before.level) if before and before.kind != "heading" else 1


def _cause(block: Block, match: re.Match[str]) -> Cause | None:
    if block.is_prose:
        return "paragraph" if _is_spelt_right(match) else "spelling"
    if not _is_spelt_right(match):
        return "spelling" if block.kind == "html" and match["marker"] and match["gap"] else None
    if block.kind == "html":
        return "html"
    return "fence" if block.kind == "fence" and not block.closed else None


def _shown_as_code(file: File, block: Block) -> list[tuple[int, int]]:
    """The parts of a block that are comments or examples, and so hold no boxes."""
    if block.kind == "html":
        closed = (m for m in _SHOWN_IN_HTML.finditer(block.text) if any(m.groupdict().values()))
        return [(block.start + match.start(), block.start + match.end()) for match in closed]
    if block.is_prose and "\n" in block.text:
        return [(i.start, i.end) for i in inlines(file, block) if i.kind in ("code", "html")]
    return []

"""What is wrong with a near miss, and how to mend it."""

import re

from stilltrue import Edit, File, Fix, Span
from stilltrue_rules.boxes.scanner import MARKS, Box, NearMiss

_TICKS = "✓✔✅☑√vVхХ×"
_ABOUT_AN_EMPTY_LIST = re.compile(r" +(?:(?:if|when|means|is|for|or|on|to)\b|[-–—:=→(])")
_LONE_TAG = re.compile(r"\s*(?:</?[\w-]+[^<>]*>|.*</summary>)\s*")


def span_of(file: File, item: Box | NearMiss) -> Span:
    """The brackets and what they hold."""
    width = 3 if isinstance(item, Box) else len(item.mark) + 2
    return Span(file.path, item.line, item.column, item.line, item.column + width)


def explain(miss: NearMiss) -> str:
    if miss.cause != "spelling":
        block = {"fence": "unclosed fence", "html": "HTML block", "paragraph": "paragraph"}
        return f"this is no box: the {block[miss.cause]} that starts above swallows it"
    if miss.mark not in MARKS:
        why = "only `[ ]`, `[x]` and `[X]` are boxes"
    elif not _has_list_marker(miss):
        why = "a box comes after a list marker such as `-`"
    elif not _is_plain_space(miss.gap):
        why = f"a space must follow the `{miss.marker}`"
    else:
        why = "a space and some text must follow the brackets"
    return f"`{miss.marker}{miss.gap}[{miss.mark}]` is no box: {why}"


def mend(file: File, miss: NearMiss) -> Fix | None:
    if miss.cause == "html":
        return _end_html_block(file, miss)
    mark = miss.mark.strip().removesuffix("\ufe0f") or " "
    if miss.cause != "spelling" or not miss.rest.strip() or mark not in (*MARKS, *_TICKS):
        return None
    marker = miss.marker if _has_list_marker(miss) else "-"
    box = f"{marker} [{mark if mark in MARKS else 'x'}]"
    start = miss.column - len(miss.marker + miss.gap)
    end = span_of(file, miss).end_column
    if miss.rest[0] not in " \t":
        box, end = f"{box} ", end + miss.rest[0].isspace()
    doubtful = (
        mark not in MARKS
        or not _has_list_marker(miss)
        or miss.rest[0] in ":,.;'’"
        or (not miss.mark and _ABOUT_AN_EMPTY_LIST.match(miss.rest))
    )
    edit = Edit(Span(file.path, miss.line, start, miss.line, end), box)
    return Fix(f"write `{box.rstrip()}`", (edit,), safe=not doubtful)


def _end_html_block(file: File, miss: NearMiss) -> Fix | None:
    """A blank line ends the block, unless it is a comment or raw text that waits for its closer."""
    opening, line = file.lines[miss.block_line - 1], file.lines[miss.line - 1]
    indent = len(line) - len(line.lstrip(" ")) - (len(opening) - len(opening.lstrip(" ")))
    ends_at_blank = re.match(r"(?i) *</?(?!pre\b|script\b|style\b|textarea\b)[a-z]", opening)
    if not ends_at_blank or not 0 <= indent < 4 or line[: miss.column - 1].strip() != miss.marker:
        return None
    edit = Edit(Span(file.path, miss.line, 1, miss.line, 1), "\n")
    safe = bool(_LONE_TAG.fullmatch(file.lines[miss.line - 2]))
    return Fix("end the HTML block with a blank line", (edit,), safe)


def _has_list_marker(miss: NearMiss) -> bool:
    return miss.marker.endswith(("-", "*", "+", ".", ")"))


def _is_plain_space(gap: str) -> bool:
    return bool(gap) and not gap.strip(" \t")

"""The record of who ticked what, kept under `verified:` in the front matter."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from stilltrue import Edit, File, RefusedError, Span
from stilltrue.syntax.markdown import Block, blocks
from stilltrue_rules.nodes.frontmatter import Front, parse, uncommented
from stilltrue_rules.nodes.node import stamps_in

NOBODY = "process:check"
# A backslash goes too, since YAML readers of the same front matter would take it for an escape.
_FLAT = str.maketrans('"{}\\', "'()/")


class Signature(Struct, frozen=True):
    by: str
    at: str
    at_terminal: bool
    """The name is a claim; this is a fact."""


def front_block(file: File) -> Block | None:
    return next((block for block in blocks(file)[:1] if block.kind == "front_matter"), None)


def front_of(file: File, is_node: bool) -> Front | None:
    """The front matter between `---` lines. Prose between two rules is none."""
    block = front_block(file)
    if not block or block.info != "---":
        return None
    front = parse(file.path, block.text, flush_lists=not is_node)
    return front if front.entries or not any(map(uncommented, block.text.split("\n"))) else None


def flatten(text: str) -> str:
    """Free text as one quoted value can hold it, so that it cannot swallow the next stamp."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split()).translate(_FLAT)


def written(signature: Signature, done: bool, moved: Mapping[str, Sequence[int]]) -> str:
    """A stamp for the numbers of the boxes that moved, by section."""
    boxes = " ".join(f"{name}:{','.join(map(str, numbers))}" for name, numbers in moved.items())
    return (
        f'{{ by: "{flatten(signature.by) or NOBODY}", at: {signature.at},'
        f" act: {'check' if done else 'uncheck'}, authority: process,"
        f' via: {"tty" if signature.at_terminal else "process"}, boxes: "{flatten(boxes)}" }}'
    )


def append(file: File, is_node: bool, stamp: str) -> Edit | None:
    """The edit that adds a stamp; None if the file has no front matter to hold it."""
    block, front = front_block(file), front_of(file, is_node)
    if block is None or front is None:
        return None
    edit = _insertion(file, block, front, stamp)
    start, end = file.offset(edit.span.line, edit.span.column), _end_offset(file, edit.span)
    text = file.text[block.start : start] + edit.text + file.text[end : block.end]
    after = parse(file.path, text, flush_lists=not is_node)
    wanted = parse(file.path, f"stamp: {stamp}").entries[0].value
    if after.strings("verified") != [*front.strings("verified"), str(wanted)]:
        raise RefusedError(
            f"{file.path}:{front.line('verified')}: a stamp could not be read back, so nothing was"
            " written; `verified:` must be a list of `- { ... }` lines with no quote or brace open"
        )
    return edit


def _end_offset(file: File, span: Span) -> int:
    return file.offset(span.end_line, span.end_column)


def _insertion(file: File, block: Block, front: Front, stamp: str) -> Edit:
    entry = front.entry("verified")
    if entry is None:
        return Edit(file.span(block.end, block.end), f"verified:\n  - {stamp}\n")
    line, start = file.lines[entry.line - 1], file.offset(entry.line)
    key_end, value_end = line.index(":") + 1, len(uncommented(line))
    if isinstance(entry.value, list) and value_end > key_end:
        if entry.value:
            last = len(line[: value_end - 1].rstrip(" ,"))
            return Edit(file.span(start + last, start + value_end - 1), f", {stamp}")
        comment = line[value_end:]
        return Edit(file.span(start + key_end, start + len(line)), f"{comment}\n  - {stamp}")
    indent = file.lines[entry.item_lines[0] - 1].partition("-")[0] if entry.item_lines else "  "
    after = file.offset(entry.end_line + 1)
    return Edit(file.span(after, after), f"{indent}- {stamp}\n")


def credit(file: File, is_node: bool) -> str:
    """Who ticked: distinct names, oldest first."""
    names = dict.fromkeys(
        (stamp["by"] or NOBODY) + ("" if stamp["via"] == "tty" else " (unattended)")
        for stamp in stamps_in(front_of(file, is_node) or Front())
        if stamp["act"] == "check"
    )
    return f"checked by {', '.join(names) or 'hand'}"

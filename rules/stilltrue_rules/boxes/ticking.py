"""Numbering boxes, and the edits that tick them."""

from collections.abc import Sequence

from msgspec import Struct

from stilltrue import Edit, File, RefusedError, Span, plural
from stilltrue_rules.boxes import stamps
from stilltrue_rules.boxes.placeholders import placeholder_in
from stilltrue_rules.boxes.scanner import Box, scan
from stilltrue_rules.boxes.sections import (
    Obstacle,
    Section,
    find_section,
    sections,
    unclosed_fence,
    whole,
)


class Order(Struct, frozen=True):
    numbers: Sequence[int] | None
    """None for every box."""
    done: bool
    section: str | None
    signature: stamps.Signature


class Ticking(Struct, frozen=True):
    moved: dict[int, Box]
    unchanged: dict[int, Box]
    edits: list[Edit]
    stamped: bool = False


def tick(file: File, is_node: bool, order: Order) -> Ticking:
    """Refuses unless the whole order can be carried out."""
    section = unclosed_fence(file) or find_section(file, order.section, is_node)
    if isinstance(section, Obstacle):
        raise RefusedError(f"{file.path}:{section.line}: {section.message}")
    chosen = _chosen(file, section, order.numbers)
    moved = {number: box for number, box in chosen.items() if box.done != order.done}
    unchanged = {number: box for number, box in chosen.items() if number not in moved}
    for number, box in chosen.items() if order.done else ():
        if slot := placeholder_in(box.text):
            raise RefusedError(
                f"{file.path}:{box.line}: box {number} still holds the placeholder {slot};"
                " write the criterion first, or put real angle brackets in backticks"
            )
    edits = [
        Edit(Span(file.path, b.line, b.column + 1, b.line, b.column + 2), " x"[order.done])
        for b in moved.values()
    ]
    if not moved:
        return Ticking(moved, unchanged, edits)
    places = [section] if section.line else [whole(file), *sections(file, is_node)]
    text = stamps.written(order.signature, order.done, _by_section(moved, places))
    stamp = stamps.append(file, is_node, text)
    return Ticking(moved, unchanged, [*edits, stamp] if stamp else edits, bool(stamp))


def _chosen(file: File, section: Section, numbers: Sequence[int] | None) -> dict[int, Box]:
    boxes = dict(enumerate(section.among(scan(file).boxes), 1))
    place = f"the section `{section.name}` of {file.path}" if section.line else file.path
    if not boxes:
        raise RefusedError(f"{place} has no boxes")
    if absent := sorted(set(numbers or ()) - boxes.keys()):
        raise RefusedError(
            f"there is no box {', '.join(map(str, absent))}: {place} has"
            f" {plural(len(boxes), 'box', 'boxes')}, which `stilltrue box list` numbers from 1"
        )
    return boxes if numbers is None else {number: boxes[number] for number in sorted(numbers)}


def _by_section(moved: dict[int, Box], places: list[Section]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for number, box in moved.items():
        innermost = next(place for place in reversed(places) if place.holds(box.line))
        groups.setdefault(innermost.name, []).append(number)
    return groups

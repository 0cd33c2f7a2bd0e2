"""The named sections of a document, and what keeps one from being counted."""

import re
from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct

from stilltrue import File, nearest
from stilltrue.syntax.markdown import Block, blocks
from stilltrue_rules.boxes.scanner import Box, NearMiss

_TRAILING_TALLY = re.compile(r" [(\[](?:\d+ ?(?:/|of) ?\d+|\d+%)(?: done| complete)?[)\]]$")
Lined = TypeVar("Lined", Box, NearMiss)


class Section(Struct, frozen=True):
    name: str
    line: int
    """Its heading's line; 0 for the whole document."""
    end_line: int

    def holds(self, line: int) -> bool:
        return self.line < line <= self.end_line

    def among(self, items: Iterable[Lined]) -> list[Lined]:
        return [item for item in items if self.holds(item.line)]


class Obstacle(Struct, frozen=True):
    """Why the boxes cannot be counted."""

    line: int
    message: str


def whole(file: File) -> Section:
    return Section("body", 0, len(file.lines))


def sections(file: File, is_node: bool = False) -> list[Section]:
    """Each runs to the next heading of its level or higher. In a node only `## ` starts one."""
    headings = [block for block in blocks(file) if _starts_section(file, block, is_node)]
    ends = dict.fromkeys(range(1, 7), len(file.lines))
    found = []
    for heading in reversed(headings):
        name = " ".join(heading.text.split())
        name = name if is_node else _TRAILING_TALLY.sub("", name).strip("*_`:")
        found.append(Section(name, heading.line, ends[heading.level]))
        ends.update(dict.fromkeys(range(heading.level, 7), heading.line - 1))
    return found[::-1]


def _starts_section(file: File, block: Block, is_node: bool) -> bool:
    if block.kind != "heading" or block.item:
        return False
    line = file.lines[block.line - 1]
    return line.startswith("## ") if is_node else not line.lstrip().startswith(">")


def find_section(file: File, name: str | None, is_node: bool) -> Section | Obstacle:
    """The one section with this name, in any case. No name gives the whole document."""
    if name is None:
        return whole(file)
    every = sections(file, is_node)
    wanted = " ".join(name.lstrip("#").split()).casefold()
    found = [section for section in every if section.name.casefold() == wanted]
    if len(found) == 1:
        return found[0]
    if found:
        lines = ", ".join(str(section.line) for section in found)
        return Obstacle(found[1].line, f"the section `{name}` is repeated, at lines {lines}")
    names = {section.name.casefold(): section for section in every}
    listed = ", ".join(f"`{section.name}`" for section in names.values())
    message = f"there is no section `{'## ' * is_node}{name}`; "
    message += f"the sections are {listed}" if names else "the file has no sections"
    alike = next((n for n in names if wanted in n), None) or nearest(wanted, names)
    return Obstacle(names[alike].line if alike else 1, message)


def unclosed_fence(file: File) -> Obstacle | None:
    """Wherever it is: a lost closer flips every later fence, so only the last one shows it."""
    for block in blocks(file):
        if block.kind == "fence" and not block.closed:
            return Obstacle(block.line, "an unclosed fence may hide boxes and headings")
    return None

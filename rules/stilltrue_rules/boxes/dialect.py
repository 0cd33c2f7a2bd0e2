"""Where ADD's own count of a milestone's exit criteria differs from GFM's."""

import re

from msgspec import Struct

from stilltrue import Edit, File, Fix, Span
from stilltrue_rules.boxes.scanner import scan
from stilltrue_rules.boxes.sections import Section
from stilltrue_rules.nodes.node import Node

EXIT = "EXIT"
_ADD_BOX = re.compile(r"\s*- \[([ xX])\]")


class Disagreement(Struct, frozen=True):
    line: int
    only_add_counts: bool
    done: bool

    @property
    def message(self) -> str:
        if self.only_add_counts:
            return "ADD counts this line as an exit criterion, but Markdown shows no box here"
        return "ADD does not count this box, so the milestone can close while it is open"


def disagreements(node: Node, section: Section) -> list[Disagreement]:
    theirs = {}
    fenced = False
    for number, text in node.section(EXIT):
        if text.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and (match := _ADD_BOX.match(text)):
            theirs[number] = match[1] != " "
    ours = {box.line: box.done for box in section.among(scan(node.file).boxes)}
    either = theirs | ours
    return [Disagreement(n, n in theirs, either[n]) for n in sorted(theirs.keys() ^ ours.keys())]


def use_dash(file: File, line: int) -> Fix | None:
    """Only where the text stays in its column, since what is nested under it depends on that."""
    text = file.lines[line - 1]
    column = len(text) - len(text.lstrip()) + 1
    if not text.lstrip().startswith(("* [", "+ [")):
        return None
    edit = Edit(Span(file.path, line, column, line, column + 1), "-")
    return Fix("start the item with `-`", (edit,), safe=True)

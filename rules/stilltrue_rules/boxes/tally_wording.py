"""Telling a tally such as `3 of 4 done` from text that only has its shape."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

Place = Literal["heading", "item", "line"]
Certainty = Literal["plain", "set off", "loose"]

_PERCENT = r"(?P<percent>\d{1,3}(?:[.,]\d{1,2})?) ?%"
_FIGURES = re.compile(
    r"(?<![\w./,~≈<>≥≤+#$%])(?<!\d[-–:])(?<![~≈<>≥≤] )(?:"
    r"(?P<count>0|[1-9]\d{0,3})(?: ?/ ?| (?:out )?of )(?P<total>[1-9]\d{0,3})"
    rf"|{_PERCENT})(?![\w/%+]|[-–.,:]\d| ?/ ?\d)",
    re.ASCII,
)
_THINGS = r"(?:(?:sub-?)?tasks?|items?|steps|(?:check)?boxes|(?:exit )?criteria|to-?dos)"
_DONE = r"(?:done|completed?|finished|checked|ticked|met)"
_OPEN = r"(?:remaining|left|open|pending|to do|to go|unchecked|incomplete)"
_LABEL_END = r"[^\w%]*$"
_SAYS_DONE = re.compile(rf" *(?:{_THINGS} +)?(?:are +|is +)?{_DONE}\b")
_SAYS_OPEN = re.compile(rf" *(?:{_THINGS} +)?(?:are +|still +)?{_OPEN}\b")
_SAYS_THINGS = re.compile(rf" *{_THINGS} *(?:$|[^\w ])")
_LABEL_PROGRESS = re.compile(rf"\b(?<!in )(?:progress|completion){_LABEL_END}")
_LABEL_DONE = re.compile(rf"\b{_DONE}{_LABEL_END}")
_LABEL_OPEN = re.compile(rf"\b{_OPEN}(?: {_THINGS})?{_LABEL_END}")
_LABEL_THINGS = re.compile(rf"^\W*(?:{_THINGS}|checklist) *[^\w ]{_LABEL_END}")
_LINE_LABEL = re.compile(
    r"\W*(?:(?:overall|total|current|phase|sprint|milestone|project|\d+|progress|status|summary"
    rf"|completion|in|so far|checklist|{_THINGS}|{_DONE}|{_OPEN})\b\W*)*"
)
# What makes the figures a place in a series, a date, an estimate, a choice or an aim.
_OTHER_BEFORE = re.compile(
    r"\b(?:phase|step|part|stage|day|week|month|sprint|round|wave|chapter|section|page|level|tier"
    r"|layer|attempt|try|option|version|session|lesson|batch|pass|task|item|milestone|patch|pr"
    r"|iteration|due|by|on|to|from|until|since|about|around|roughly|nearly|almost|over|under"
    r"|least|most|than|(?:mon|tues|wednes|thurs|fri|satur|sun)day,?|mon|tue|wed|thu|fri"
    r"|pick|choose|select|any|needs?|requires?) +$"
    r"|\b(?:target|goal|deadline)[^\w%(\[]*$"
)
# These are also titles of lists, as in `Due (3/4 done)`, `High priority (3/4)` and `Rollout (3/4)`.
_MEASURE = re.compile(
    r"\b(?:date|due|deadline|updated|score|rating|severity|confidence|difficulty|weight|threshold"
    rf"|accuracy|rate|(?<!high.)(?<!medium.)(?<!low.)(?<!top.)priority){_LABEL_END}"
)
_MEASURE_IN_PERCENT = re.compile(rf"\b(?:coverage|rollout|traffic|target|goal){_LABEL_END}")
_OTHER_AFTER = re.compile(
    r' *(?:"|(?:cups?|tsp|tbsp|inch(?:es)?|hours?|days?|points?|pts|stars?|of (?:the )?grade'
    r"|coverage|traffic|weight|fail\w*|blocked|skipped|deferred)\b)"
)
_OPENS = re.compile(r"(?:^|[^\w ]) *$")
_CLOSES = re.compile(r" *(?:$|[^\w ])")
_BRACKETED_AT_END = re.compile(r"[(\[] *$"), re.compile(r" *[)\]]\W*$")


class Wording(Struct, frozen=True):
    """Figures in a line. Positions index the line."""

    figures: re.Match[str]
    echo: re.Match[str] | None
    """The same tally again in the other form, as in `3/4 (75%)`."""
    certainty: Certainty
    """Unless it is plain, only the boxes can show that this is a tally."""
    counts_open: bool
    label: str
    is_progress_line: bool

    def group(self, name: str) -> re.Match[str] | None:
        return next((match for match in (self.figures, self.echo) if match and match[name]), None)

    @property
    def total(self) -> int | None:
        return int(match["total"]) if (match := self.group("total")) else None

    @property
    def bounds(self) -> tuple[int, int]:
        return self.figures.start(), (self.echo or self.figures).end()


def wordings(line: str, place: Place, titles_a_list: bool) -> Iterator[Wording]:
    """The possible tallies of a line in which code, links and emphasis are blanked out."""
    pairs = list(_pairs(line))
    for figures, echo in pairs:
        before, after = line[: figures.start()].lower(), line[figures.end() :].lower()
        if _OTHER_BEFORE.search(before) or _OTHER_AFTER.match(after):
            continue
        is_progress_line = bool(_LINE_LABEL.fullmatch(before))
        if place == "line" and not is_progress_line and not titles_a_list:
            continue
        tail = line[echo.end() :].lower().lstrip(")] ") if echo else after
        says_done = bool(_SAYS_DONE.match(after) or _SAYS_DONE.match(tail))
        in_percent = figures["percent"] and _MEASURE_IN_PERCENT.search(before)
        if not says_done and (in_percent or _MEASURE.search(before)):
            continue
        counts_open = not says_done and bool(_SAYS_OPEN.match(after) or _LABEL_OPEN.search(before))
        opens, closes = _OPENS.search(before), _CLOSES.match(after)
        # A heading such as `Completed (7/10)` holds one share of a longer list.
        by_state = place != "heading" and (counts_open or _LABEL_DONE.search(before))
        by_things = figures["total"] and _LABEL_THINGS.search(before)
        labelled = by_state or by_things or _LABEL_PROGRESS.search(before)
        named = says_done or (labelled and (closes or _SAYS_THINGS.match(after)))
        label = before.strip(" ([:")
        certainty: Certainty = "loose"
        if named and len(pairs) == 1 and (opens or place != "line" or is_progress_line):
            certainty = "plain"
        elif _BRACKETED_AT_END[0].search(before) and _BRACKETED_AT_END[1].match(tail):
            certainty = "set off"
        if named or counts_open or closes or _SAYS_THINGS.match(after) or (opens and label):
            yield Wording(figures, echo, certainty, counts_open, label, is_progress_line)


def _pairs(line: str) -> Iterator[tuple[re.Match[str], re.Match[str] | None]]:
    found = list(_FIGURES.finditer(line))[::-1]
    while found:
        first = found.pop()
        between = line[first.end() : found[-1].start()].lower() if found else ""
        echoes = (
            found
            and bool(first["total"]) != bool(found[-1]["total"])
            and re.fullmatch(rf"(?:\W|{_THINGS}|{_DONE}|{_OPEN})*", between)
        )
        yield first, found.pop() if echoes else None

"""The first witness: whether the cited lines hold what the sentence names."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from stilltrue import File
from stilltrue.syntax.symbols import Symbol, symbols
from stilltrue_rules.citations.lines.citation import Range, Subject
from stilltrue_rules.citations.lines.follow import has_words

NEAR = 3  # Within this many lines, where a citation starts is a matter of taste.
COMMON = 12  # A name that stands on more lines than this says little by standing on one.
RARE = 3
SMALL_SCOPE = 80
LONGEST_BLOCK = 2000
Stance = Literal["exact", "supports", "silent", "refutes"]

_NAME = re.compile(
    r"(?:(?:async |export |pub |static )*(?:def|class|fn|func|function|const|type|struct|enum|interface) |@|\.)?"
    r"(?P<name>[^\W\d][\w$]*(?:(?:\.|::|#|->)[^\W\d][\w$]*)*)(?:<.*>)?(?P<call>\(.*\))?"
)
_SPELT_LIKE_CODE = re.compile(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|\W")
_PREAMBLE = re.compile(r"\s*(?:#|//|/\*|\*|--|@|\[|$)")


class Reading(Struct, frozen=True):
    stance: Stance
    """ "exact" if the range starts at the subject's definition."""
    subject: str = ""
    definition: Symbol | None = None
    found: tuple[int, ...] = ()
    """The lines that hold a subject which the range does not."""
    tight: bool = False
    rejected: tuple[str, ...] = ()
    declared: bool = False

    @property
    def agrees(self) -> bool:
        return self.stance in ("exact", "supports")

    @property
    def holds_subject(self) -> bool:
        """Whether the lines show the subject, and do not just lie somewhere in its definition."""
        return self.stance == "exact" or (self.agrees and not self.definition)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


class _Source:
    """A cited file, indexed as far as the questions need."""

    def __init__(self, file: File) -> None:
        self.file = file
        self._found: dict[str, tuple[int, ...]] = {}

    @cached_property
    def by_name(self) -> dict[str, list[Symbol]]:
        index: dict[str, list[Symbol]] = {}
        for symbol in symbols(self.file).symbols:
            index.setdefault(_folded(symbol.name), []).append(symbol)
        return index

    def lines_with(self, text: str) -> tuple[int, ...]:
        """Where the text stands, not as part of a longer word."""
        if text not in self._found:
            self._found[text] = tuple(dict.fromkeys(self._search(text)))
        return self._found[text]

    def _search(self, text: str) -> Iterator[int]:
        whole, at, line, counted = self.file.text, -1, 1, 0
        while text and (at := whole.find(text, at + 1)) >= 0:
            end = at + len(text)
            if not (_joins(whole[at - 1 : at], text[0]) or _joins(text[-1], whole[end : end + 1])):
                line += whole.count("\n", counted, at)
                counted = at
                yield line

    def definitions(self, name: str) -> list[Symbol]:
        """`conversation_start` can name `ConversationStart`, where nothing has its own spelling."""
        parts = re.split(r"\.|::|#|->", name)
        alike = self.by_name.get(_folded(parts[-1]), [])
        found = [s for s in alike if s.name == parts[-1]] or (
            alike if "_" in parts[-1].strip("_") else []
        )
        qualified = [s for s in found if f".{s.qualified}".endswith(f".{'.'.join(parts[-2:])}")]
        found = qualified or found
        return [s for s in found if s.kind not in ("prototype", "impl")] or found

    def scope_of(self, line: int) -> Symbol | None:
        around = [
            s
            for s in symbols(self.file).symbols
            if s.start <= line <= s.end and s.end > s.start and s.kind != "field"
        ]
        return around[-1] if around else None

    def openers(self, line: int) -> Iterator[int]:
        """The lines that open the blocks around a line, by indentation, in any language."""
        lines = self.file.lines
        depth = None
        for number in range(min(line, len(lines)), max(0, line - LONGEST_BLOCK), -1):
            text = lines[number - 1]
            indent = len(text) - len(text.lstrip())
            # A line of closing brackets ends a wrapped signature, which starts further up.
            if (depth is None or indent < depth) and text.lstrip()[:1] not in ")]":
                yield number
                if not (depth := indent):
                    return

    def preamble_start(self, symbol: Symbol) -> int:
        """The first line of the comments that introduce a definition."""
        line = symbol.start
        while (
            line > 1
            and self.file.lines[line - 2].strip()
            and _PREAMBLE.match(self.file.lines[line - 2])
        ):
            line -= 1
        return line


def _joins(left: str, right: str) -> bool:
    return all(letter.isalnum() or letter == "_" for letter in (left, right))


_source = lru_cache(maxsize=64)(_Source)


def read(subjects: Sequence[Subject], file: File, cited: Range, quick: bool = False) -> Reading:
    """With `quick`, a name in the range is taken as support without parsing the file."""
    source = _source(file)
    readings = []
    for tie in ("declared", "adjacent", "topic"):
        readings += [_read_one(s, source, cited, quick) for s in subjects if s.tie == tie]
        if agreeing := [reading for reading in readings if reading.agrees]:
            return min(agreeing, key=lambda reading: reading.stance != "exact")
        if any(reading.stance == "refutes" or reading.found for reading in readings):
            break
    refuting = next((reading for reading in readings if reading.stance == "refutes"), None)
    excused = any(reading.stance == "silent" and reading.found for reading in readings)
    if refuting and refuting.tight and not excused:
        return refuting
    for subject in subjects:
        if subject.tie == "loose" and _loosely_supports(subject.text, source, cited):
            return Reading("supports", subject.text)
    if refuting and not excused:
        return refuting
    loose = [s.text for s in subjects if s.tie == "loose"][:3]
    rejected = [why for reading in readings for why in reading.rejected]
    rejected += [
        f"`{text}` is not next to the citation, and is not in the cited lines" for text in loose
    ]
    return Reading("silent", rejected=tuple(rejected))


def _spellings(text: str) -> tuple[str, list[str]]:
    """The name in a subject, if it is one, and the strings that would show it in code."""
    match = _NAME.fullmatch(text)
    if not match:
        return "", [text, text.strip("\"'"), text.replace("'", '"'), text.replace('"', "'")]
    return match["name"], [re.split(r"\.|::|#|->", match["name"])[-1]]


def _names_file(text: str, file: File) -> bool:
    return f"/{text}." in f"/{file.path}"


def _loosely_supports(text: str, source: _Source, cited: Range) -> bool:
    for spelling in _spellings(text)[1]:
        lines = source.lines_with(spelling) if len(spelling) > 3 else ()
        if len(lines) <= COMMON and any(cited[0] <= line <= cited[1] for line in lines):
            return True
    return False


def _read_one(subject: Subject, source: _Source, cited: Range, quick: bool) -> Reading:
    start, end = cited
    text, tight = subject.text, subject.tie != "topic"
    declared = subject.tie == "declared"
    name, spellings = _spellings(text)
    lines = next(filter(None, map(source.lines_with, spellings)), ())
    inside = any(start <= line <= end for line in lines)
    if inside and quick and not declared:
        return Reading("supports", text, tight=tight)
    may_be_defined = bool(name) and (bool(lines) or (not quick and "_" in name))
    definitions = source.definitions(name) if may_be_defined else []
    # Front matter says where its name is defined, so a line nearby does not do.
    if declared and start == end and len(definitions) == 1:
        (symbol,) = definitions
        there = symbol.start <= start <= symbol.line
        return Reading(
            "exact" if there else "refutes", text, symbol, (symbol.line,), True, declared=True
        )
    for symbol in definitions:
        if stance := _against_definition(symbol, source, cited):
            return Reading(stance, text, symbol, (symbol.line,), tight)
    if inside or (not definitions and lines and set(lines) & set(source.openers(start))):
        return Reading("supports", text, tight=tight)
    if not definitions and _names_file(text, source.file):
        return Reading("silent", rejected=(f"`{text}` names the file, not a place in it",))
    if not lines and not definitions:
        return Reading("silent", rejected=(f"`{text}` does not occur in {source.file.path}",))
    if _is_close(lines, source, cited):
        return Reading(
            "silent",
            text,
            found=lines,
            rejected=(f"`{text}` is close to the cited lines, not in them",),
        )
    substantial = [
        s for s in definitions if s.end > s.start or _SPELT_LIKE_CODE.search(text) or text.isupper()
    ]
    distinctive = tight and len(text) > 3 and len(lines) <= COMMON and _SPELT_LIKE_CODE.search(text)
    if substantial or distinctive:
        return Reading(
            "refutes", text, definitions[0] if len(definitions) == 1 else None, lines, tight
        )
    return Reading("silent", rejected=(f"`{text}` is too common in {source.file.path} to place",))


def _against_definition(symbol: Symbol, source: _Source, cited: Range) -> Stance | None:
    """How a range stands to a definition; None if they do not touch."""
    start, end = cited
    first = source.preamble_start(symbol)
    if end < first or start > symbol.end:
        return None
    if symbol.start <= start <= symbol.line:
        return "exact"
    if (first <= start and end <= symbol.end) or (start < first and end >= symbol.end):
        return "supports"
    # It straddles one edge. That is how a range looks after the code has slid under it.
    lines = source.file.lines
    overhang = lines[start - 1 : first - 1] if start < first else lines[symbol.end : end]
    foreign = sum(map(has_words, overhang))
    misfit = min(
        abs(end - start - (symbol.end - top)) for top in (first, symbol.start, symbol.line)
    )
    other = source.scope_of(start if start < first else end)
    cuts_other = (
        other
        and not other.start <= symbol.start <= other.end
        and other.start < (start if start < first else end + 1) <= other.end
    )
    slid = not misfit or (misfit == 1 and (foreign or start > symbol.line))
    return "refutes" if slid or (foreign and cuts_other) else "supports"


def _is_close(lines: Sequence[int], source: _Source, cited: Range) -> bool:
    """Whether a use of the subject is just outside the range, or in the same small function."""
    start, end = cited
    defined = {symbol.line for symbol in symbols(source.file).symbols if symbol.end > symbol.start}
    uses = [line for line in lines if line not in defined]
    if any(start - NEAR <= line <= end + NEAR for line in uses):
        return True
    scope = source.scope_of(start)
    if not scope or scope.end - scope.start > SMALL_SCOPE:
        return False
    return any(scope.start <= line <= scope.end for line in uses)


def stray_name(subjects: Sequence[Subject], file: File) -> str:
    """For lines that hold no subject: a name which suggests that other lines were meant."""
    source = _source(file)
    for subject in subjects:
        lines = next(filter(None, map(source.lines_with, _spellings(subject.text)[1])), ())
        telling = 0 < len(lines) <= RARE and _SPELT_LIKE_CODE.search(subject.text)
        if subject.tie == "declared" or (telling and not _names_file(subject.text, file)):
            return subject.text
    return ""


def defines(file: File, subjects: Sequence[Subject]) -> bool:
    """Whether the file defines a name that is tied to the citation."""
    source = _source(file)
    names = (_spellings(s.text) for s in subjects if s.tie != "loose")
    return any(
        name and source.lines_with(last[0]) and source.definitions(name) for name, last in names
    )

"""The first witness: whether the cited lines hold what the sentence names."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import File, fact
from stilltrue.syntax.symbols import Symbol, symbols
from stilltrue_rules.citations.lines.citation import Range, Subject
from stilltrue_rules.citations.lines.follow import has_words
from stilltrue_rules.citations.lines.source import QUALIFIER, Source, is_compound, source_of

NEAR = 3  # Within this many lines, where a citation starts is a matter of taste.
COMMON = 12  # A name that stands on more lines than this says little by standing on one.
RARE = 3
SMALL_SCOPE = 80
Stance = Literal["exact", "supports", "silent", "refutes"]

_NAME = re.compile(
    r"(?:(?:async |export |pub |static )*"
    r"(?:def|class|fn|func|function|const|type|struct|enum|interface) |@|\.)?"
    r"(?P<name>[^\W\d][\w$]*(?:(?:\.|::|#|->)[^\W\d][\w$]*)*[?!]?)(?:<.*>)?(?P<call>\(.*\))?"
)
_GO_RECEIVER = re.compile(r"^\(\*?(\w+)\)(?=\.)")
_SPELT_LIKE_CODE = re.compile(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|\W")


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
    contested: bool = False
    """Another name next to the citation points somewhere else again."""

    @property
    def agrees(self) -> bool:
        return self.stance in ("exact", "supports")

    @property
    def holds_subject(self) -> bool:
        """Whether the lines show the subject, and do not just lie somewhere in its definition."""
        return self.stance == "exact" or (self.agrees and not self.definition)


def read(subjects: Sequence[Subject], file: File, cited: Range, quick: bool = False) -> Reading:
    """With `quick`, a name in the range is taken as support without parsing the file."""
    return _read(file, tuple(subjects), cited, quick)


@fact
def _read(file: File, subjects: tuple[Subject, ...], cited: Range, quick: bool) -> Reading:
    source = source_of(file)
    readings = []
    for tie in ("declared", "adjacent", "topic"):
        readings += [_read_one(s, source, cited, quick) for s in subjects if s.tie == tie]
        if agreeing := [reading for reading in readings if reading.agrees]:
            return min(agreeing, key=lambda reading: reading.stance != "exact")
        if any(reading.stance == "refutes" or reading.found for reading in readings):
            break
    refuters = [reading for reading in readings if reading.stance == "refutes"]
    refuting = replace(refuters[0], contested=len(refuters) > 1) if refuters else None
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
    match = _NAME.fullmatch(_GO_RECEIVER.sub(r"\1", text))
    if not match:
        return "", [text, text.strip("\"'"), text.replace("'", '"'), text.replace('"', "'")]
    return match["name"], [QUALIFIER.split(match["name"])[-1]]


def _names_file(text: str, file: File) -> bool:
    return f"/{text}." in f"/{file.path}"


def _loosely_supports(text: str, source: Source, cited: Range) -> bool:
    for spelling in _spellings(text)[1]:
        lines = source.lines_with(spelling) if len(spelling) > 3 else ()
        if len(lines) <= COMMON and any(cited[0] <= line <= cited[1] for line in lines):
            return True
    return False


def _read_one(subject: Subject, source: Source, cited: Range, quick: bool) -> Reading:
    start, end = cited
    text, tight, declared = subject.text, subject.tie != "topic", subject.tie == "declared"
    name, lines = _spellings(text)[0], _occurrences(text, source)
    inside = any(start <= line <= end for line in lines)
    if inside and quick and not declared:
        return Reading("supports", text, tight=tight)
    may_be_defined = bool(name) and (bool(lines) or (not quick and is_compound(name)))
    definitions = source.definitions(name) if may_be_defined else []
    if inside and name and (others := {symbol.line for symbol in source.namesakes(name)}):
        inside = any(start <= line <= end and line not in others for line in lines)
    # Front matter says where its name is defined, so a line nearby does not do.
    if declared and start == end and len(definitions) == 1:
        (symbol,) = definitions
        there = symbol.start <= start <= symbol.line
        return Reading(
            "exact" if there else "refutes", text, symbol, (symbol.line,), tight, declared=True
        )
    for symbol in definitions:
        if stance := _against_definition(symbol, source, cited):
            return Reading(stance, text, symbol, (symbol.line,), tight)
    if inside or (lines and not definitions and set(lines) & set(source.openers(start))):
        return Reading("supports", text, tight=tight)
    return _read_absent(subject, source, cited, definitions)


def _read_absent(
    subject: Subject, source: Source, cited: Range, definitions: list[Symbol]
) -> Reading:
    """The cited lines lack the subject. That refutes them only if it clearly stands elsewhere."""
    text, tight, path = subject.text, subject.tie != "topic", source.file.path
    lines = _occurrences(text, source)
    name = _spellings(text)[0]
    if not definitions and lines and name and source.namesakes(name):
        return Reading("silent", rejected=(f"{path} has the name of `{text}` under another owner",))
    if not definitions and _names_file(text, source.file):
        return Reading("silent", rejected=(f"`{text}` names the file, not a place in it",))
    if not lines and not definitions:
        return Reading("silent", rejected=(f"`{text}` does not occur in {path}",))
    if _is_close(lines, source, cited):
        why = f"`{text}` is close to the cited lines, not in them"
        return Reading("silent", text, found=lines, rejected=(why,))
    spelt_like_code = bool(_SPELT_LIKE_CODE.search(text))
    defined = any(s.end > s.start or spelt_like_code or text.isupper() for s in definitions)
    uses = source.in_code(_spellings(text)[1][0], lines)
    if defined or (tight and spelt_like_code and len(text) > 3 and uses and len(lines) <= COMMON):
        return Reading(
            "refutes", text, definitions[0] if len(definitions) == 1 else None, uses, tight
        )
    return Reading("silent", rejected=(f"`{text}` has no one place in {path}",))


def _occurrences(text: str, source: Source) -> tuple[int, ...]:
    return next(filter(None, map(source.lines_with, _spellings(text)[1])), ())


def _against_definition(symbol: Symbol, source: Source, cited: Range) -> Stance | None:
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


def _is_close(lines: Sequence[int], source: Source, cited: Range) -> bool:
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


def stray_name(subjects: Sequence[Subject], file: File, cited: Range) -> str:
    """For lines that hold no subject: a name which suggests that other lines were meant."""
    source = source_of(file)
    around = set(source.openers(cited[0]))
    if any(around.intersection(_occurrences(subject.text, source)) for subject in subjects):
        return ""
    for subject in subjects:
        lines = _occurrences(subject.text, source)
        telling = 0 < len(lines) <= RARE and _SPELT_LIKE_CODE.search(subject.text)
        if subject.tie == "declared" or (telling and not _names_file(subject.text, file)):
            return subject.text
    return ""


def straddles(file: File, cited: Range) -> bool:
    """Whether a range starts inside one definition and runs on into the next."""
    source = source_of(file)
    first, last = source.scope_of(cited[0]), source.scope_of(cited[1])
    return bool(
        first and last and first.line < cited[0] and first.end < last.start and cited[1] < last.end
    )


def owner(file: File, line: int) -> str:
    """The name of the innermost definition that holds a line."""
    scope = source_of(file).scope_of(line)
    return scope.name if scope else ""


def defines(file: File, subjects: Sequence[Subject]) -> bool:
    """Whether the file defines a name among the subjects."""
    source = source_of(file)
    names = (_spellings(s.text) for s in subjects)
    return any(
        name and source.lines_with(last[0]) and source.definitions(name) for name, last in names
    )

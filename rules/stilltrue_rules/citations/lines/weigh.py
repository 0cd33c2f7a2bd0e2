"""Weighing the two witnesses for one citation into a file that exists."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import File, Workspace
from stilltrue.syntax.symbols import symbols
from stilltrue_rules.citations.lines import sentence
from stilltrue_rules.citations.lines.citation import Citation, Range
from stilltrue_rules.citations.lines.follow import MOSTLY_KEPT, Followed, follow, has_words
from stilltrue_rules.citations.lines.moves import find_elsewhere
from stilltrue_rules.citations.lines.neighbours import Neighbours
from stilltrue_rules.citations.lines.sentence import Reading

Finding = Literal[
    "ok",
    "unknown",
    "moved",
    "misplaced",
    "gone",
    "replaced",
    "left",
    "outside",
    "blank",
    "slid",
    "renamed",
]
_ONLY_MENTIONS = re.compile(r"\s*(?:#\s|//|/?\*|(?:import|from|(?:pub )?use|using)\s|export \{)")
_CLOSERS = " \t)]};,"


class Judgement(Struct, frozen=True):
    finding: Finding
    reading: Reading
    basis: tuple[str, ...] = ()
    file: File | None = None
    lines: Range | None = None
    """With `file`, where the cited code is now."""
    doubt: str = ""
    """Why a repair to that place would be unsafe."""

    @property
    def stands(self) -> bool:
        """Whether nothing refutes the citation."""
        return self.finding in ("ok", "unknown")


def weigh_sentence(citation: Citation, file: File, quick: bool = False) -> Judgement:
    """What the file says when history is silent."""
    cited = (citation.start, citation.end)
    reading = sentence.read(citation.subjects, file, cited, quick)
    # One past the end is how many tools count a final newline.
    outside = (
        citation.start > len(file.lines)
        or citation.end > len(file.lines) + 1
        or citation.end < citation.start
    )
    if reading.stance == "refutes" or (outside and reading.definition):
        lines, doubt = _place_of_subject(reading, cited, file)
        return Judgement(
            "outside" if outside else "misplaced", reading, ("subject",), file, lines, doubt
        )
    if outside:
        return Judgement("outside", reading, ("length",))
    is_blank = not any(line.strip(_CLOSERS) for line in file.lines[cited[0] - 1 : cited[1]])
    if is_blank and reading.stance != "exact" and not citation.may_be_blank:
        lines, _ = _place_of_subject(reading, cited, file)
        return Judgement("blank", reading, ("text",), file, lines, "only the sentence places it")
    return (
        Judgement("ok", reading, ("subject",)) if reading.agrees else Judgement("unknown", reading)
    )


def _place_of_subject(reading: Reading, cited: Range, file: File) -> tuple[Range | None, str]:
    start, end = cited
    nearest = min(reading.found, key=lambda line: abs(line - start), default=None)
    if symbol := reading.definition:
        lines = (symbol.line, symbol.line if start == end else symbol.end)
        if not reading.tight:
            return lines, "the sentence does not tie the name closely to the citation"
        if reading.contested:
            return lines, "the sentence names more than one thing"
        if start != end and abs((end - start) - (symbol.end - symbol.line)) > 1:
            return lines, "the range may have meant a part of the definition"
        if start == end and nearest and not symbol.start - sentence.NEAR <= nearest <= symbol.end:
            return lines, f"it may have meant the use at line {nearest}"
        return lines, ""
    if nearest is None:
        return None, ""
    lines = (nearest, min(nearest + max(0, end - start), len(file.lines)))
    if len(reading.found) > 1:
        return lines, "the name fits more than one place"
    if reading.contested:
        return lines, "the sentence names more than one thing"
    if _ONLY_MENTIONS.match(file.lines[nearest - 1]):
        return lines, "the name stands only in a comment or an import"
    return lines, "" if start == end else "nothing shows where the range starts and ends"


def weigh(
    workspace: Workspace, citation: Citation, then: File, now: File | None, neighbours: Neighbours
) -> Judgement:
    """`then` is the cited file when the number was written."""
    judgement = _weigh_alone(workspace, citation, then, now)
    if judgement.finding not in ("ok", "moved") or not now or judgement.reading.holds_subject:
        return judgement
    if offset := neighbours.slide(citation):
        meant = (citation.start + offset, citation.end + offset)
        followed = follow(then, now, meant) if 1 <= meant[0] <= len(then.lines) else None
        if followed and followed.lines != citation.lines:
            doubt = "the distance is taken from the citations around it"
            return Judgement("slid", judgement.reading, ("neighbours",), now, followed.lines, doubt)
    if judgement.finding == "moved" and neighbours.were_wrong and not judgement.doubt:
        doubt = "other citations of this file from the same commit were wrong when written"
        return replace(judgement, doubt=doubt)
    return judgement


def _weigh_alone(
    workspace: Workspace, citation: Citation, then: File, now: File | None
) -> Judgement:
    cited = (citation.start, citation.end)
    today = weigh_sentence(citation, now) if now else Judgement("gone", Reading("silent"))
    if citation.start > len(then.lines) or citation.end < citation.start:
        return today
    followed = follow(then, now, cited) if now else None
    if now and followed and followed.lines == cited and followed.kept >= MOSTLY_KEPT:
        return _unmoved(citation, then, now, today)
    if (
        today.reading.stance == "exact"
        and today.finding == "ok"
        and _fits_definition(today.reading, cited, followed)
    ):
        return today
    origin = weigh_sentence(citation, then, quick=True)
    if origin.finding in ("misplaced", "blank") and today.finding != "unknown" and now:
        return _wrong_from_birth(today, followed)
    if now and (not followed or followed.kept < MOSTLY_KEPT):
        followed = _follow_definition(then, now, cited) or followed
    if (
        now
        and followed
        and followed.lines != cited
        and (followed.kept >= MOSTLY_KEPT or followed.certain)
    ):
        return _moved(citation, then, origin, now, followed)
    if elsewhere := find_elsewhere(workspace, then, now.path if now else then.path, cited):
        return _moved(citation, then, origin, *elsewhere)
    if today.lines and today.finding != "ok":
        doubt = "the cited text is gone, and only the sentence places it"
        return Judgement(
            "misplaced", today.reading, ("history", "subject"), now, today.lines, doubt
        )
    return Judgement("replaced" if followed else "gone", today.reading, ("history",))


def _unmoved(citation: Citation, then: File, now: File, today: Judgement) -> Judgement:
    if not today.stands:
        return today
    if citation.ties and not today.reading.definition and then.digest != now.digest:
        before = sentence.read(citation.subjects, then, citation.lines)
        old, new = (file.lines[citation.start - 1 : citation.end] for file in (then, now))
        undefined = before.stance == "exact" and not sentence.defines(now, citation.ties)
        unused = before.agrees and not today.reading.agrees and old != new
        if before.tight and (undefined or unused):
            return Judgement("left", before, ("history", "subject"))
    return Judgement("ok", today.reading, ("history", *today.basis))


def _fits_definition(reading: Reading, cited: Range, followed: Followed | None) -> bool:
    """Whether a citation that starts at its subject is right, whatever became of the old text."""
    assert reading.definition
    if cited[0] == cited[1] or cited[1] == reading.definition.end:
        # Unless the old text is still in the definition: then a statement of it was meant.
        return not (
            followed
            and cited[0] < followed.lines[0] <= reading.definition.end
            and followed.kept == 1
            and followed.lines[0] != reading.definition.line
        )
    return False


def _wrong_from_birth(today: Judgement, followed: Followed | None) -> Judgement:
    """History follows the wrong code, so only the sentence counts."""
    if (
        today.finding == "ok"
        or today.doubt
        or today.reading.declared
        or not today.lines
        or (followed and followed.lines == today.lines)
    ):
        return today
    doubt = "it was already wrong when written, so only the sentence places it"
    return Judgement(today.finding, today.reading, today.basis, today.file, today.lines, doubt)


def _follow_definition(then: File, now: File, cited: Range) -> Followed | None:
    """A citation of a definition follows its name through any rewrite."""
    start, end = cited
    for old in symbols(then).symbols:
        if old.start <= start <= old.line and end in (start, old.end):
            same = [s for s in symbols(now).symbols if s.qualified == old.qualified]
            if len(same) == 1:
                first = same[0].line if start == old.line else same[0].start
                return Followed((first, first if start == end else same[0].end), MOSTLY_KEPT, True)
    return None


def _moved(
    citation: Citation, then: File, origin: Judgement, file: File, followed: Followed
) -> Judgement:
    reading = sentence.read(citation.subjects, file, followed.lines)
    doubt = ""
    if reading.stance == "refutes":
        doubt = f"`{reading.subject}` is not there"
    elif origin.reading.agrees and origin.reading.tight and not reading.agrees:
        doubt = f"`{origin.reading.subject}` is no longer in those lines"
    elif not followed.certain and (reading.stance != "exact" or file.path != then.path):
        doubt = "the old text does not fit exactly one place"
    elif not reading.agrees:
        doubt = _doubt_of_history(citation, then, file, followed)
    basis = ("history", "subject") if reading.agrees else ("history",)
    return Judgement("moved", reading, basis, file, followed.lines, doubt)


def _doubt_of_history(citation: Citation, then: File, file: File, followed: Followed) -> str:
    """History follows whatever was cited, so look for signs that this was never what was meant."""
    if followed.kept < MOSTLY_KEPT:
        return "most of the text has changed"
    if not has_words(then.lines[citation.start - 1]):
        return "it started on a line without words, so it may never have been right"
    if citation.binding == "weak":
        return "its path is taken from a heading or an earlier row"
    if name := sentence.stray_name(citation.subjects, file, followed.lines):
        return f"the passage names `{name}`, which is not in those lines"
    if followed.kept < 1 and sentence.owner(then, citation.start) != sentence.owner(
        file, followed.lines[0]
    ):
        return "its text has changed, and it stands in another definition"
    if citation.start < citation.end and sentence.straddles(file, followed.lines):
        return "it cuts through two definitions, so it may never have been right"
    return ""

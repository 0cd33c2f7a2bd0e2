"""What the prose says a citation points at.

Only a name tied closely to a citation may refute it, since the others in a sentence are often
about code elsewhere.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from stilltrue import File
from stilltrue.syntax.markdown import Block
from stilltrue_rules.citations.lines.citation import Citation, Offsets, Subject, Tie
from stilltrue_rules.citations.lines.forms import Scan

LOOSE_REACH = 240
LOOSE_NAMES = 8
_IDENTIFIER = r"[A-Za-z_$][\w$]*+(?:(?:\.|::)[A-Za-z_$][\w$]*+)*+"
_CODE_LIKE = re.compile(
    rf"(?<![\w$./-])(?=[\w$.:]*?(?:_[^\W_]|[a-z\d][A-Z]|\(\)))(?:{_IDENTIFIER})(?:\(\))?(?![/-])"
)
_MARKED = re.compile(rf"\*\*({_IDENTIFIER}(?:\(\))?)\*\*|[\"“]([^\"“”`\n]{{6,120}})[\"”]")
_KIND = (
    r"function|func|method|class|helper|constant|const|field|property|type|struct|enum|interface"
    r"|trait|macro|handler|hook|component|array|table|map|dict|list|set|model|dataclass|protocol"
    r"|variable|attribute|test|call|definition|key|section|heading|decorator|closure|callback"
)
# What may stand between a name and the citation after it. "\0" is a path.
_LEADS_TO = re.compile(
    rf"""[*`\s]*(?:(?:{_KIND})\s+)?[,(\[\s—–→@]*(?:[:-]\s+)?
    (?:(?:is\s+)?(?:defined|declared|implemented|lives)\s+)?(?:(?:at|in|on|see)\s+)?[(\[`*\s]*
    (?:\0[`\s,(]*(?:(?:at|on)\s+)?`*)?(?:lines?\s+)?""",
    re.VERBOSE,
)
_FOLLOWS = re.compile(
    r"[`*\]]*(?:\s*[(:—–→]|\s+-\s|\s*(?:defines|declares|holds|is)\b)?[\s*]*(?:the\s+)?"
)
_CONTINUES = re.compile(r"[`*\s]*(?:[,/+&]|and\b|or\b)[\s*]*(?:and\s+)?")
_USED_BY = re.compile(r"\b(?:used|called|invoked|imported|needed|shared)\s+(?:by|from)[\s*]+\Z")
_USES_IT = re.compile(r"[\s*]+(?:uses|calls|invokes|imports|needs|reads)\s+(?:it|this|them)\b")
_ASIDE = re.compile(r"\b(?:for|before|after|than|[Uu]nlike|reach(?:es)?)[\s*]+\Z")
_FRONT_NAME = re.compile(r"""^(?:name|symbol)\s*[:=]\s*["']?([\w$.:]+)["']?\s*$""", re.MULTILINE)
_HEADING_NAME = re.compile(
    rf"[\d.\s]*(?:\w+:? )?`([^`]+)`(?: \w+)?|[\d.\s]*\**({_IDENTIFIER})(?:\\?[(<].*)?\**"
)


class Surroundings(Struct, frozen=True):
    file: File
    heading: Block | None
    row: list[Block]
    """The cells before the citation's own; for the first cell, the one after it."""


class _Name(Struct, frozen=True, order=True):
    at: Offsets
    text: str


def attach_subjects(citations: list[Citation], scan: Scan, around: Surroundings) -> None:
    text = around.file.text
    names = sorted(_names(scan))
    gaps = _Gaps(scan)
    leading = [gaps.name_before(citation, names) for citation in citations]
    topics = list(_topics(scan.block, around))
    listed = {
        at
        for first, second in pairwise(citations)
        if second.at[0] - first.at[1] in (1, 2) and second.path_at == first.path_at
        for at in (first.at, second.at)
    }
    for citation, before in zip(citations, leading, strict=True):
        start, end = citation.at
        inside = [name for name in names if start <= name.at[0] < end]
        after = next((name for name in names if name.at[0] >= end), None)
        if before or after in leading or not (after and gaps.leads_to(citation, after)):
            after = None
        tied = [*inside[:1], *filter(None, (before, after))]
        # After "`a` and `b`", a citation may mean either of them.
        if before and (index := names.index(before)):
            previous = names[index - 1]
            if _CONTINUES.fullmatch(text, previous.at[1], before.at[0]):
                tied.append(previous)
        # A name beside a list of ranges may belong to any of them.
        if citation.at in listed:
            tied = []
        nearby = sorted(names, key=lambda name: abs(name.at[0] - start))[:LOOSE_NAMES]
        subjects = [
            *citation.subjects,
            *(Subject(name.text, _tie(name, text)) for name in tied),
            *topics,
            *(
                Subject(name.text, "loose")
                for name in nearby
                if abs(name.at[0] - start) < LOOSE_REACH
            ),
        ]
        firsts = {subject.text: subject for subject in reversed(subjects)}
        citation.subjects = tuple(reversed(firsts.values()))


def _tie(name: _Name, text: str) -> Tie:
    """The words around a name can show that the citation is about something else."""
    before = text[max(0, name.at[0] - 30) : name.at[0]]
    if _USED_BY.search(before) or _USES_IT.match(text, name.at[1]):
        return "loose"
    return "topic" if _ASIDE.search(before) else "adjacent"


def _names(scan: Scan) -> Iterator[_Name]:
    """Code spans, bold names, quotations and words spelt like code, but no path or number."""
    block = scan.block
    letters = list(block.text)

    def take(start: int, end: int) -> None:
        letters[start - block.start : end - block.start] = " " * (end - start)

    places = [m.at for m in scan.mentions] + [n.start for c in scan.citations for n in c.numbers]
    for span in scan.spans:
        if span.kind == "code" and not any(span.start <= start < span.end for start, _ in places):
            if not any(
                c.label_at and span.start <= c.label_at[0] < span.end for c in scan.citations
            ):
                yield _Name((span.start, span.end), " ".join(span.text.split()).replace("\\|", "|"))
            take(span.start, span.end)
    for at in (*places, *(c.label_at for c in scan.citations if c.label_at)):
        take(*at)
    for pattern in (_MARKED, _CODE_LIKE) if block.is_prose else ():
        for match in pattern.finditer("".join(letters)):
            at = (block.start + match.start(), block.start + match.end())
            yield _Name(at, match[match.lastindex or 0])
            take(*at)


class _Gaps:
    """The text between things in a block, with each path as one character."""

    def __init__(self, scan: Scan) -> None:
        self._block = scan.block
        self._paths = [mention.at for mention in scan.mentions]

    def between(self, start: int, end: int) -> str:
        base = self._block.start
        gap = self._block.text[start - base : end - base]
        for a, b in reversed(self._paths):
            if start <= a and b <= end:
                gap = f"{gap[: a - start]}\0{gap[b - start :]}"
        return " ".join(f"<{gap}>".split())[1:-1]

    def name_before(self, citation: Citation, names: list[_Name]) -> _Name | None:
        start = citation.at[0]
        name = next((name for name in reversed(names) if name.at[1] <= start), None)
        if name and start - name.at[1] < LOOSE_REACH:
            gap = self.between(name.at[1], start)
            # After a bare comma the name more likely ends the item before.
            if (
                len(gap) < 60
                and _LEADS_TO.fullmatch(gap)
                and (
                    citation.worded
                    or "`" in gap[:1]
                    or gap.strip("`* ") != ","
                    or self._opens(name)
                )
            ):
                return name
        return None

    def leads_to(self, citation: Citation, name: _Name) -> bool:
        """After a comma, only if the two are alone in a pair of brackets."""
        gap = self.between(citation.at[1], name.at[0])
        text, base = self._block.text, self._block.start
        return bool(_FOLLOWS.fullmatch(gap)) or (
            gap == "`, "
            and text.endswith("(`", 0, citation.at[0] - base)
            and text.startswith(")", name.at[1] - base)
        )

    def _opens(self, name: _Name) -> bool:
        """Whether the name is the first thing in a pair of brackets."""
        return self._block.text[: name.at[0] - self._block.start].endswith("(")


def _topics(block: Block, around: Surroundings) -> Iterator[Subject]:
    """The name that the front matter, the table's row or the section is about."""
    if block.kind == "front_matter":
        if len(names := _FRONT_NAME.findall(block.text)) == 1:
            yield Subject(names[0], "declared")
        return
    # Only a block with little else to say is about its heading.
    terse = len(re.sub(r"`[^`]*`|\]\([^)]*\)", "", block.text.partition("\n")[0]).split()) <= 4
    for cell in dict.fromkeys((*around.row[:1], *around.row[-1:])):
        if key := _HEADING_NAME.fullmatch(cell.text):
            yield Subject(key[1] or key[2], "topic" if terse else "loose")
    if around.heading and (title := _HEADING_NAME.fullmatch(around.heading.text)):
        is_topic = (terse or block.text.startswith("`")) and not block.table
        yield Subject(title[1] or title[2], "topic" if is_topic else "loose")

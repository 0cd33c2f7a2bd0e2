"""Signs that a document shows a command line without claiming that it works today."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from stilltrue import File, Span
from stilltrue.syntax.markdown import Block
from stilltrue_rules.verbs.usage.invocations import Invocation

_OTHER_TIMES = re.compile(
    r"(?<![a-z])(?:(?<!a )migration(?=[-_ ](?:guide|notes|path|from|to|v?\d)|\W*$|[./])|migrating"
    r"|upgrading|upgrade[-_ ]guide|deprecations|breaking|removed"
    r"|roadmap|backlog|future|planned|plans?|proposals?|proposed|rfcs?|ideas|todo|wishlist"
    r"|change ?log|what'?s[-_ ]new|out of scope|non-goals)(?![a-z])"
    r"|(?<![a-z])(?:(?:specs|designs?|prds?|research|strategy)(?=/)|(?<=[-_])(?:design|prd)(?=\.))",
    re.IGNORECASE,
)
_THEN_OR_LATER = (
    r"no longer|not yet|(?<!be )(?<!is )(?<!are )(?<!was )used to|formerly|previously|renamed"
    r"|consider (?:add|renam)ing|whether to|superseded|"
    r"obsolete|planned|proposed|hypothetical|(?:a|in the) future|coming soon|typo"
    r"|misspel\w+|(?:old|former|removed) (?:command|flag|option|name|syntax|form)s?"
)
# Before a code block, the rest would mostly describe what the command does to something else.
_DISOWNED_BLOCK = re.compile(rf"\b(?:{_THEN_OR_LATER})\b", re.IGNORECASE)
_DISOWNED = re.compile(
    rf"\b(?:{_THEN_OR_LATER}|removed in|(?:was|were|been|and) (?:removed|dropped|replaced)"
    r"|(?:is|are) (?:now )?gone|rejected|there(?: is|'s| are) no(?=\W+`)|no such"
    r"|(?:does not|doesn't|do not|don't) exist|not (?:a valid|a command|supported|implemented))\b",
    re.IGNORECASE,
)
# "Drops obsolete files" and "lists items that were removed" say what a command does.
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:obsolete|planned|proposed|rejected|renamed|superseded)"
    r" (?!(?:sub-?)?commands|flags|options|verbs|names|features|aliases|as\b)[a-z]+s\b"
    r"|\bpreviously[- ](?!called|named|used|spelled|provided|supported)[a-z]+ed [a-z]"
    r"|(?<=[a-z] )that (?:(?:is|are|was|were|has|have|been|do|does) )*"
    r"(?:no longer|not yet|not exist|removed|dropped|replaced|renamed|rejected|obsolete|gone)\b"
)
_JUST_BEFORE = re.compile(
    r"\b(?:not|no|never|instead of|rather than|replaces|old|was)\W{1,4}(?:[^`]*` n?or `)?$",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"(?:^|#)\W*(?:before|old|wrong|bad|incorrect|invalid|fails|error|don't|removed)\b"
    r"(?! \w+ \w+ \w+)|[❌✗]",
    re.IGNORECASE | re.MULTILINE,
)
_REFUSAL = re.compile(
    r"no such (?:command|option)|unrecognized arguments|invalid choice|unknown (?:command|option)",
    re.IGNORECASE,
)
_TEST_INPUT = re.compile(r"(?<!\bdocs/)(?<!\bdoc/)(?<![^/])tests?/(?!.*readme)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`*])|;\s|\n[ \t]*[-*] ")
LEAD = 80
REACH = 400
OUTPUT_LINES = 6


class Excuses:
    def __init__(self, file: File, document: Sequence[Block]) -> None:
        self._file = file
        self._document = document
        self._starts = [block.start for block in document]
        self._sections = list(_section_excuses(document))

    def at(self, example: Invocation) -> str:
        """Why a fault here should not fail the run, or ""."""
        file, span = self._file, example.span
        if word := _foreign(_OTHER_TIMES.findall(file.path), example):
            return f"the document's path says “{word}”"
        if _TEST_INPUT.search(file.path):
            return "the document is the input of a test"
        start = file.offset(span.line, span.column)
        index = bisect_right(self._starts, start) - 1
        block = self._document[index]
        if word := _foreign(self._sections[index], example):
            return f"it stands under a heading that says “{word}”"
        if block.is_prose:
            found = _disowning(_DISOWNED, _sentence(file, block, start, span.line))
            found = found or _JUST_BEFORE.search(file.text[max(block.start, start - LEAD) : start])
        else:
            earlier = self._document[max(0, index - 2) : index]
            found = _in_code(file, block, span) or _in_lead(earlier)
        return f"the text around it says “{found[0].strip('#`* ')}”" if found else ""


def _section_excuses(document: Sequence[Block]) -> Iterator[list[str]]:
    """For each block, the words by which the headings above it speak of another time."""
    above: list[tuple[int, str]] = []
    for block in document:
        if block.kind == "heading":
            # A heading that is a command, such as `app plan`, speaks of nothing else.
            found = _OTHER_TIMES.findall(re.sub(r"`+[^`]*`+", "", block.text))
            above = [(level, word) for level, word in above if level < block.level]
            above += [(block.level, word) for word in found]
        yield [word for _, word in above]


def _foreign(words: list[str], example: Invocation) -> str:
    """The first word that is not the example's own: a program may be `todo`, and a verb `plan`."""
    own = re.findall(r"[a-z]+", f"{example.program} {example.arguments[0].text}".lower())
    return next((word for word in words if word.lower() not in own), "")


def _disowning(signs: re.Pattern[str], text: str) -> re.Match[str] | None:
    return signs.search(_OF_SOMETHING_ELSE.sub("", text))


def _sentence(file: File, block: Block, start: int, line: int) -> str:
    """For a cell, its row and the table's header."""
    if block.kind == "cell":
        return f"{file.lines[block.table - 1][:REACH]} {file.lines[line - 1][:REACH]}"
    at = start - block.start
    before = _SENTENCE_END.split(block.text[max(0, at - REACH) : at + 1])[-1]
    after = _SENTENCE_END.split(block.text[at + 1 : at + REACH])[0]
    return " ".join((before + after).split())


def _in_code(file: File, block: Block, span: Span) -> re.Match[str] | None:
    """A comment on it or just above it, or the program's complaint below it."""
    near = file.lines[max(block.line, span.line - 1) - 1 : span.end_line]
    remarks = "\n".join(line[line.find("#") :] for line in near if "#" in line)
    below = file.lines[span.end_line : min(block.end_line, span.end_line + OUTPUT_LINES)]
    output = re.split(r"(?m)^\s*\$ ", "\n".join(below))[0]
    return _disowning(_DISOWNED, remarks) or _LABEL.search(remarks) or _REFUSAL.search(output)


def _in_lead(earlier: Sequence[Block]) -> re.Match[str] | None:
    """The sentence that introduces a code block."""
    lead = next((b for b in reversed(earlier) if not b.text.startswith(".. ")), None)
    if lead is None or not lead.is_prose or lead.kind == "cell":
        return None
    sentence = " ".join(_SENTENCE_END.split(lead.text[-REACH:])[-1].split())
    return _disowning(_DISOWNED_BLOCK, sentence) or _LABEL.match(sentence)

"""Whether the words around a reference speak of this repository as it is today."""

import re

from stilltrue import File, is_markdown
from stilltrue.syntax.prose import prose
from stilltrue_rules.citations.paths import is_invented
from stilltrue_rules.citations.references.mentions import Mention

REACH = 160  # Characters.
QUOTED_LINES = 3
_BREAK = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?]\s|\n[\s#*/>]*\n|\n\s*(?:[-*+|]|\d+\.) ")
_NEW_PASSAGE = re.compile(r"\n[\s#*/>]*\n|\n\s*(?:[-+|]|\d+\.) ")
_CODE = re.compile(r"`[^`\s]+`")
_PAST = re.compile(
    r"\b(remov(?:ed|al)|delet(?:ed|ion)|renamed?|replace[sd]|former(?:ly)?|previous(?:ly)?"
    r"|no longer|used to (?:be|live)|supersede[sd]|retired|dropped|historical(?:ly)?|landed|shipped"
    r"|(?:is|are) gone|originally"
    r"|(?:extracted|moved|ported|split|lifted|migrated)(?: \w+)? (?:from|out))\b",
    re.IGNORECASE,
)
# These count only in a sentence that does not send the reader anywhere.
_MAYBE_PAST = re.compile(r"\b(legacy|old|prior|deprecat\w+|obsolete|was|were)\b", re.IGNORECASE)
_POINTS = re.compile(r"\b(?:see|lives?|(?:is|are)(?: \w+ed)? (?:in|at|by)|call|run|edit)\b", re.I)
_INTRODUCES_THE_OLD = re.compile(
    r"\b((?:renamed|moved|extracted|ported|split|lifted|forked)\W*(?: \w+)? (?:from|out of)"
    r"|formerly|port of|non-?existent"
    r"|previously|used to be(?: called| named)?|the former|instead of|is no|née)"
    r"[\s*#/`]*\Z",
    re.IGNORECASE,
)
_GONE = re.compile(r"\b(?:removed|deleted|retired)\b", re.IGNORECASE)
_PINNED = re.compile(r"[\w)]@[0-9a-f]{7,64}\b")
_IN_A_LIST = re.compile(r"$|[-*+] |\d+\. |\s")
_CHANGE = re.compile(r"\b(?:renamed?|moved?|no longer|formerly|used to|instead of)\b", re.I)
_EXAMPLE = re.compile(
    r"\b(?:e\.g|for (?:example|instance)|example:|such as|suppose|imagine|the form|syntax|would)\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"path/to/|(?:^|/)(?:my|your|some)[_-]?\w*\.|(?:^|/)(?:test_)?(?:file|filename|path|xxx)\.",
    re.IGNORECASE,
)
_DOCUMENT = r"(?:[/_.-].*)?\.(?:mdx?|markdown|rst|txt)$"
_RECORD = re.compile(
    rf"(?:^|/)_?(?:blog|posts|announce(?:ments)?|post-?mortems?|transcripts?)/.*{_DOCUMENT}", re.I
)
_CHANGELOG = re.compile(r"^(?:All notable changes|The format is based on \W?Keep a Ch)", re.M)
_AMONG_EXAMPLES = re.compile(rf"(?:^|/)examples?/.*{_DOCUMENT}")
_MIGRATION = re.compile(
    rf"(?:^|[/_.-])(?:migrat(?:e|ion|ing)|upgrad(?:e|ing)|deprecations?|whats-?new|release-?notes\d*){_DOCUMENT}",
    re.I,
)
_TEST_INPUT = re.compile(r"(?:^|/)(?:_*tests?_*|testing|testsuite|e2e)/.+/(?!README\.)[^/]+$")


def sentence_of(file: File, mention: Mention) -> str:
    """The words around the mention, without the names in backticks."""
    return " ".join(_CODE.sub("", _around(file, mention)).replace("#", " ").split())


def _around(file: File, mention: Mention) -> str:
    before = _BREAK.split(file.text[max(0, mention.start - REACH) : mention.start])[-1]
    after = _BREAK.split(file.text[mention.end : mention.end + REACH])[0]
    return f"{before}_{after}"


def is_beside_a_pin(file: File, mention: Mention) -> bool:
    """Whether its sentence cites an old commit, in which today's name would be wrong."""
    return bool(_PINNED.search(_around(file, mention)))


def tells_of_the_past(file: File, mention: Mention, renamed: bool) -> str:
    """Why the mention may be meant to name something that is gone, or "".

    What was merely renamed is still what the sentence speaks of, whatever it says about it.
    """
    if is_a_record(file) or (not renamed and _MIGRATION.search(file.path)):
        return "a document of this kind tells of earlier versions"
    lead = _INTRODUCES_THE_OLD.search(file.text[max(0, mention.start - 40) : mention.start])
    sentence = "" if renamed else sentence_of(file, mention)
    cue = (
        lead
        or _PAST.search(sentence)
        or (not _POINTS.search(sentence) and _MAYBE_PAST.search(sentence))
    )
    if cue:
        return f"the sentence may tell of the past: it says “{cue[1]}”"
    return "" if renamed else says_it_is_gone(file, mention)


def says_it_is_gone(file: File, mention: Mention) -> str:
    """A doubt if the sentence, or the line that introduces its list, tells of a removal."""
    before = file.text[max(0, mention.start - 10 * REACH) : mention.start]
    introduction, colon, items = before.rpartition(":\n")
    in_list = colon and all(_IN_A_LIST.match(line) for line in items.split("\n"))
    above = introduction.rpartition("\n")[2] if in_list else ""
    cue = _GONE.search(f"{above} {sentence_of(file, mention)}")
    return f"the passage may record the removal: it says “{cue[0]}”" if cue else ""


def names_too(file: File, mention: Mention, successor: str) -> str:
    """A doubt if the passage has the new name as well, and so sets the two apart on purpose."""
    text = file.text
    before = _NEW_PASSAGE.split(text[max(0, mention.start - 3 * REACH) : mention.start])[-1]
    after = _NEW_PASSAGE.split(text[mention.end : mention.end + 3 * REACH])[0]
    passage, whole = f"{before} {after}", rf"(?<![\w/.-]){re.escape(successor)}(?![\w-]|[./]\w)"
    new = successor in passage and re.search(whole, passage)
    return f"the passage also names `{successor}`" if new else ""


def can_be_rewritten(file: File, mention: Mention) -> bool:
    """Not in quoted output, in a heading that links may lead to, or in talk of the change."""
    line = file.lines[file.line_at(mention.start) - 1]
    quoted = line.lstrip().startswith(">") and file.text[mention.start - 1] != "`"
    heading = line.startswith("#") and is_markdown(file.path)
    return not quoted and not heading and not _CHANGE.search(sentence_of(file, mention))


def is_a_record(file: File) -> bool:
    """A post, a changelog under another name, or a session that is shown as an example."""
    is_example = _AMONG_EXAMPLES.search(file.path) and file.text.count("\n> ") >= QUOTED_LINES
    is_changelog = _CHANGELOG.search(file.text, 0, 3 * REACH)
    return bool(is_example or is_changelog or _RECORD.search(file.path))


def reads_as_example(file: File, mention: Mention) -> bool:
    return is_invented(mention.text) or bool(_EXAMPLE.search(sentence_of(file, mention)))


def is_shown_in_a_sample(file: File, path: str) -> bool:
    """Whether a sample of the document names the file, as a tutorial names those that it makes."""
    return any(path.rpartition("/")[2] in sample for sample in _samples(file))


def is_defined_in_a_sample(file: File, name: str) -> bool:
    definition = re.compile(rf"\b(?:def|class|function|fn|func|const|let|var|type|struct) {name}\b")
    return any(map(definition.search, _samples(file)))


def _samples(file: File) -> list[str]:
    return [block.text for block in prose(file) if block.kind in ("fence", "code")]


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path))


def is_test_input(document: str) -> bool:
    return bool(_TEST_INPUT.search(document))

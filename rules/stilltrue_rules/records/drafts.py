"""Deciding whether a record that an agent drafted may go into a commit."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import category, normalize

from msgspec import Struct

from stilltrue import Workspace
from stilltrue.syntax.trailers import Trailer
from stilltrue_rules.records.declarations import Block, Declaration
from stilltrue_rules.records.evidence import is_local, resolve
from stilltrue_rules.records.lifecycle import records
from stilltrue_rules.records.quoting import quoted
from stilltrue_rules.records.validation import dangling_in_drafts
from stilltrue_rules.records.vocabulary import DECISIONS, is_conventional, values, violations

SHORTEST_QUOTE = 8
_SUBSTANCE = (*DECISIONS, "Supersedes")
_REJECTION = re.compile(
    r"(?i)\b(?:(?<!why )not|no|never|cannot|nor|instead|rather|against|without|too \w+|worse"
    r"|slower|overkill|unsuitable|unacceptable|impossible|infeasible|incompatible|off the table"
    r"|out of the question|(?:is|are)[ ]out|rul(?:e[sd]?|ing)\b.{0,60}\bout|turn\w*\b.{0,60}\bdown"
    r"|(?:cho[os]+e|pick|prefer|decided on|went with)\w*\b.{0,60}\bover|in favou?r of"
    r"|(?:reject|refus|avoid|abandon|drop|discard|dismiss|declin|veto|forb[ia]d|prohibit|revert"
    r"|scrap|skip|ditch|fail|break|broke|violat)\w*|banned"
    r"|nicht|kein\w*|statt|verworfen|pas|plutôt|rejet\w*|descart\w*|rechaz\w*|não|non|не|нет"
    r"|вместо|отказ\w*)\b|n['’]t\b"
    r"|不|没|放弃|拒绝|排除|ない|ません|却下|見送|代わり|않|안 |못|대신|기각|거부|제외"
)


class Entry(Struct, frozen=True):
    """One trailer of a draft."""

    key: str
    value: str
    quote: str = ""
    """The words of the transcript or the diff that it rests on."""


def completed(entries: Sequence[Entry], new_id: str) -> Block:
    """The record as it would be committed: each value on one line, with id and provenance."""
    given = [Trailer(e.key, " ".join(e.value.split()), n) for n, e in enumerate(entries, 1)]
    defaults = (Trailer("Record-Id", new_id), Trailer("Provenance", "drafted"))
    return (*given, *(trailer for trailer in defaults if not values(given, trailer.key)))


def faults_of_form(record: Block) -> Iterator[str]:
    yield from (fault.problem for fault in violations(record))
    for trailer in record:
        if is_conventional(trailer):
            yield f"{quoted(trailer.key)} is no part of a record; put it in the commit message"
        if any(category(character) in ("Cc", "Cs") for character in trailer.value):
            yield f"{trailer.key}: the value holds a control character"
    if values(record, "Verified"):
        yield "Verified: a draft cannot vouch for a check, so only a person may write this key"
    if values(record, "Provenance") != ["drafted"]:
        yield "Provenance: a captured record is `drafted`; leave the key out"
    if not any(trailer.key in _SUBSTANCE for trailer in record):
        yield f"it decides nothing: a record needs one of {', '.join(_SUBSTANCE)}"


def faults_of_quotes(entries: Sequence[Entry], transcript: str, diff: str) -> Iterator[str]:
    # A quote of several lines comes without the diff's markers.
    sources = [_flat(text) for text in (transcript, diff, re.sub(r"(?m)^[-+]", "", diff))]
    needing = DECISIONS if any(entry.key in DECISIONS for entry in entries) else _SUBSTANCE
    for entry in entries:
        quote = _flat(entry.quote)
        if not quote and entry.key not in needing:
            continue
        if len(quote.encode("utf-8", "replace")) < SHORTEST_QUOTE:
            yield f"{entry.key}: it needs a quote of at least {SHORTEST_QUOTE} characters"
        elif not any(quote in source for source in sources):
            yield f"{entry.key}: {quoted(quote)} is in neither the transcript nor the staged diff"
        elif entry.key == "Ruled-out" and not _REJECTION.search(quote):
            yield f"Ruled-out: {quoted(quote)} rejects nothing; quote the words that turn it down"


def faults_in_history(workspace: Workspace, record: Block) -> Iterator[str]:
    draft, said = Declaration(record), _substance(record)
    for earlier in records(workspace):
        name = f"{earlier.name} of commit {earlier.declarations[-1].commit[:10]}"
        if earlier.id == draft.id:
            yield f"Record-Id: the id is used by {name}; leave the key out to get a new one"
        elif said and earlier.lifecycle == "active" and said <= _substance(earlier.trailers):
            yield f"it says nothing that the active {name} does not"
    yield from (fault.problem for fault in dangling_in_drafts(workspace, [draft]))
    for trailer in filter(is_local, record):
        verdict, finding = resolve(workspace, trailer.value)
        if verdict != "ok":
            yield f"{trailer}: {finding}"


def _substance(record: Block) -> set[tuple[str, str]]:
    return {(t.key, _flat(t.value).casefold()) for t in record if t.key in _SUBSTANCE}


def _flat(text: str) -> str:
    return " ".join(normalize("NFC", text).split())

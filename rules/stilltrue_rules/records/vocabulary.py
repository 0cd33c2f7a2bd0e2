"""The keys of a record and the grammar of their values (CommitLore 2.0)."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from stilltrue import nearest
from stilltrue.syntax.trailers import Trailer
from stilltrue_rules.records.quoting import quoted

Kind = Literal["unknown-key", "enum", "format", "cardinality", "dangling-ref", "duplicate-id"]


class Violation(Struct, frozen=True):
    key: str
    value: str
    rule: Kind
    got: str
    want: str
    line: int
    commit: str | None = None
    in_note: bool = False

    @property
    def problem(self) -> str:
        hint = ""
        if self.rule == "unknown-key" and (meant := nearest(self.key.capitalize(), KEYS, 0.75)):
            hint = f" (did you mean `{meant}`?)"
        elif self.rule in ("unknown-key", "cardinality") and self.value:
            hint = f" (its value is {quoted(self.value)})"
        return f"{self.rule}: {self.key}: got {quoted(self.got)}, want {self.want}{hint}"

    def __str__(self) -> str:
        return f"{'note' if self.in_note else 'message'} line {self.line}: {self.problem}"


def violation(trailer: Trailer, rule: Kind, want: str, got: str | None = None) -> Violation:
    found = trailer.value if got is None else got
    return Violation(trailer.key, trailer.value, rule, found, want, trailer.line)


class _Grammar(Struct, frozen=True):
    pattern: str = r".*\S.*"
    want: str = "some text"
    repeats: bool = True
    rule: Kind = "format"


def _one_of(words: str) -> _Grammar:
    return _Grammar(words, words, repeats=False, rule="enum")


_ID = ("r-[a-z0-9]{6,}", "r-[a-z0-9]{6,}")
_NUMBER = "(0|[1-9][0-9]*)"
# In the order in which they are written.
KEYS = {
    "Limit": _Grammar(),
    "Ruled-out": _Grammar(r"[^|]+\|.+", "alternative | reason"),
    "Warn": _Grammar(),
    "Blast": _one_of("local|module|system"),
    "Undo": _one_of("easy|costly|permanent"),
    "Certainty": _one_of("firm|tentative|guess"),
    "Verified": _Grammar(),
    "Unverified": _Grammar(),
    "Record-Id": _Grammar(*_ID, repeats=False),
    "Follows": _Grammar(*_ID),
    "Supersedes": _Grammar(*_ID),
    "Expires": _Grammar(want="YYYY-MM-DD or a free-text condition", repeats=False),
    "Evidence": _Grammar(r"[^\s#]+(#\S+)?", "path, path#anchor, or a URL"),
    "Provenance": _Grammar(
        "authored|drafted|reconstructed|unknown|inherited [0-9a-fA-F]{4,64}",
        "authored | drafted | inherited <sha> | reconstructed | unknown",
        repeats=False,
    ),
    "CommitLore-Version": _Grammar(
        rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?",
        "a semantic version such as 2.0.0",
        repeats=False,
    ),
}
DECISIONS = ("Warn", "Limit", "Ruled-out")
"""What a later editor is told, most urgent first."""
REFERENCES = ("Follows", "Supersedes")
_EXTENSION = "X-[A-Za-z0-9][A-Za-z0-9-]*"
KEY_PATTERN = f"({'|'.join(KEYS)}|{_EXTENSION})"

_CONVENTIONAL = (
    r"(?i).+-(by|to|on|with)|cc|change-id|fixes|closes|resolves|refs?|references|see-also|link|bug"
    r"|issue|pr-url|message-id|breaking-change|git-svn-id"
)
# Digits and separators alone are meant as a date. As a condition they would never expire.
_DATE_LIKE = (
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}([T ]\d\d:[\d:.Z+-]+)?|\d{1,2}\.\d{1,2}\.\d{4}"
    r"|\d+([-/]\d+)+|\d{8}"
)


def is_ours(key: str) -> bool:
    return key in KEYS or bool(re.fullmatch(_EXTENSION, key))


def is_conventional(trailer: Trailer) -> bool:
    """A sign-off or one of its kin; or a bare URL, whose scheme git takes for a key."""
    return not is_ours(trailer.key) and (
        bool(re.fullmatch(_CONVENTIONAL, trailer.key)) or trailer.value.startswith("//")
    )


def repeats(key: str) -> bool:
    return key not in KEYS or KEYS[key].repeats


def values(trailers: Iterable[Trailer], key: str) -> list[str]:
    return [trailer.value for trailer in trailers if trailer.key == key]


def is_date(value: str) -> bool:
    from datetime import date

    try:
        return date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False


def alternative(ruled_out: str) -> str:
    return ruled_out.partition("|")[0].strip()


def violations(trailers: Sequence[Trailer]) -> Iterator[Violation]:
    """What is wrong with one record, as far as that can be told without history."""
    seen: Counter[str] = Counter()
    for trailer in trailers:
        seen[trailer.key] += 1
        if not is_ours(trailer.key):
            if not is_conventional(trailer):
                yield violation(trailer, "unknown-key", "a record key or X-<Name>", trailer.key)
        elif fault := value_fault(trailer):
            yield fault
        if seen[trailer.key] > 1 and not repeats(trailer.key):
            yield violation(trailer, "cardinality", "at most 1", str(seen[trailer.key]))


def value_fault(trailer: Trailer) -> Violation | None:
    key, value = trailer.key, trailer.value
    grammar = KEYS.get(key) or _Grammar()
    if not re.fullmatch(grammar.pattern, value) or (
        key == "Expires" and re.fullmatch(_DATE_LIKE, value) and not is_date(value)
    ):
        return violation(trailer, grammar.rule, grammar.want)
    if key == "Ruled-out" and alternative(value).count("`") % 2:
        return violation(
            trailer, "format", f"{grammar.want}, with the first pipe outside backticks"
        )
    return None


def sound(key: str, value: str | None) -> str | None:
    """The value if it fits the grammar, which makes it safe to show outside quotes."""
    return value if value and not value_fault(Trailer(key, value)) else None


def doubtful_splits(trailers: Iterable[Trailer]) -> Iterator[str]:
    """Only the author knows which of several pipes was meant to end the alternative."""
    for trailer in trailers:
        if trailer.key == "Ruled-out" and trailer.value.count("|") > 1 and not value_fault(trailer):
            yield (
                f"line {trailer.line}: Ruled-out has several pipes and the first one splits, so"
                f" the alternative is {quoted(alternative(trailer.value))}"
            )


def written(trailers: Iterable[Trailer]) -> str:
    """The block in the vocabulary's order. A line break in a value is folded."""
    rank = {key: index for index, key in enumerate(KEYS)}
    blocks = []
    for trailer in sorted(trailers, key=lambda trailer: rank.get(trailer.key, len(rank))):
        lines = filter(None, map(str.strip, trailer.value.splitlines()))
        blocks.append(f"{trailer.key}: " + "\n  ".join(lines) + "\n")
    return "".join(blocks)

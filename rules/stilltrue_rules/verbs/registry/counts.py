"""A count in prose, against the size of the source."""

import re
from collections.abc import Iterator

from msgspec import Struct

from stilltrue import Claim, Edit, File, Fix, Related, Span, Workspace
from stilltrue_rules.verbs.registry.declared import Extractor, Registry
from stilltrue_rules.verbs.registry.documents import text_bounds
from stilltrue_rules.verbs.registry.listing import Listing, NothingMatchedError, captured, paths_of
from stilltrue_rules.verbs.registry.numbers import NUMBER, spelled_like, value_of
from stilltrue_rules.verbs.wording import listed

_WRAP = re.compile(r"[ \t]*\n[ \t]*(?:>[ \t]*)*|[^\S\n]+")
LONGEST_NUMBER = 40


class Count(Struct, frozen=True, array_like=True):
    span: Span
    number: str
    phrase: str


def grade_counts(
    workspace: Workspace, registry: Registry, source: Listing, copy: Extractor
) -> Iterator[Claim]:
    counts = workspace.each(counts_in, paths_of(workspace, copy), copy)
    if not counts:
        raise NothingMatchedError(f"the pattern `{copy.pattern}` finds no number")
    return (_graded(registry, source, count) for count in counts)


def counts_in(workspace: Workspace, file: File, copy: Extractor) -> Iterator[Count]:
    """A space in the pattern also matches where the line was wrapped."""
    pattern = re.compile(copy.pattern, re.MULTILINE)
    first, last = text_bounds(file, copy.section)
    text = file.text[first:last]
    unwrapped, origins = _unwrapped(text)
    found: dict[int, Count] = {}
    for version, origin in ((text, range(len(text) + 1)), (unwrapped, origins)):
        for match in pattern.finditer(version):
            start, end = (first + origin[index] for index in captured(match))
            # `(\w+) verbs` captures only the end of "twenty-one", so the number is read anew.
            around = NUMBER.finditer(
                file.text, max(0, start - LONGEST_NUMBER), end + LONGEST_NUMBER
            )
            if number := next((n for n in around if n.start() < end and start < n.end()), None):
                phrase = " ".join(match[0].split())
                found[number.start()] = Count(file.span(*number.span()), number[0], phrase)
    yield from (found[start] for start in sorted(found))


def _unwrapped(text: str) -> tuple[str, list[int]]:
    """The text on one line, and where each of its characters came from."""
    origins: list[int] = []
    at = 0
    for gap in _WRAP.finditer(text):
        if gap[0] != " ":
            origins += range(at, gap.start() + 1)
            at = gap.end()
    return _WRAP.sub(" ", text), [*origins, *range(at, len(text) + 1)]


def _graded(registry: Registry, source: Listing, count: Count) -> Claim:
    said, actual = value_of(count.number), len(source.required)
    amount = f"at least {actual}" if source.doubt else str(actual)
    claim = Claim(
        "ok",
        count.span,
        count.phrase,
        f"{registry.name}: this says {said}, and there are {amount}",
        basis=("source",),
        target=source.span.path,
    )
    if said == actual and not source.doubt:
        return claim
    right = spelled_like(count.number, actual)
    return source.finding(
        claim,
        refuted=said < actual or not source.doubt,
        evidence=(f"they are {listed(source.required)}",),
        related=(Related(source.span, f"the source is {registry.source}"),),
        fix=None if source.doubt else Fix(f"Write {right}", (Edit(count.span, right),), safe=True),
    )

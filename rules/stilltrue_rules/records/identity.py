"""Whether each id names exactly one record, and each reference an earlier one."""

from collections.abc import Iterator, Mapping, Sequence

from stilltrue.syntax.trailers import Trailer
from stilltrue_rules.records.declarations import Declaration, content
from stilltrue_rules.records.vocabulary import (
    REFERENCES,
    Violation,
    repeats,
    value_fault,
    violation,
)

Graph = Mapping[str, Sequence[str]]
"""The parents of each commit, which come before it."""


def by_id(declarations: Sequence[Declaration]) -> dict[str, list[Declaration]]:
    groups: dict[str, list[Declaration]] = {}
    for declaration in declarations:
        if name := declaration.id:
            groups.setdefault(name, []).append(declaration)
    return groups


def collisions(group: Sequence[Declaration]) -> Iterator[tuple[int, str]]:
    """Which declarations of one id cannot be put in order, by index, and why."""
    in_messages = [content(d.trailers) for d in group if not d.in_note] if len(group) > 1 else []
    for index, later in enumerate(group):
        tied = [d for d in group[:index] if d.time == later.time and d.in_note == later.in_note]
        if any(d.commit == later.commit for d in tied):
            yield index, "declared twice in one commit"
        elif later.in_note and in_messages and content(later.trailers) not in in_messages:
            yield index, "declared differently in a note"
        elif any(_disagree(d, later) for d in tied):
            yield index, "declared differently in the same second"


def _disagree(one: Declaration, other: Declaration) -> bool:
    """Repeatable keys add up in any order, so only a single key can conflict."""
    single = {key: value for key, value in content(one.trailers) if not repeats(key)}
    return any(single.get(key, value) != value for key, value in content(other.trailers))


def duplicate_ids(declarations: Sequence[Declaration]) -> Iterator[Violation]:
    for group in by_id(declarations).values():
        for index, why in collisions(group):
            trailer = next(t for t in group[index].trailers if t.key == "Record-Id")
            want = f"one record for each id, but it is {why}"
            yield group[index].locate(violation(trailer, "duplicate-id", want))


def references(
    declarations: Sequence[Declaration], graph: Graph
) -> Iterator[tuple[Declaration, Trailer, Violation | None]]:
    """Each `Follows` and `Supersedes`, with its violation if no ancestor declares the id.

    Another block of the same commit counts too, since a squash joins a chain of records.
    """
    groups = by_id(declarations)
    wanted = [
        (declaration, trailer)
        for declaration in declarations
        for trailer in declaration.trailers
        if trailer.key in REFERENCES and not value_fault(trailer)
    ]
    # A set of ids is an integer with a bit for each, so one pass over the graph serves them all.
    bit = {name: 1 << index for index, name in enumerate({t.value for _, t in wanted})}
    declared: dict[str, int] = {}
    for name in bit:
        for declaration in groups.get(name, ()):
            declared[declaration.commit] = declared.get(declaration.commit, 0) | bit[name]
    inherited: dict[str, int] = {}
    for commit, parents in graph.items() if wanted else ():
        inherited[commit] = 0
        for parent in parents:
            inherited[commit] |= inherited.get(parent, 0) | declared.get(parent, 0)
    for declaration, trailer in wanted:
        known = inherited[declaration.commit]
        if trailer.value != declaration.id:
            known |= declared.get(declaration.commit, 0)
        fault = violation(trailer, "dangling-ref", "an existing Record-Id in history")
        yield (
            declaration,
            trailer,
            None if known & bit[trailer.value] else declaration.locate(fault),
        )

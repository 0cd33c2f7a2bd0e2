"""Applying the baseline to results."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from stilltrue.engine.grading import Grading
from stilltrue.model.report import Result
from stilltrue.workspace.kinds import is_under
from stilltrue_registries.baseline import Baseline, Entry, Identity


def registrable(results: Sequence[Result]) -> Iterator[tuple[int, Identity]]:
    """The index and identity of each claim that an entry could waive. Drift is never among them."""
    seen: Counter[tuple[str, ...]] = Counter()
    for index, result in enumerate(results):
        claim = result.claim
        if claim.verdict == "unverified" and not result.waived and not claim.blocker:
            document = claim.path or f"commit {claim.commit}"
            same = (result.rule, document, claim.text, claim.key)
            seen[same] += 1
            yield index, Identity(result.rule, document, claim.text, claim.key, seen[same])


def waive_registered(
    results: Sequence[Result], baseline: Baseline
) -> tuple[list[Result], list[Entry]]:
    """The results with registered claims waived, and the entries that matched nothing."""
    unmatched = {entry.identity: entry for entry in baseline.entries}
    waived = list(results)
    for index, identity in registrable(results) if unmatched else ():
        if entry := unmatched.pop(identity, None):
            waived[index] = replace(results[index], waived="baseline", reason=entry.reason)
    return waived, list(unmatched.values())


def ran_in_full(grading: Grading, paths: Sequence[str]) -> Callable[[Entry], bool]:
    """Whether the run could have matched an entry, so that not matching makes it stale."""
    rules = set(grading.rules).difference(grading.crashed)
    blocked = {(r.rule, r.claim.path) for r in grading.results if r.claim.blocker and not r.waived}
    return lambda entry: (
        (entry.rule in rules or entry.rule not in grading.known)
        and entry.document not in grading.unread
        and (entry.rule, entry.document) not in blocked
        and is_under(entry.document, paths or [""])
    )

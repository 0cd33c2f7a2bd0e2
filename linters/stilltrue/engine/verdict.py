"""Counting results, and refusing to pass a run that checked nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence

from stilltrue.engine.grading import Grading
from stilltrue.model.claim import Blocker
from stilltrue.model.report import Report, Result, Summary

_NOT_EVIDENCE = ("advisory", "inline", "external")


def conclude(
    grading: Grading,
    results: Sequence[Result],
    blockers: Iterable[Blocker],
    notices: Iterable[str],
    required: Iterable[str],
) -> Report:
    """`required` holds the rules that must each have graded something."""
    open_verdicts = Counter(result.claim.verdict for result in results if not result.waived)
    waivers = Counter(result.waived for result in results if result.waived)
    checked = [result for result in results if result.waived or not result.claim.blocker]
    graded = {result.rule for result in checked if result.waived not in _NOT_EVIDENCE}
    vacuity = [
        Blocker("vacuous-rule", f"the rule {rule} was asked for and graded no claim")
        for rule in required
        if rule not in graded
    ]
    if not graded and not vacuity:
        vacuity = [Blocker("no-claims", "no claim was graded, so a pass would mean nothing")]
    summary = Summary(
        extracted=len(results),
        checked=len(checked),
        ok=open_verdicts["ok"],
        drift=open_verdicts["drift"],
        unverified=open_verdicts["unverified"],
        waived=waivers.total(),
        unmoved=sum(
            r.claim.basis == ("history",) and r.claim.verdict == "ok" and not r.waived
            for r in results
        ),
        waivers={str(waiver): count for waiver, count in sorted(waivers.items())},
        passed_over=grading.passed_over,
        non_vacuous=not vacuity,
    )
    every_blocker = (*grading.blockers, *blockers, *vacuity)
    return Report(
        tuple(results), every_blocker, (*grading.notices, *notices), summary, grading.rules
    )

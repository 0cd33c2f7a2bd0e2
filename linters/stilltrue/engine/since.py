"""`--since`: waiving the findings that the merge base already had."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from stilltrue.model.report import Result
from stilltrue.workspace.workspace import Workspace

_Identity = tuple[str, str | None, str, str]


def _identity(result: Result, path: str | None) -> _Identity:
    return result.rule, path or result.claim.commit, result.claim.text, result.claim.verdict


def waive_old(
    workspace: Workspace, results: Iterable[Result], before: Iterable[Result], revision: str
) -> list[Result]:
    """Findings match as a multiset, never by line, so a second copy of an old fault is new."""
    old: Counter[_Identity] = Counter()
    for result in before:
        if result.fails and not result.claim.blocker:
            path = result.claim.path
            old[_identity(result, path and workspace.history.renamed(path))] += 1
    waived = []
    for result in results:
        identity = _identity(result, result.claim.path)
        if result.fails and not result.claim.blocker and old[identity]:
            old[identity] -= 1
            result = replace(
                result, waived="since", reason=f"already so at the merge base with {revision}"
            )
        waived.append(result)
    return waived


def hidden_drift(results: Iterable[Result], under_old_settings: Iterable[Result]) -> list[str]:
    """Name the drift that only the change's own settings keep from failing."""
    shown = {
        (result.rule, result.claim.span) for result in results if result.waived in (None, "since")
    }
    return [
        f"this change's configuration hides drift: {span.path}:{span.line}"
        f" [{result.rule}] {result.claim.message}"
        for result in under_old_settings
        if result.fails and result.claim.verdict == "drift"
        if (span := result.claim.span) and (result.rule, span) not in shown
    ]

"""What the editor underlines."""

from collections.abc import Collection, Iterator

from stilltrue.app.context import active_warnings
from stilltrue.lsp.snapshot import Snapshot
from stilltrue.model.report import Result
from stilltrue.model.wording import plural
from stilltrue.reports.lsp import ERROR, HINT, INFORMATION, Json, diagnostic, line_range, line_start

MAX_WARNINGS = 5


def diagnostics(snapshot: Snapshot, opened: Collection[str], lenses: bool) -> dict[str, list[Json]]:
    """Failures in every file, and hints in the open ones. The key "" is the whole repository."""
    report = snapshot.report
    shown = [
        result
        for result in report.results
        if result.claim.verdict != "ok" and (not result.waived or result.claim.path in opened)
    ]
    found = snapshot.translator.diagnostics(shown, report.blockers)
    for path in opened:
        own = found.setdefault(path, [])
        own += _cited_code(snapshot, path, lenses)
        if snapshot.workspace:
            own += _warnings(active_warnings(snapshot.workspace, path))
        else:  # Without this, a file that was not checked would look clean.
            own += (
                diagnostic(line_range(1), ERROR, blocker.kind, f"not checked: {blocker.message}")
                for blocker in report.blockers
            )
    return found


def _warnings(warnings: list[str]) -> Iterator[Json]:
    """They are about the whole file, so they stand at its start and underline nothing."""
    shown = warnings[:MAX_WARNINGS]
    if older := len(warnings) - len(shown):
        shown.append(f"{plural(older, 'older warning')}; `stilltrue context PATH` lists them")
    return (diagnostic(line_start(1), INFORMATION, "record", warning) for warning in shown)


def cited_by(results: list[Result]) -> str:
    """The first citing place, how many more there are, and how many have drifted."""
    first = min(results, key=lambda result: not result.fails).claim.span
    assert first
    more = f" and {len(results) - 1} more" if len(results) > 1 else ""
    drifted = sum(result.claim.verdict == "drift" for result in results)
    state = f" ({plural(drifted, 'citation has', 'citations have')} drifted)" if drifted else ""
    return f"cited by {first.path}:{first.line}{more}{state}"


def _cited_code(snapshot: Snapshot, path: str, lenses: bool) -> Iterator[Json]:
    """Where a lens can name the citing documents, only broken citations need a hint as well."""
    for line, results in snapshot.citing(path).items():
        if not lenses or any(result.claim.verdict == "drift" for result in results):
            hint = diagnostic(line_range(line), HINT, "cited", cited_by(results))
            hint["relatedInformation"] = [
                snapshot.translator.related(result.claim.span, result.claim.message)
                for result in results
                if result.claim.span
            ]
            yield hint

"""Running the rules, and applying the waivers that stand in the repository's own files."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from stilltrue.engine.ignores import Ignores
from stilltrue.engine.passage import passage_key
from stilltrue.model.claim import Blocker, Claim, Notice, Outcome
from stilltrue.model.errors import UsageError
from stilltrue.model.report import Result
from stilltrue.model.rule import Rule
from stilltrue.workspace.kinds import is_document, is_under, matches
from stilltrue.workspace.workspace import Workspace


class Grading(Struct, frozen=True):
    """What the rules found, before the baseline and `--since` are applied."""

    results: list[Result]
    blockers: list[Blocker]
    notices: list[str]
    rules: dict[str, str]
    known: list[str]
    crashed: list[str]
    unread: list[str]
    passed_over: int


def grade(workspace: Workspace, rules: Sequence[Rule], known: Sequence[str]) -> Grading:
    """`known` holds every rule id, including those that do not run."""
    outcomes: list[tuple[Rule, list[Outcome]]] = [(rule, []) for rule in rules]
    crashed = []
    with workspace.memo.tracing() as trace:
        for rule, own in outcomes:
            try:
                own += rule.check(workspace)
            except Exception as error:
                workspace.memo.spoil()
                crashed.append(rule.id)
                own.append(_failure(rule, error))
        ignores = Ignores(workspace)
    unread = workspace.unread_in(trace)
    wanted = _Wanted(workspace)
    results = [
        _waived(workspace, ignores, rule, outcome)
        for rule, own in outcomes
        for outcome in own
        if isinstance(outcome, Claim) and wanted.claim(rule, outcome)
    ]
    complete = {rule.id for rule in rules}.difference(crashed)
    others = [
        *(outcome for _, own in outcomes for outcome in own if not isinstance(outcome, Claim)),
        *(result.claim.blocker for result in results if result.claim.blocker and not result.waived),
        *_unread(workspace, unread),
        *ignores.faults(known, complete, unread),
    ]
    return Grading(
        results=sorted(results, key=_place),
        blockers=_unique(o for o in others if isinstance(o, Blocker) and wanted.blocker(o)),
        notices=list(dict.fromkeys(o.message for o in others if isinstance(o, Notice))),
        rules={rule.id: rule.docs.summary for rule in rules},
        known=list(known),
        crashed=crashed,
        unread=sorted(unread),
        passed_over=sum(
            is_under(p, workspace.selection() or [""]) for p in workspace.passed_over()
        ),
    )


def _failure(rule: Rule, error: Exception) -> Blocker:
    if isinstance(error, UsageError):
        return Blocker(error.kind, str(error))
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__)[-1]
    place = f"{frame.filename.rpartition('/')[2]}, line {frame.lineno}"
    return Blocker("rule-crashed", f"the rule {rule.id} crashed: {error!r} ({place})")


class _Wanted:
    """Rules may look at the whole project; only what the run asked about is kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._selection = workspace.selection()
        self._claimants = set(workspace.claimants())

    def claim(self, rule: Rule, claim: Claim) -> bool:
        if claim.span is None:
            return is_under("", self._selection or [""])
        path = claim.span.path
        return path in self._claimants or (
            rule.declared and is_under(path, self._selection or [""])
        )

    def blocker(self, blocker: Blocker) -> bool:
        path = blocker.path
        return path is None or path in self._claimants or is_under(path, self._selection or [""])


def _waived(workspace: Workspace, ignores: Ignores, rule: Rule, claim: Claim) -> Result:
    if reason := ignores.reason(rule.id, claim):
        return Result(rule.id, claim, "inline", reason)
    for external in workspace.setting("external", ()) if claim.foreign else ():
        if matches(claim.foreign, external["paths"]):
            return Result(rule.id, claim, "external", external["reason"])
    if claim.span and not rule.declared and workspace.is_dated(claim.span.path):
        claim = replace(claim, fix=None) if claim.fix else claim
        return Result(rule.id, claim, "advisory", "it stands in a dated document")
    if claim.advisory:
        return Result(rule.id, claim, "advisory")
    if claim.verdict == "unverified" and claim.span and not claim.key and not claim.blocker:
        claim = replace(claim, key=passage_key(workspace, claim.span))
    return Result(rule.id, claim)


def _unread(workspace: Workspace, unread: dict[str, str]) -> Iterator[Blocker | Notice]:
    for path, message in sorted(unread.items()):
        if is_document(path) or path in workspace.selection():
            yield Blocker("unreadable-document", message, path)
        else:
            yield Notice(f"not checked: {message}")


def _unique(blockers: Iterable[Blocker]) -> list[Blocker]:
    return sorted(set(blockers), key=lambda b: (b.path or "", b.line or 0, b.kind, b.message))


def _place(result: Result) -> tuple[bool, str, int, int, str]:
    span = result.claim.span
    if span is None:
        return True, result.claim.commit or "", 0, 0, result.rule
    return False, span.path, span.line, span.column, result.rule

"""Which commits `check` may fail on. The author can still reword those."""

from stilltrue import Claim, Workspace
from stilltrue_rules.records.vocabulary import Violation

ADVISORY = (
    "A published commit cannot be edited, so its faults are advisory. A commit counts as published"
    " if the upstream branch or any remote-tracking branch has it; under `--since`, if the merge"
    " base has it."
)


def is_editable(workspace: Workspace, commit: str) -> bool:
    base = workspace.since()
    published = (base,) if base else workspace.commits.published()
    tip = workspace.commits.tip() or commit
    return commit in workspace.commits.parents(tip, *(f"^{known}" for known in published))


def refuted(workspace: Workspace, violation: Violation, help: str) -> Claim:
    assert violation.commit
    return Claim(
        "drift",
        None,
        f"{violation.key}: {violation.value}",
        str(violation),
        help=help,
        commit=violation.commit,
        advisory=not is_editable(workspace, violation.commit),
    )

"""The queries about decision records: `validate`, `stale` and `guard`."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from stilltrue.app.project import Project
from stilltrue.model.errors import UsageError
from stilltrue.model.wording import plural
from stilltrue.workspace.workspace import Scope
from stilltrue_rules.records.delivery import Decision, deliver, history_gaps
from stilltrue_rules.records.guard import revived
from stilltrue_rules.records.guard_limits import LIMITS
from stilltrue_rules.records.lifecycle import Record, records
from stilltrue_rules.records.quoting import QUOTED_NOT_ORDERED, quoted
from stilltrue_rules.records.validation import Validation, validate_commits, validate_message
from stilltrue_rules.records.vocabulary import DECISIONS, sound


def validate(project: Project, message: str, strict: bool = True) -> Validation:
    return validate_message(project.workspace(Scope()), message, strict, comment_mark(project))


def comment_mark(project: Project) -> str:
    """What starts a comment in a message that is being edited."""
    mark = project.git and project.git.run("config", "--default=#", "core.commentChar").strip("\n")
    return mark if mark and mark != "auto" else "#"


def validate_commit(project: Project, revision: str) -> Validation:
    workspace = project.workspace(Scope())
    if commit := workspace.history.resolve(revision):
        return validate_commits(workspace, [commit])
    raise UsageError(f"there is no commit `{revision}` here")


def validate_range(project: Project, revisions: str) -> Validation:
    workspace = project.workspace(Scope())
    start, dots, end = revisions.partition("..")
    if not dots:
        raise UsageError(f"`{revisions}` is not a range; write A..B, or use --commit")
    for side in (start or "HEAD", end.removeprefix(".") or "HEAD"):
        if not workspace.history.resolve(side):
            raise UsageError(f"there is no commit `{side}` here")
    commits = dict.fromkeys(workspace.commits.between(revisions))
    found = validate_commits(workspace, commits)
    if set(workspace.history.boundary()).intersection(commits):
        found.not_checked.append(f"the start of the range: {workspace.history.missing().message}")
    return found


class StaleRecord(Struct, frozen=True):
    id: str | None
    commit: str
    state: Literal["superseded", "expired", "review"]
    reason: str
    text: str
    """Its first warning, limit or rejected alternative."""

    def __str__(self) -> str:
        said = f": {quoted(self.text)}" if self.text else ""
        return f"{self.id or 'no id'} (commit {self.commit[:10]}) {self.reason}{said}"


class Stale(Struct, frozen=True, kw_only=True):
    version: int = 1
    notice: str = QUOTED_NOT_ORDERED
    total: int
    records: list[StaleRecord]
    unseen: list[str]

    def lines(self) -> Iterator[str]:
        yield from map(str, self.records)
        yield from (f"Not seen: {gap}" for gap in self.unseen)
        states = [record.state for record in self.records]
        yield (
            f"{plural(self.total, 'record')}: {states.count('superseded')} superseded,"
            f" {states.count('expired')} expired, {states.count('review')} to review."
        )


def stale(project: Project) -> Stale:
    """The records that are superseded, expired or to be reviewed, newest first."""
    workspace = project.workspace(Scope())
    found = records(workspace)
    listed = [_stale(r) for r in reversed(found) if r.lifecycle != "active" or r.review]
    return Stale(total=len(found), records=listed, unseen=history_gaps(workspace))


def _stale(record: Record) -> StaleRecord:
    if successor := record.superseded_by:
        names = (sound("Record-Id", successor.id), f"commit {successor.commit[:10]}")
        reason = f"superseded by {' in '.join(filter(None, names))}"
    elif record.lifecycle == "expired":
        reason = f"expired after {record.expires}"
    elif record.withheld:
        reason = f"to review: withheld, since its id is {record.withheld}"
    else:
        reason = f"to review: expires {quoted(record.expires)}"
    said = (trailer.value for trailer in record.trailers if trailer.key in DECISIONS)
    return StaleRecord(
        id=sound("Record-Id", record.id),
        commit=record.declarations[-1].commit,
        state="review" if record.lifecycle == "active" else record.lifecycle,
        reason=reason,
        text="" if record.withheld else next(said, ""),
    )


class Advice(Struct, frozen=True, kw_only=True):
    version: int = 1
    limits: str = LIMITS
    notice: str = QUOTED_NOT_ORDERED
    compared: int
    matches: list[Decision]
    unseen: list[str]

    def lines(self) -> Iterator[str]:
        among = plural(self.compared, "active rejected alternative")
        ending = f", {self.notice}:" if self.matches else "."
        yield f"{plural(len(self.matches), 'match', 'matches')} among {among}{ending}"
        yield from (f"  {match}" for match in self.matches)
        yield from (f"Not seen: {gap}" for gap in self.unseen)
        yield self.limits


def guard(project: Project, proposal: str, path: str = "") -> Advice:
    workspace = project.workspace(Scope())
    delivery = deliver(workspace, path)
    rejected = [decision for decision in delivery.decisions if decision.key == "Ruled-out"]
    unseen = list(delivery.unseen)
    if not workspace.exists(path) and not workspace.is_folder(path):
        unseen.append(f"{path} is no file or folder that git tracks or would add")
    return Advice(compared=len(rejected), matches=revived(proposal, rejected), unseen=unseen)

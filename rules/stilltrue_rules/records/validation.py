"""`record validate`: everything that can be said about a message, or about some commits."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from stilltrue import MissingHistoryError, Workspace, plural
from stilltrue_rules.records.declarations import (
    Declaration,
    blocks,
    declarations,
    is_record,
    stray_lines,
)
from stilltrue_rules.records.identity import duplicate_ids, references
from stilltrue_rules.records.vocabulary import (
    REFERENCES,
    Violation,
    doubtful_splits,
    is_conventional,
    violations,
)


class Validation(Struct, frozen=True, kw_only=True):
    version: int = 1
    records: int
    violations: list[Violation]
    notices: list[str]
    not_checked: list[str]

    def findings(self) -> Iterator[str]:
        for fault in self.violations:
            yield f"commit {fault.commit[:10]}, {fault}" if fault.commit else str(fault)
        yield from (f"note: {notice}" for notice in self.notices)
        yield from (f"not checked: {gap}" for gap in self.not_checked)

    def lines(self) -> Iterator[str]:
        yield from self.findings()
        counts = f"{plural(self.records, 'record')}, {plural(len(self.violations), 'violation')}"
        yield f"{counts}." if self.records else "No record."


def validate_message(
    workspace: Workspace, message: str, strict: bool, comment: str = "#"
) -> Validation:
    """A message for the next commit. Unless `strict`, a block without our keys is passed over."""
    drafts = _ours((Declaration(block) for block in blocks(message, comment=comment)), strict)
    faults, gaps = list(duplicate_ids(drafts)), []
    if any(trailer.key in REFERENCES for draft in drafts for trailer in draft.trailers):
        try:
            dangling = dangling_in_drafts(workspace, drafts)
        except MissingHistoryError as error:
            gaps = [f"references: {error}"]
        else:
            gaps = _unknowable(workspace, dangling)
            faults += () if gaps else dangling
    return _conclude(drafts, faults, stray_lines(message, comment), gaps)


def dangling_in_drafts(workspace: Workspace, drafts: Sequence[Declaration]) -> list[Violation]:
    """The references to ids that no parent of the next commit has in its history."""
    tips = workspace.commits.next_parents()
    known = [declaration for tip in tips for declaration in declarations(workspace, tip)]
    graph = {**workspace.commits.parents(*tips), "": tips}
    found = references([*known, *drafts], graph)
    return [fault for declaration, _, fault in found if fault and not declaration.commit]


def validate_commits(workspace: Workspace, commits: Collection[str]) -> Validation:
    """Commits by their full ids, with their notes. Each is judged by its own ancestors."""
    messages = workspace.commits.read(list(commits))
    tips = sorted(set(commits).difference(p for message in messages for p in message.parents))
    known = list(dict.fromkeys(d for tip in tips for d in declarations(workspace, tip)))
    written = (
        Declaration(block, message.commit, message.time)
        for message in messages
        for block in blocks(message.text, len(message.parents) > 1)
    )
    own = [*_ours(written, strict=True), *(d for d in known if d.in_note and d.commit in commits)]
    found = references(known, workspace.commits.parents(*tips))
    dangling = [fault for _, _, fault in found if fault and fault.commit in commits]
    gaps = _unknowable(workspace, dangling)
    faults = [fault for fault in duplicate_ids(known) if fault.commit in commits]
    stray = (f"commit {m.commit[:10]}, {line}" for m in messages for line in stray_lines(m.text))
    return _conclude(own, faults + ([] if gaps else dangling), stray, gaps)


def _ours(found: Iterable[Declaration], strict: bool) -> list[Declaration]:
    if strict:
        return [d for d in found if not all(map(is_conventional, d.trailers))]
    return [d for d in found if is_record(d.trailers)]


def _unknowable(workspace: Workspace, dangling: Sequence[Violation]) -> list[str]:
    state = workspace.history.state()
    why = workspace.history.missing().message if state == "shallow" else "there is no git history"
    return [] if state == "full" else [f"{f.key}: {f.value}: {why}" for f in dangling]


def _conclude(
    own: Sequence[Declaration], faults: list[Violation], stray: Iterable[str], gaps: list[str]
) -> Validation:
    malformed = [d.locate(fault) for d in own for fault in violations(d.trailers)]
    doubts = [
        f"commit {d.commit[:10]}, {doubt}" if d.commit else doubt
        for d in own
        for doubt in doubtful_splits(d.trailers)
    ]
    return Validation(
        records=len(own), violations=malformed + faults, notices=[*doubts, *stray], not_checked=gaps
    )

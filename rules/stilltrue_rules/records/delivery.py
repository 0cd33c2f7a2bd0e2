"""The records that apply to a path: those whose commits touched it, through renames."""

import time
from collections.abc import Iterator, Sequence

from msgspec import Struct

from stilltrue import MissingHistoryError, UsageError, Workspace, fact
from stilltrue_rules.records.lifecycle import Record, records
from stilltrue_rules.records.quoting import quoted
from stilltrue_rules.records.vocabulary import DECISIONS, sound, values


class Decision(Struct, frozen=True):
    """One warning, limit or rejected alternative of an active record."""

    key: str
    text: str
    id: str | None
    commit: str
    date: str
    provenance: str | None
    review: str | None
    """The condition on which it expires, which only a person can judge."""

    def __str__(self) -> str:
        """Anyone who can commit can write a record, so it is quoted and its source is named."""
        source = [self.id, f"commit {self.commit[:10]}", self.date, self.provenance]
        said = quoted(self.text)
        if self.review:
            said += f" (to review, expires: {quoted(self.review)})"
        return f"{self.key}: {said} [{', '.join(filter(None, source))}]"


class Delivery(Struct, frozen=True):
    decisions: list[Decision]
    """Warnings, then limits, then rejected alternatives, each newest first."""
    retired: int
    """How many records on the path are superseded or expired."""
    unseen: list[str]


def history_gaps(workspace: Workspace) -> list[str]:
    """Why some records may be out of sight."""
    state = workspace.history.state()
    if state == "none":
        return ["decision records: there is no git history here"]
    return [f"older records: {workspace.history.missing().message}"] if state == "shallow" else []


@fact
def deliver(workspace: Workspace, path: str) -> Delivery:
    """For a file or a folder. "" is the whole repository."""
    unseen = history_gaps(workspace)
    try:
        found = records(workspace)
        if found and path:
            commits = _commits_touching(workspace, path, found, unseen)
            found = [r for r in found if any(d.commit in commits for d in r.declarations)]
    except UsageError as error:
        workspace.memo.spoil()  # A history can be repaired without any ref changing.
        return Delivery([], 0, [f"decision records: {error}"])
    unseen += (
        f"a record of commit {record.declarations[-1].commit[:10]} is withheld: its id is"
        f" {record.withheld}"
        for record in found
        if record.withheld and record.lifecycle == "active"
    )
    retired = sum(record.lifecycle != "active" for record in found)
    return Delivery(_decisions([r for r in found if r.deliverable]), retired, unseen)


def _decisions(active: Sequence[Record]) -> list[Decision]:
    dated: list[tuple[int, Decision]] = []
    for record in reversed(active):
        name, review = sound("Record-Id", record.id), record.expires if record.review else None
        seen = set()
        for declaration in reversed(record.declarations):
            date = time.strftime("%Y-%m-%d", time.gmtime(declaration.time))
            provenance = sound("Provenance", "".join(values(declaration.trailers, "Provenance")))
            for trailer in declaration.trailers:
                if trailer.key in DECISIONS and str(trailer) not in seen:
                    seen.add(str(trailer))
                    source = (name, declaration.commit, date, provenance, review)
                    dated.append((declaration.time, Decision(trailer.key, trailer.value, *source)))
    dated.sort(key=lambda entry: (DECISIONS.index(entry[1].key), -entry[0]))
    return [decision for _, decision in dated]


def names_of(workspace: Workspace, path: str) -> list[str]:
    """A file's path, and those that it had before."""
    lineages = (_lineage(workspace, name, None) for name in _committed_names(workspace, path))
    return sorted({path, *(name for lineage in lineages for _, name in lineage)})


def _committed_names(workspace: Workspace, path: str) -> list[str]:
    """The path, and where the file was if its move is not committed yet."""
    history = workspace.history
    if not workspace.exists(path) or history.committed(path):
        return [path]
    return [path, *(old for old in history.vanished() if history.renamed(old) == path)]


def _commits_touching(
    workspace: Workspace, path: str, found: Sequence[Record], unseen: list[str]
) -> set[str]:
    history = workspace.history
    touched: set[tuple[str, str]] = set()
    inside = () if workspace.exists(path) else history.ever_under(path)
    for name in (*_committed_names(workspace, path), *inside):
        try:
            touched.update(_lineage(workspace, name, None))
        except MissingHistoryError as error:
            touched.update((change.commit, name) for change in history.changes(name))
            unseen += {f"records from before a rename: {error}"}.difference(unseen)
    # The commit at which a shallow clone is cut off seems to add every file.
    commits = {commit for commit, _ in touched}.difference(history.boundary())
    # A merge that resolved nothing by hand is about what it brought in.
    graph = workspace.commits.parents(workspace.commits.tip() or "")
    recorded = {d.commit for record in found for d in record.declarations}
    merges = tuple(sorted(c for c in recorded if len(graph[c]) > 1 and not history.changed_by(c)))
    ever = {name for _, name in touched}
    brought = workspace.commits.brought_in(merges)
    return commits.union(merge for merge, paths in brought.items() if ever.intersection(paths))


def _lineage(workspace: Workspace, path: str, left: str | None) -> Iterator[tuple[str, str]]:
    """Each commit that changed a file, with the name that it had then.

    A name may be used again after its file has moved. `left` picks the file that was moved away
    by that commit; None picks the latest.
    """
    history = workspace.history
    changes = history.changes(path)[::-1]
    start, end = 0, len(changes)
    moved_out = False
    for index, change in enumerate(changes):
        if moved_out and not change.before:
            if any(earlier.commit == left for earlier in changes[start:index]):
                end = index
                break
            start, moved_out = index, False
        elif not change.blob:
            moved_out = path in history.renames(change.commit)
    if moved_out and not left and workspace.exists(path):
        return  # A new file under the old name, not committed yet.
    for change in changes[start:end]:
        yield change.commit, path
        if not change.before:
            for old, new in history.renames(change.commit).items():
                if new == path:
                    yield from _lineage(workspace, old, change.commit)

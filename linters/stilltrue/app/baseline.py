"""`baseline add`, `prune` and `import`."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from stilltrue.app.check import Request, Run, check, ignored_count, no_such_path
from stilltrue.app.project import Project, read_baseline
from stilltrue.engine.baseline import registrable
from stilltrue.model.errors import RefusedError, UsageError
from stilltrue.model.report import Result
from stilltrue.workspace.kinds import is_under
from stilltrue.workspace.writing import Rewrite
from stilltrue_registries.baseline import Baseline, Entry, Identity
from stilltrue_registries.schema import BaselineError, ForeignEntry, parse_foreign

Place = tuple[str, int | None]
"""A repository path, and maybe a line in it."""


class Update(Struct, frozen=True):
    baseline: Baseline
    changed: list[Entry]
    """The entries that were added or removed."""
    drift: Sequence[Result] = ()
    """Claims that were asked for and are drift, which no entry can waive."""
    skipped: Sequence[str] = ()


class _Editing:
    """The baseline as it was before a whole-repository run, and that run."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._file = project.read(project.baseline_path)
        self.baseline = read_baseline(self._file) if self._file else Baseline()
        self.run: Run = check(project, Request())
        if self.run.workspace is None:
            raise UsageError(self.run.report.blockers[0].message)
        self.workspace = self.run.workspace
        self.results = self.run.report.results
        self.ignores = ignored_count(self.results)

    def unregistered(self) -> list[tuple[Result, Identity]]:
        # Occurrences are counted as if nothing were registered yet.
        plain = [replace(r, waived=None) if r.waived == "baseline" else r for r in self.results]
        pairs = ((self.results[index], identity) for index, identity in registrable(plain))
        return [(result, identity) for result, identity in pairs if not result.waived]

    def save(self, baseline: Baseline) -> Baseline:
        if baseline != self.baseline:
            before = self._file.data if self._file else None
            self._project.writer.write(
                [Rewrite(self._project.baseline_path, before, baseline.serialised())]
            )
        return baseline


def add(project: Project, places: Sequence[Place], reason: str) -> Update:
    if not reason.strip():
        raise UsageError("--reason must say why the claims are registered and not repaired")
    editing = _Editing(project)
    for path, _ in places:
        if fault := no_such_path(editing.workspace, path):
            raise UsageError(fault)
    places = places or [("", None)]
    entries = [
        Entry(*identity, finding=result.claim.message, reason=reason.strip())
        for result, identity in editing.unregistered()
        if any(_is_at(result, place) for place in places)
    ]
    failing = [r for r in editing.results if r.fails and any(_is_at(r, place) for place in places)]
    drift = [result for result in failing if result.claim.verdict == "drift"]
    if not entries:
        blocked = next((r.claim.blocker.message for r in failing if r.claim.blocker), None)
        why = (
            "drift cannot be registered; repair it"
            if drift
            else blocked or "no unverified claim is there"
        )
        raise RefusedError(f"nothing to register: {why}")
    return Update(editing.save(editing.baseline.adding(entries, editing.ignores)), entries, drift)


def prune(project: Project) -> Update:
    editing = _Editing(project)
    stale = list(editing.run.stale)
    return Update(editing.save(editing.baseline.pruned(stale, editing.ignores)), stale)


def convert(project: Project, source: str) -> Update:
    """Register the entries of a home-made gate's baseline that are unverified here."""
    file = project.read(project.locate(source))
    if file is None:
        raise UsageError(f"{source} does not exist")
    try:
        foreign = parse_foreign(file.text)
    except BaselineError as error:
        raise UsageError(f"{source} cannot be imported: {error}") from error
    editing = _Editing(project)
    identities = {id(result): identity for result, identity in editing.unregistered()}
    entries, drift, skipped = [], [], []
    for old in foreign:
        found = [result for result in editing.results if _is_described(result, old)]
        found = [r for r in found if r.claim.span and r.claim.span.line == old.doc_line] or found
        name = f"{old.path}:{old.cited_start} at line {old.doc_line}"
        if len(found) != 1:
            skipped.append(f"{name} matches {'several citations' if found else 'no citation'}")
        elif found[0].claim.verdict == "drift":
            drift.append(found[0])
        elif identity := identities.pop(id(found[0]), None):
            entries.append(Entry(*identity, finding=old.finding, reason=old.reason))
        else:
            skipped.append(
                f"{name} needs no entry: it is {found[0].waived or found[0].claim.verdict}"
            )
    baseline = editing.baseline.adding(entries, editing.ignores) if entries else editing.baseline
    return Update(editing.save(baseline), entries, drift, skipped)


def _is_at(result: Result, place: Place) -> bool:
    path, line = place
    span = result.claim.span
    if span is None:
        return not path
    return is_under(span.path, [path]) and (line is None or span.line <= line <= span.end_line)


def _is_described(result: Result, old: ForeignEntry) -> bool:
    cited = result.claim.cited
    return (
        cited is not None
        and (cited.start, cited.end) == (old.cited_start, old.cited_end or old.cited_start)
        and (f"/{cited.path}".endswith(f"/{old.path}") or old.path.endswith(f"/{cited.path}"))
    )

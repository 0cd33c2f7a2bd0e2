"""`check`: grade the claims, waive, and conclude."""

from collections.abc import Mapping

from msgspec import Struct

from stilltrue.app.catalogue import rules_named
from stilltrue.app.project import Project, read_baseline
from stilltrue.engine.baseline import ran_in_full, waive_registered
from stilltrue.engine.grading import Grading, grade
from stilltrue.engine.since import hidden_drift, waive_old
from stilltrue.engine.verdict import conclude
from stilltrue.model.claim import Blocker
from stilltrue.model.errors import UsageError
from stilltrue.model.report import Report, Result
from stilltrue.model.wording import plural
from stilltrue.workspace.memo import fact
from stilltrue.workspace.workspace import Scope, Workspace
from stilltrue_registries.baseline import Baseline, Entry

_HIDING = ("exclude", "ignore", "select", "dated", "external")


class Request(Struct, frozen=True):
    paths: tuple[str, ...] = ()
    """Repository paths; see `Project.relative`."""
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    since: str | None = None
    buffers: Mapping[str, str] = {}
    """An editor's unsaved text, by repository path."""


class Run(Struct, frozen=True):
    report: Report
    workspace: Workspace | None = None
    """None if the run could not start; the report's blocker says why."""
    stale: tuple[Entry, ...] = ()


def check(project: Project, request: Request) -> Run:
    """Bad configuration and usage come back as blockers, so every format can show them."""
    try:
        return _Check(project, request).run()
    except UsageError as error:
        return Run(Report(blockers=(Blocker(error.kind, str(error)),)))


def no_such_path(workspace: Workspace, path: str) -> str:
    """What is wrong with a path that the user named, or ""."""
    found = workspace.exists(path) or workspace.is_folder(path)
    return "" if found else f"{path} matches no file that git tracks or would add"


def ignored_count(results: list[Result] | tuple[Result, ...]) -> int:
    return sum(result.waived in ("inline", "external") for result in results)


def _grade(
    workspace: Workspace, project: Project, select: tuple[str, ...], ignore: tuple[str, ...]
) -> Grading:
    every = project.rules()
    chosen = rules_named(every, select or workspace.setting("select") or [r.id for r in every])
    dropped = rules_named(every, (*ignore, *(() if select else workspace.setting("ignore", ()))))
    return grade(workspace, [r for r in chosen if r not in dropped], [rule.id for rule in every])


# A commit never changes, so under `--since` one cached answer spares grading the merge base.
_cached_grade = fact(_grade)


class _Check:
    def __init__(self, project: Project, request: Request) -> None:
        self._project = project
        self._request = request
        self._blockers: list[Blocker] = []
        self._notices: list[str] = []
        self._stale: list[Entry] = []
        self._paths = () if "" in request.paths else request.paths

    def run(self) -> Run:
        request = self._request
        base = self._merge_base(request.since) if request.since is not None else None
        workspace = self._project.open(self._paths, request.buffers, base)
        self._check_paths(workspace)
        grading = self._grade(workspace)
        results = self._apply_baseline(workspace, grading)
        if base:
            results = self._apply_since(workspace, base, results)
        required = [] if self._paths else workspace.setting("require", [])
        if request.select:
            required = request.select
        required = [rule for rule in required if rule not in request.ignore]
        report = conclude(grading, results, self._blockers, self._notices, required)
        return Run(report, workspace, tuple(self._stale))

    def _grade(self, workspace: Workspace) -> Grading:
        function = _cached_grade if workspace.commit and not self._project.has_plugins() else _grade
        return function(workspace, self._project, self._request.select, self._request.ignore)

    def _block(self, kind: str, message: str, path: str | None = None) -> None:
        self._blockers.append(Blocker(kind, message, path))

    def _check_paths(self, workspace: Workspace) -> None:
        for path in self._paths:
            if fault := no_such_path(workspace, path):
                self._block("no-such-path", fault)

    def _apply_baseline(self, workspace: Workspace, grading: Grading) -> list[Result]:
        project = self._project
        try:
            baseline = project.baseline()
            if baseline is None:
                if project.options.baseline:
                    self._block(
                        "baseline", f"the baseline {project.options.baseline} does not exist"
                    )
                return grading.results
            results, unmatched = waive_registered(grading.results, baseline)
            self._stale = list(filter(ran_in_full(grading, self._paths), unmatched))
            faults = list(baseline.faults(self._stale, ignored_count(results)))
            if base := workspace.scope.since:
                earlier = workspace.history.file(base, project.baseline_path)
                faults += baseline.swaps(read_baseline(earlier) if earlier else Baseline())
        except UsageError as error:
            self._block(error.kind, str(error))
            return grading.results
        for fault in faults:
            self._block(*fault, project.baseline_path)
        if baseline.slack():
            room = plural(baseline.slack(), "more entry", "more entries")
            self._notices.append(
                f"frozen_count allows {room}; `stilltrue baseline prune` lowers it"
            )
        return results

    def _merge_base(self, revision: str) -> str | None:
        history = self._project.workspace(Scope()).history
        base = history.merge_base(revision)
        if base is None:
            why = f"; {history.missing().message}" if history.state() != "full" else ""
            self._block("missing-base", f"--since: HEAD has no merge base with `{revision}`{why}")
        elif not self._request.buffers and not history.changed_since(base):
            message = f"--since: the merge base with `{revision}` is identical to the working tree"
            self._block("identical-base", f"{message}, so every finding would be waived")
            return None
        return base

    def _apply_since(self, workspace: Workspace, base: str, results: list[Result]) -> list[Result]:
        request, project = self._request, self._project
        earlier = workspace.at(base)
        earlier.jobs, earlier.progress = workspace.jobs, workspace.progress
        before = self._grade(earlier).results
        waived = waive_old(workspace, results, before, str(request.since))
        try:
            then = project.config_from([f for p in project.config_paths if (f := earlier.file(p))])
        except UsageError as error:
            self._notices.append(f"settings were not compared with the merge base's: {error}")
            return waived
        now = workspace.scope.config
        restored = {k: v for k, v in now.items() if k not in _HIDING}
        restored |= {k: v for k, v in then.items() if k in _HIDING}
        if restored != now:
            unhidden = self._grade(project.open(self._paths, request.buffers, base, restored))
            self._notices += hidden_drift(waived, unhidden.results)
        return waived

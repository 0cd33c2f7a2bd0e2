"""`init`: look at the repository, write a configuration and a hook entry, and try the hook."""

import os
import shlex
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from stilltrue.app.agents import install_agents
from stilltrue.app.check import Request, check
from stilltrue.app.commit_hook import CONFIGS, CommitHook, command
from stilltrue.app.doctor import (
    OWN_CONFIG,
    Status,
    config_path,
    failed,
    foundations,
    guarded,
    hook_statuses,
)
from stilltrue.app.project import Project
from stilltrue.app.proposal import as_toml, propose
from stilltrue.model.errors import RefusedError, UsageError
from stilltrue.model.report import Report
from stilltrue.model.wording import plural
from stilltrue.reports.findings import located
from stilltrue.reports.view import place
from stilltrue.workspace.workspace import Scope
from stilltrue.workspace.writing import Rewrite

FINDINGS_SHOWN = 5
COMMIT = 'git commit -m "Add stilltrue"'
_SAME_VERDICT = ("--fix", "--unsafe-fixes", "--all", "--no-cache")
_BLINDING = ("missing-history", "rule-crashed")
_NO_CLAIMS = (
    "nothing here makes a claim yet, so a hook could only fail and none was added;"
    " run `stilltrue init` again once a document links to or cites the code"
)


class Setup:
    """One run of `init`. Afterwards the attributes say what it found, wrote and left to do."""

    def __init__(self, project: Project, agents: bool) -> None:
        self._project = project
        self.survey = Report()
        self.proposed: dict[str, Any] = {}
        self.written: list[str] = []
        self.last_steps: list[str] = []
        self.statuses = foundations(project)
        # A configuration is written once, so it must not come from a run that cannot see.
        if failed(self.statuses):
            return
        # The agents' files come first, so that the hook is tried on all that will be committed.
        for_agents = list(guarded("agents", self._install_agents, project)) if agents else []
        self._set_up(agents)
        self.statuses += for_agents
        if not failed(self.statuses):
            self.last_steps = self._commit_steps()

    def _install_agents(self, project: Project) -> Iterator[Status]:
        self.written += install_agents(project)
        yield Status("agents", "ok", "the record hooks, MCP server and edit-time hook are set up")

    def _set_up(self, agents: bool) -> None:
        project = self._project
        run = check(project, Request())
        self.survey = run.report
        if any(blocker.kind == "no-claims" for blocker in run.report.blockers):
            self.statuses.append(Status("claims", "warning" if agents else "failure", _NO_CLAIMS))
            return
        if run.workspace is None or any(b.kind in _BLINDING for b in run.report.blockers):
            self.statuses += _obstacles(run.report)
            return
        if not config_path(project):
            self.proposed = propose(run.workspace, run.report.results)
            self._configure()
        if not failed(self.statuses):
            self.statuses += guarded("hook", self._add_hook, project)

    def _configure(self) -> None:
        text = as_toml(self.proposed).encode("utf-8", "replace")
        try:
            self._write(Rewrite(OWN_CONFIG, None, text))
        except (RefusedError, UsageError) as error:
            self.statuses.append(Status("configuration", "failure", str(error)))
        else:
            self.statuses = foundations(self._project)

    def _commit_steps(self) -> list[str]:
        """Asked of git, so that a second run still names what the first one left uncommitted."""
        project = self._project
        assert project.git
        paths = [
            os.path.relpath(os.path.join(project.root, path), project.folder)
            for path in dict.fromkeys((OWN_CONFIG, *CONFIGS, *self.written))
            if not path.startswith(("/", ".git/"))
            if project.git.run("status", "--porcelain", "--untracked-files", "--", path)
        ]
        return [shlex.join(("git", "add", *paths)), COMMIT] if paths else []

    def _write(self, rewrite: Rewrite) -> None:
        self._project.writer.write([rewrite])
        self.written.append(rewrite.path)

    def _add_hook(self, project: Project) -> Iterator[Status]:
        hook = CommitHook(project)
        arguments = hook.entry.arguments if hook.entry else self._arguments()
        if not hook.entry and hook.redirected and not hook.has_runner:
            message = (
                "core.hooksPath is set, so another tool manages the hooks;"
                f" have its pre-commit hook run `{command(arguments)}`"
            )
            yield Status("hook", "failure", message)
        else:
            if not hook.entry:
                self._write(hook.adding(arguments))
            yield from hook_statuses(project)
        if request := _request(arguments):
            yield from _trial(check(project, request).report)
        else:
            message = "the hook's check was not tried, because of its options; try it yourself"
            yield Status("check", "warning", message, (command(arguments),))

    def _arguments(self) -> list[str]:
        """Findings from before today must not block every commit, so the hook starts from here.

        It names a fixed commit: against HEAD, a clean tree could not be checked at all, and drift
        that once slipped past the hook would never be reported again.
        """
        project = self._project
        history = project.workspace(Scope()).history
        head, trunk = history.head(), history.merge_base("origin/HEAD")
        if not head or not _failing(check(project, Request()).report):
            return []
        # A commit of the default branch outlives the squashing or rebasing of this one.
        if trunk and (trunk == head or not _failing(check(project, Request(since=trunk)).report)):
            return ["--since", trunk[:12]]
        if trunk:
            message = f"the hook names {head[:12]}, which a squash or rebase of this branch removes"
            self.statuses.append(Status("hook", "warning", message))
        return ["--since", head[:12]]


def _failing(report: Report) -> int:
    return report.summary.drift + report.summary.unverified


def _request(arguments: list[str]) -> Request | None:
    """What a hook's arguments ask for, without writing. None for others, which may run code."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    for option in ("--since", "--select", "--ignore"):
        parser.add_argument(option, nargs="?")
    given, others = parser.parse_known_args([argument.strip("'\"") for argument in arguments])
    if set(others).difference(_SAME_VERDICT):
        return None
    select, ignore = (tuple(v.split(",")) if v else () for v in (given.select, given.ignore))
    return Request(select=select, ignore=ignore, since=given.since)


def _obstacles(report: Report) -> list[Status]:
    return [Status("check", "failure", located(blocker)) for blocker in report.blockers]


def _trial(report: Report) -> Iterator[Status]:
    yield from _obstacles(report)
    failing = [result.claim for result in report.results if result.fails]
    if failing and not report.blockers:
        lines = [f"{place(claim)}: {claim.message}" for claim in failing[:FINDINGS_SHOWN]]
        headline = f"the hook would fail now, on {plural(len(failing), 'finding')}:"
        yield Status("check", "failure", "\n".join((headline, *lines)), ("stilltrue check",))
    if not report.exit_code:
        claims = plural(report.summary.checked, "claim")
        yield Status("check", "ok", f"the hook's check passes, on {claims}")
    if old := report.summary.waivers.get("since"):
        message = (
            f"it lets {plural(old, 'older finding')} through and fails only on new ones;\n"
            "`stilltrue check` lists them, and once they are repaired you can drop --since"
        )
        yield Status("check", "warning", message)

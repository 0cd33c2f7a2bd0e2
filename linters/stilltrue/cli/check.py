"""`stilltrue check`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from stilltrue.cli.shared import (
    Commands,
    add_command,
    add_project_options,
    open_project,
    wants_colour,
)

if TYPE_CHECKING:
    from stilltrue.app.check import Run
    from stilltrue.app.project import Project

FORMATS = ("text", "json", "lsp", "sarif", "github", "gitlab", "junit", "html")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "check", "grade the claims made in the repository", _check)
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="only claims made in these files or folders"
    )
    rules = {"metavar": "RULES", "type": _names, "action": "extend", "default": []}
    parser.add_argument("--select", **rules, help="run only these rules (comma-separated ids)")  # type: ignore[arg-type]
    parser.add_argument("--ignore", **rules, help="do not run these rules")  # type: ignore[arg-type]
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes")
    parser.add_argument(
        "--unsafe-fixes", action="store_true", help="with --fix or --diff: the doubtful ones too"
    )
    parser.add_argument(
        "--diff", action="store_true", help="print the fixes as a patch, and write nothing"
    )
    parser.add_argument(
        "--since", metavar="REF", help="fail only on what is new since the merge base with REF"
    )
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument("--output", metavar="FILE", help="write the report to FILE")
    parser.add_argument("--all", action="store_true", help="list ok and waived claims too")
    add_project_options(parser)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _check(arguments: Namespace) -> int:
    from stilltrue.app.check import Request, check
    from stilltrue.model.errors import UsageError

    if arguments.unsafe_fixes and not (arguments.fix or arguments.diff):
        raise UsageError("--unsafe-fixes goes with --fix or --diff")
    with open_project(arguments) as project:
        paths = tuple(map(project.relative, arguments.paths))
        request = Request(paths, tuple(arguments.select), tuple(arguments.ignore), arguments.since)
        if arguments.fix and not arguments.diff:
            from stilltrue.app.fix import fix

            run = fix(project, request, arguments.unsafe_fixes)
        else:
            run = check(project, request)
        if arguments.diff:
            _print_patch(run, arguments.unsafe_fixes)
        if arguments.output or not arguments.diff:
            _report(project, run, arguments)
    return run.report.exit_code


def _print_patch(run: Run, unsafe: bool) -> None:
    """Only the patch goes to standard output, so that it can be piped to `git apply`."""
    from stilltrue.app.fix import as_patch, planned
    from stilltrue.cli.shared import complain
    from stilltrue.reports.view import closing_lines, printable

    patch = as_patch(planned(run, unsafe)[0])
    sys.stdout.write(printable(patch.replace("\r\n", "\n")) if sys.stdout.isatty() else patch)
    for blocker in run.report.blockers:
        complain(f"blocker [{blocker.kind}] {blocker.message}")
    print(*closing_lines(run.report), sep="\n", file=sys.stderr)


def _report(project: Project, run: Run, arguments: Namespace) -> None:
    from stilltrue.model.errors import UsageError
    from stilltrue.reports import render
    from stilltrue.reports.view import View, closing_lines

    read = run.workspace.file if run.workspace else lambda path: None
    view = View(project.root, read, arguments.all, wants_colour() and not arguments.output)
    text = render(arguments.format, run.report, view)
    try:
        if arguments.format == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
            _save(summary, render("github_summary", run.report, view), "a")
        if arguments.output:
            _save(os.path.join(project.folder, arguments.output), text, "w")
    except OSError as error:
        raise UsageError(
            f"cannot write {error.filename or 'the report'}: {error.strerror}"
        ) from error
    if arguments.output:
        print(*closing_lines(run.report), sep="\n", file=sys.stderr)
    else:
        sys.stdout.write(text)
    if arguments.replay and run.workspace:
        arguments.replay.keep(project, run.report.exit_code, text)


def _save(path: str, text: str, mode: str) -> None:
    with open(path, mode, encoding="utf-8", errors="replace", newline="\n") as file:
        file.write(text)

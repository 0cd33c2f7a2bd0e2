"""What the commands have in common."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace, _SubParsersAction

    from stilltrue.app.project import Project

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"
EXIT_CODES = (
    "Exit codes: 0 clean; 1 drift, or a command that writes refused and wrote nothing;"
    " 2 could not verify, or bad usage."
)
PROGRESS_DELAY = 1.0


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[Namespace], int] | None = None
) -> ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary, epilog=EXIT_CODES)
    if run:
        parser.set_defaults(run=run)
    return parser


def add_project_options(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="read the configuration from FILE")
    parser.add_argument("--baseline", metavar="FILE", help="default: baselines/stilltrue.json")
    parser.add_argument(
        "--plugin",
        metavar="FILE",
        action="append",
        default=[],
        help="run the rules in a Python file too",
    )
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def open_project(arguments: Namespace) -> Project:
    """The project for a command, whether or not it has the project options."""
    from stilltrue.app.project import Options, Project

    given = vars(arguments)
    options = Options(
        config=given.get("config"),
        baseline=given.get("baseline"),
        plugins=tuple(given.get("plugin", ())),
        cache=not given.get("no_cache"),
        # Forking without exec is dependable only on Linux.
        jobs=min(len(os.sched_getaffinity(0)), 8) if sys.platform == "linux" else 1,
        progress=_progress if sys.stderr.isatty() else None,
    )
    replay = given.get("replay")
    return Project(arguments.folder, options, replay and replay.glance)


def split_place(project: Project, given: str) -> tuple[str, int | None]:
    """`PATH[:LINE]` as a repository path and a line."""
    path, colon, line = given.rpartition(":")
    if colon and line.isdecimal():
        return project.relative(path), int(line)
    return project.relative(given), None


def wants_colour() -> bool:
    terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return not os.environ.get("NO_COLOR") and (terminal or bool(os.environ.get("FORCE_COLOR")))


def say(*lines: str) -> None:
    """Print lines that may hold the repository's text."""
    from stilltrue.reports.view import one_line

    for line in lines:
        print(one_line(line))


def complain(message: str) -> None:
    from stilltrue.reports.view import printable

    for line in printable(message).split("\n"):
        print(f"stilltrue: {line}", file=sys.stderr)


def _progress(items: Iterable[Any], total: int) -> Iterable[Any]:
    """Show a bar for what is left once the work has taken a while."""
    from time import monotonic

    remaining, started = iter(items), monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if monotonic() - started > PROGRESS_DELAY:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # Its thread would make a later fork unsafe.
            yield from tqdm(remaining, "checking", total, initial=done, leave=False, unit=" files")

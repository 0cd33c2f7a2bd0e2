"""`stilltrue init`, `doctor` and `demo`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from stilltrue.cli.shared import Commands, add_command, open_project, say, wants_colour

if TYPE_CHECKING:
    from stilltrue.app.doctor import Status
    from stilltrue.app.init import Setup

_TONES = {"ok": "32", "warning": "1;33", "failure": "1;31"}


def add_commands(commands: Commands) -> None:
    init = add_command(commands, "init", "write a configuration and a pre-commit hook entry", _init)
    init.add_argument(
        "--agents",
        action="store_true",
        help="also install the decision record hooks, the MCP server and the edit-time hook",
    )
    add_command(commands, "doctor", "examine git, grammars, cache, configuration, hooks", _doctor)
    add_command(commands, "demo", "show the tool at work in a temporary repository", _demo)


def _init(arguments: Namespace) -> int:
    from stilltrue.app.doctor import OWN_CONFIG
    from stilltrue.app.init import Setup

    with open_project(arguments) as project:
        setup = Setup(project, arguments.agents)
    say(*_found(setup))
    for path in setup.written or ["nothing"]:
        say(f"wrote {path}", *(_proposed(setup) if path == OWN_CONFIG else ()))
    print()
    return _conclude(setup.statuses, setup.last_steps)


def _doctor(arguments: Namespace) -> int:
    from stilltrue.app.doctor import examine

    with open_project(arguments) as project:
        return _conclude(examine(project))


def _demo(arguments: Namespace) -> int:
    from stilltrue.app.demo import SCENES, play

    play(SCENES, lambda text: print(text, end="", flush=True), wants_colour())
    print("Try `stilltrue check` in a repository of your own, then `stilltrue init`.")
    return 0


def _found(setup: Setup) -> Iterator[str]:
    from collections import Counter

    from stilltrue.reports.findings import STATES, state

    results = setup.survey.results
    if not results:
        return
    counts = Counter((result.rule, state(result)) for result in results)
    rules = sorted({result.rule for result in results})
    width = max(map(len, rules))
    yield f"{'found':{width}}" + "".join(f"{column:>12}" for column in STATES)
    for rule in rules:
        yield f"{rule:{width}}" + "".join(f"{counts[rule, column]:>12}" for column in STATES)
    yield ""


def _proposed(setup: Setup) -> Iterator[str]:
    for key, values in setup.proposed.items():
        names = (
            value if isinstance(value, str) else value.get("name") or " ".join(value["paths"])
            for value in values
        )
        yield f"  {key}: {', '.join(names)}"


def _conclude(statuses: list[Status], last_steps: Sequence[str] = ()) -> int:
    from stilltrue.model.wording import plural
    from stilltrue.reports.colour import painted
    from stilltrue.reports.view import one_line

    width = max(len(status.subject) for status in statuses)
    for status in statuses:
        level = painted(f"{status.level:7}", _TONES[status.level], wants_colour())
        first, *more = map(one_line, status.message.split("\n"))
        print(f"{level}  {status.subject:{width}}  {first}")
        say(*(" " * (width + 11) + line for line in more))
    failures, warnings = (
        sum(s.level == level for s in statuses) for level in ("failure", "warning")
    )
    steps = [*(step for status in statuses for step in status.steps), *last_steps]
    verdict = "Not ready" if failures else "Ready after the steps below" if steps else "Ready"
    counts = [plural(n, word) for n, word in ((failures, "failure"), (warnings, "warning")) if n]
    say("", f"{verdict}{': ' * bool(counts)}{', '.join(counts)}.", *(f"  {s}" for s in steps))
    return 2 if failures else 0

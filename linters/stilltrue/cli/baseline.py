"""`stilltrue baseline`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from stilltrue.cli.shared import (
    Commands,
    add_command,
    add_project_options,
    open_project,
    say,
    split_place,
)

if TYPE_CHECKING:
    from stilltrue.app.baseline import Update


def add_commands(commands: Commands) -> None:
    group = add_command(commands, "baseline", "keep the register of unverified claims")
    verbs = group.add_subparsers(metavar="VERB", required=True)
    add = add_command(verbs, "add", "register unverified claims and raise frozen_count", _add)
    add.add_argument(
        "places", nargs="*", metavar="PATH[:LINE]", help="default: every unverified claim"
    )
    add.add_argument("--reason", required=True, metavar="TEXT", help="why they are not repaired")
    prune = add_command(verbs, "prune", "remove stale entries and lower the counts", _prune)
    convert = add_command(
        verbs, "import", "convert a home-made gate's citation-baseline.json", _import
    )
    convert.add_argument("file", metavar="FILE")
    for parser in (add, prune, convert):
        add_project_options(parser)


def _add(arguments: Namespace) -> int:
    from stilltrue.app.baseline import add

    with open_project(arguments) as project:
        places = [split_place(project, given) for given in arguments.places]
        return _tell("registered", add(project, places, arguments.reason))


def _prune(arguments: Namespace) -> int:
    from stilltrue.app.baseline import prune

    with open_project(arguments) as project:
        return _tell("removed", prune(project))


def _import(arguments: Namespace) -> int:
    from stilltrue.app.baseline import convert

    with open_project(arguments) as project:
        update = convert(project, arguments.file)
    _tell("registered", update)
    return 1 if update.drift and not update.changed else 0


def _tell(verb: str, update: Update) -> int:
    from stilltrue.model.wording import plural
    from stilltrue.reports.view import place

    say(*(f"{verb} {entry}" for entry in update.changed))
    say(*(f"drift, not registered: {place(r.claim)}: {r.claim.message}" for r in update.drift))
    say(*(f"not registered: {why}" for why in update.skipped))
    count = plural(len(update.changed), "entry", "entries")
    say(f"{count} {verb}; frozen_count is {update.baseline.frozen_count}.")
    return 0

"""`stilltrue box` and `stilltrue route`."""

from __future__ import annotations

import sys
import time
from argparse import ArgumentParser, Namespace

from stilltrue.cli.shared import Commands, add_command, complain, open_project, say


def add_commands(commands: Commands) -> None:
    group = add_command(commands, "box", "list, tick and gate the checkboxes of a Markdown file")
    verbs = group.add_subparsers(metavar="VERB", required=True)
    _add_place(add_command(verbs, "list", "number the boxes", _list), None)
    check = add_command(verbs, "check", "tick boxes, and stamp who did", _check)
    _add_place(check, None)
    # With "*", argparse before 3.12 would reject numbers that come after an option.
    numbers = check.add_argument(
        "numbers", nargs="+", type=int, metavar="N", help="as `box list` numbers them; or --all"
    )
    numbers.required = False
    check.add_argument("--all", action="store_true", help="every box")
    check.add_argument("--off", action="store_true", help="untick instead")
    check.add_argument("--by", default="", metavar="WHO", help="default: process:check")
    _add_place(add_command(verbs, "gate", "pass only if every box is ticked", _gate), "EXIT")
    route = add_command(commands, "route", "say how much process the change needs", _route)
    route.add_argument(
        "--since", metavar="REF", help="the change since the merge base; default: uncommitted"
    )
    route.add_argument("--question", action="store_true", help="the work is to answer a question")


def _add_place(parser: ArgumentParser, section: str | None) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--section",
        metavar="S",
        default=section,
        help=f"the heading, in any case; default: {section or 'the whole file'}",
    )


def _row(number: int, done: bool, text: str) -> str:
    return f"{number}. [{'x' if done else ' '}] {text}"


def _list(arguments: Namespace) -> int:
    from stilltrue.app.boxes import list_boxes

    with open_project(arguments) as project:
        path = project.relative(arguments.file)
        listing = list_boxes(project, path, arguments.section)
    say(*(_row(number, box.done, box.text) for number, box in enumerate(listing.boxes, 1)))
    if not listing.boxes:
        say("no boxes")
    for warning in listing.warnings:
        complain(f"{path}:{warning.line}: {warning.message}")
    return 0


def _check(arguments: Namespace) -> int:
    from stilltrue.app.boxes import Order, Signature, check_boxes
    from stilltrue.model.errors import UsageError
    from stilltrue.model.wording import plural

    if arguments.all == bool(arguments.numbers):
        raise UsageError("give either the numbers of the boxes or --all; `box list` numbers them")
    done = not arguments.off
    at_terminal = bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
    signature = Signature(arguments.by, time.strftime("%Y-%m-%d"), at_terminal)
    order = Order(arguments.numbers, done, arguments.section, signature)
    with open_project(arguments) as project:
        path = project.relative(arguments.file)
        ticking = check_boxes(project, path, order)
    say(*(_row(number, done, box.text) for number, box in ticking.moved.items()))
    say(*(f"{_row(n, done, box.text)} (unchanged)" for n, box in ticking.unchanged.items()))
    if not ticking.moved:
        count = plural(len(ticking.unchanged), "box", "boxes")
        say(f"{count} unchanged in {path}; nothing was written.")
        return 0
    count = plural(len(ticking.moved), "box", "boxes")
    record = "stamped" if ticking.stamped else "no stamp, since it has no `---` front matter"
    say(f"{count} {'ticked' if done else 'unticked'} in {path}; {record}.")
    return 0


def _gate(arguments: Namespace) -> int:
    from stilltrue.app.boxes import gate_boxes
    from stilltrue.reports.view import place

    with open_project(arguments) as project:
        path = project.relative(arguments.file)
        gating = gate_boxes(project, path, arguments.section)
    say(*(f"{place(fault)}: {fault.message}" for fault in gating.faults))
    total = gating.met + sum(fault.verdict == "drift" for fault in gating.faults)
    tally = f"{gating.met}/{total} exit criteria met"
    verdicts = (f"passes ({tally}, {gating.credit})", f"fails ({tally})", "could not be verified")
    say(f"{path} {verdicts[gating.exit_code]}")
    return gating.exit_code


def _route(arguments: Namespace) -> int:
    from stilltrue.app.route import route

    with open_project(arguments) as project:
        found = route(project, arguments.since, arguments.question)
    if found is None:
        say("Nothing has changed, so there is nothing to route; --since REF reads commits too.")
        return 0
    say(f"route: {found.rung.name}", *(f"why: {reason}" for reason in found.reasons))
    say(f"owes: {found.rung.owes}", f"persists: {found.rung.persists}")
    if found.security:
        say("HARD-STOP: this is a security change, which needs a human.")
    say(*(f"covered by: {path}" for path in found.covered_by))
    say(*(f"no open node covers: {what}" for what in found.uncovered))
    say("A diff cannot show unknowns or intent: if the work has either in doubt, go a rung up.")
    return 1 if found.uncovered else 0

"""Print, as JSON, the command tree that a program builds when it really runs.

Usage: python probe.py MODULE:ATTRIBUTE. This file imports nothing of stilltrue, since it runs with
the program's own interpreter and dependencies.
"""

import argparse
import importlib
import importlib.util
import json
import sys
from contextlib import suppress
from pkgutil import resolve_name


class Built(BaseException):
    """Carries the tree out past the program's own handlers."""


def of_argparse(parser):
    commands = {}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            commands |= {name: of_argparse(child) for name, child in action.choices.items()}
    return {"flags": sorted(parser._option_string_actions), "commands": commands}


def of_click(command, parent=None):
    """Typer's commands have the same shape as Click's."""
    context = command.context_class(command, parent=parent, **command.context_settings)
    options = [p for p in command.get_params(context) if p.param_type_name == "option"]
    names = command.list_commands(context) if hasattr(command, "list_commands") else ()
    return {
        "flags": sorted(name for option in options for name in option.opts + option.secondary_opts),
        "commands": {name: of_click(command.get_command(context, name), context) for name in names},
    }


def stop_with(describe):
    def stop(self, *arguments, **keywords):
        raise Built(describe(self))

    return stop


def tree_of(start):
    """Call `start`, which must ask for help, and catch the parser that would give it."""
    argparse.ArgumentParser.print_help = stop_with(of_argparse)
    if importlib.util.find_spec("click"):
        command = importlib.import_module("click").Command
        command.__call__ = command.main = stop_with(of_click)
    if importlib.util.find_spec("typer"):
        typer = importlib.import_module("typer.main")
        typer.Typer.__call__ = stop_with(lambda app: of_click(typer.get_command(app)))
    try:
        with suppress(SystemExit):
            start()
    except Built as built:
        return built.args[0]
    raise SystemExit("the program never parsed its command line")


if __name__ == "__main__":
    target, sys.argv = sys.argv[1], ["program", "--help"]
    print("\n" + json.dumps(tree_of(lambda: resolve_name(target)())), file=sys.__stdout__)

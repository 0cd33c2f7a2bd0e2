"""Following a program from its entry point to the moment when it parses its command line."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from stilltrue import File, Workspace
from stilltrue.syntax import python
from stilltrue_rules.verbs.frameworks import argparse_model, click_model, typer_model
from stilltrue_rules.verbs.frameworks.node import Node, Reading, Started
from stilltrue_rules.verbs.programs import ADDING, Survey
from stilltrue_rules.verbs.scripts import Entry
from stilltrue_rules.verbs.static.interpreter import MAX_STEPS, Interpreter, TooComplexError
from stilltrue_rules.verbs.static.values import (
    ARGV,
    Arguments,
    Function,
    Module,
    Object,
    Value,
    forced,
    options,
)
from stilltrue_rules.verbs.tree import Command

_REGISTERING = frozenset(("add_command", "add_parser", "add_typer", "command", "group"))
_REGISTRATION = re.compile(r"(?<![\w.])(\w+)\.(?:add_command|add_typer|command)\(")
_BUILDS = re.compile(r"Parser\(|Typer\(|Group\(|\.group\(")


def read(workspace: Workspace, entry: Entry, surveys: tuple[Survey, ...]) -> Command | str:
    """The program's commands, or why there are none to be read."""
    file = workspace.file(entry.path)
    if not file:
        return f"{entry.path} does not exist"
    if error := python.syntax_error(file):
        return f"{entry.path} cannot be parsed at line {error[0]}: {error[1]}"
    try:
        return _Reader(workspace, entry, file).read(surveys)
    except (TooComplexError, RecursionError):
        return f"{entry.path} takes too many steps to follow"


class _Reader:
    def __init__(self, workspace: Workspace, entry: Entry, file: File) -> None:
        self._entry = entry
        self._run = Interpreter(workspace, entry.root, file)
        self._reading = Reading(self._run)
        self._reading.drops_suffixes = not entry.old_click
        self._returned: list[Node] = []
        for framework in (argparse_model, click_model, typer_model):
            framework.install(self._reading)

    def read(self, surveys: tuple[Survey, ...]) -> Command | str:
        run, reading = self._run, self._reading
        finished = self._attempt(self._enter)
        reading.listening = False
        run.steps_left = MAX_STEPS
        if not finished and not reading.started:
            reading.lost_commands = reading.lost_flags = "it takes too many steps to follow"
        if any(node.is_global for node in reading.nodes):
            self._import_the_rest(surveys)
            self._open_for_unfollowed_functions()
        candidates = reading.started or self._returned or _outermost(reading.nodes)
        if not candidates:
            return f"no argparse, Click or Typer parser is reached from {self._entry.path}"
        if run.unreadable:
            reading.lost_commands = reading.lost_flags = f"{run.unreadable[0]} cannot be parsed"
        trees = list(dict.fromkeys(node.freeze("") for node in candidates))
        tree = max(trees, key=lambda t: (len(list(t.walk())), len(t.flags)))
        doubt = run.rewrite
        if len(trees) > 1:
            doubt = f"{self._entry.path} chooses between several parsers"
        elif not reading.started and not self._returned:
            doubt = f"{self._entry.path} could not be followed to where it parses"
        return replace(
            tree,
            open_commands=tree.open_commands or doubt,
            open_flags=tree.open_flags or doubt,
            by_hand=tuple(map(str, run.compared_words)),
        )

    def _attempt(self, work: Callable[..., object], *arguments: str) -> bool:
        try:
            with suppress(Started):
                work(*arguments)
        except (TooComplexError, RecursionError):
            return False
        return True

    def _enter(self) -> None:
        run, entry = self._run, self._entry
        module = run.load(entry.module, entry.path, as_main=not entry.attribute)
        if entry.attribute:
            target: Value = module
            for name in entry.attribute.split("."):
                target = run.objects.attribute(target, name)
            self._invoke(target)
            return
        for target in _likely_entries(module):
            if not self._reading.started and not self._returned:
                self._invoke(target)

    def _invoke(self, target: Value) -> None:
        """Call it as a console script does. A function that builds the parser will also do."""
        required = []
        if isinstance(target, Function):
            required = [ARGV for p in target.node.args.args if p.arg not in target.defaults]
        if isinstance(target, argparse_model.Parser):
            self._returned = [target]
        else:
            result = self._run.call(target, Arguments(required))
            self._returned = [option for option in options(result) if isinstance(option, Node)]

    def _import_the_rest(self, surveys: tuple[Survey, ...]) -> None:
        """Modules may register on a global group as they are imported, in ways that we do not see.

        So every module of the package is followed that, at import, calls a registering method or
        something from a module that holds such a group.
        """
        run = self._run
        while True:
            homes = {node.place.file.path for node in self._reading.nodes if node.is_global}
            names = _REGISTERING | {
                name
                for path in homes & run.modules.keys()
                for name, value in run.modules[path].scope.names.items()
                if isinstance(value, Object)
            }
            due = [s for s in surveys if s.path not in run.modules and names.intersection(s.calls)]
            if not due:
                return
            for survey in due:
                name = survey.path[len(self._entry.root) : -len(".py")].removesuffix("/__init__")
                if not self._attempt(run.load, name.replace("/", "."), survey.path):
                    self._reading.lost_commands = f"{survey.path} takes too many steps to follow"

    def _open_for_unfollowed_functions(self) -> None:
        """A function that registers on a global group may be called from where we did not look."""
        for module in list(self._run.modules.values()):
            file = module.file
            readable = file if file and file.path not in self._run.unreadable else None
            tree = python.parse(readable) if readable and ADDING.search(readable.text) else None
            for function in tree.body if tree else ():
                if isinstance(function, ast.FunctionDef) and function not in self._run.entered:
                    for name in _registers_on(module, function):
                        if isinstance(group := self._run.lookup(name, module.scope), Node):
                            group.open(commands=f"`{function.name}` may add commands to it")


def _outermost(nodes: list[Node]) -> list[Node]:
    """Those that are registered under no other, largest first."""
    nested = {id(child) for node in nodes for child in node.nested()}
    return sorted((n for n in nodes if id(n) not in nested), key=lambda n: -len(n.nested()))


def _registers_on(module: Module, function: ast.FunctionDef) -> Iterator[str]:
    lines = module.file.lines[function.lineno : function.end_lineno] if module.file else []
    parameters = {parameter.arg for parameter in function.args.args}
    for name in _REGISTRATION.findall("\n".join(lines)):
        if name not in parameters:
            yield name


def _likely_entries(module: Module) -> Iterator[Value]:
    """Where a file's program starts, if running it as a script starts nothing."""
    names = module.scope.names
    if "main" in names and not isinstance(names["main"], Node):
        yield forced(names["main"])
    yield from _outermost([value for value in names.values() if isinstance(value, Node)])
    for value in list(names.values()):
        if isinstance(value, Function) and _BUILDS.search(ast.unparse(value.node)):
            yield value

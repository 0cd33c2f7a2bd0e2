"""Typer, which turns its registrations into Click's commands when the program starts."""

from __future__ import annotations

import ast
from functools import partial

from stilltrue_rules.verbs.frameworks import click_model
from stilltrue_rules.verbs.frameworks.click_model import ClickCommand, ClickGroup, Parameter
from stilltrue_rules.verbs.frameworks.node import Node, Reading
from stilltrue_rules.verbs.static.values import (
    DATUM,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    External,
    Function,
    Generic,
    Native,
    Object,
    Unknown,
    Value,
    either,
    forced,
    options,
    strings,
    truth,
)
from stilltrue_rules.verbs.tree import Flag

_COMPLETION = (Flag(("--install-completion",)), Flag(("--show-completion",)))
_PASSED_ON = ("add_help_option", "chain", "context_settings", "hidden")
_BOOL = External("builtins.bool")


def install(reading: Reading) -> None:
    library = reading.run.library

    def run_function(call: Arguments) -> Value:
        app = App(reading)
        app.do_init(Arguments([], {"add_completion": False}))
        app.commands.append((Arguments(), call.get("function", 0)))
        return app.do_call(Arguments())

    def get_command(call: Arguments) -> Value:
        app = call.get("typer_instance", 0)
        return app.built() if isinstance(app, App) else UNKNOWN

    library.harmless.add("typer")
    for module in ("typer", "typer.main", "typer.params"):
        library.classes[f"{module}.Typer"] = partial(App, reading)
        library.functions |= {
            f"{module}.Argument": partial(_Info, False),
            f"{module}.Option": partial(_Info, True),
            f"{module}.get_command": get_command,
            f"{module}.run": run_function,
        }
    library.classes["typer.core.TyperCommand"] = partial(ClickCommand, reading)
    library.classes["typer.core.TyperGroup"] = partial(ClickGroup, reading)


class _Info(Object):
    """What `typer.Option` and `typer.Argument` give."""

    def __init__(self, is_option: bool, call: Arguments) -> None:
        super().__init__()
        self.is_option = is_option
        self.call = call


class App(Node):
    def __init__(self, reading: Reading, cls: Class | None = None) -> None:
        super().__init__(reading, cls)
        self.settings = Arguments()
        self.callback: Arguments | None = None
        self.commands: list[tuple[Arguments, Value]] = []
        self.groups: list[tuple[Arguments, Value]] = []

    def escape(self, reason: str) -> None:
        self.open(reason, reason)

    def modelled(self, name: str) -> Value:
        if name.startswith("registered_"):
            self.open(commands=self.run.because(f"its `{name}` is used"))
        return super().modelled(name)

    def nested(self) -> list[Value]:
        return [value for _, value in (*self.commands, *self.groups)]

    def do_init(self, call: Arguments) -> None:
        self.settings = call

    def do_call(self, call: Arguments) -> Value:
        for words in options(call.get("args", 0)):
            self.reading.start(self, words)
        return UNKNOWN

    def do_command(self, call: Arguments) -> Value:
        def register(given: Arguments) -> Value:
            self.commands += [(call, function) for function in options(given.get("", 0))]
            return given.get("", 0)

        return Native(register, self)

    def do_callback(self, call: Arguments) -> Value:
        def register(given: Arguments) -> Value:
            self.callback = call.over(callback=given.get("", 0))
            return given.get("", 0)

        return Native(register, self)

    def do_add_typer(self, call: Arguments) -> None:
        apps = options(call.get("typer_instance", 0))
        self.groups += [(call, app) for app in apps if app is not None]

    def settled(self, parent: Node | None) -> Node:
        return self.built().settled(parent)

    def built(self) -> ClickCommand:
        """A lone command with no callback is the program itself, and has no name."""
        given = self.settings.keywords
        grouped = self.callback or given.get("callback") or self.groups or self.open_commands
        if grouped or len(self.commands) != 1:
            root: ClickCommand = self._group(Arguments(), ())
        else:
            call, function = self.commands[0]
            root = self._command(
                call.over(context_settings=given.get("context_settings")), function
            )
            root.collapsed = "".join(strings([root.attributes["name"]])[0][:1])
        if truth(given.get("add_completion", True)) is not False:
            root.flags += _COMPLETION
        return root

    def _group(self, added_with: Arguments, above: tuple[App, ...]) -> ClickCommand:
        layers = (self.settings, self.callback or Arguments(), added_with)
        given = {key: value for layer in layers for key, value in layer.keywords.items()}
        self.run.place = self.place
        group = self._build(given, given.get("callback"), click_model.GROUP)
        group.open(self.open_commands, self.open_flags)
        for call, function in self.commands:
            command = self._command(call, function)
            group.adopt(command.attributes["name"], command)
        for call, app in self.groups:
            self._nest(group, call, app, (*above, self))
        return group

    def _nest(self, group: Node, call: Arguments, app: Value, above: tuple[App, ...]) -> None:
        if isinstance(app, App) and app not in above:
            inner = app._group(call, above)
        else:
            inner = ClickGroup(self.reading)
            inner.attributes["name"] = call.get("name")
            inner.escape(f"an app that could not be read is added in {self.place.file.path}")
        if name := inner.attributes["name"]:
            group.adopt(name, inner)
            return
        group.open(commands=inner.open_commands)
        for key, command in inner.children.items():
            group.adopt(key, command)

    def _command(self, call: Arguments, function: Value) -> ClickCommand:
        named = call.positional[0] if call.positional else call.keywords.get("name")
        derived = click_model.name_from(getattr(function, "function", function))
        name = either(option or derived for option in options(named))
        self.run.place = getattr(function, "place", self.place)
        command = self._build(call.keywords | {"name": name}, function, click_model.COMMAND)
        if call.partial:
            command.open(flags=self.run.because("its settings are computed"))
        return command

    def _build(self, given: dict[str, Value], function: Value, kind: External) -> ClickCommand:
        keywords = {key: given[key] for key in _PASSED_ON if key in given}
        keywords |= {"name": given.get("name"), "callback": function}
        keywords["params"] = [] if function is None else self._parameters(function)
        command = click_model.build(
            self.reading, given.get("cls") or kind, Arguments([], keywords), kind
        )
        command.open(flags=getattr(function, "escaped", ""))
        return command

    def _parameters(self, function: Value) -> list[Value]:
        skipped = isinstance(function, Bound)
        function = function.function if skipped else function
        seen = []
        while isinstance(function, Function) and function not in seen:
            seen.append(function)
            if {"__signature__", "__annotations__"} & function.attributes.keys():
                break
            if "__wrapped__" not in function.attributes:
                signature = function.node.args
                named = [*signature.posonlyargs, *signature.args, *signature.kwonlyargs]
                found = (self._parameter(function, node) for node in named[skipped:])
                return [parameter for parameter in found if parameter]
            function = function.attributes["__wrapped__"]
        return [UNKNOWN]

    def _parameter(self, function: Function, node: ast.arg) -> Value:
        kinds, marks = _flattened(self._annotation(function, node.annotation))
        if any(isinstance(kind, External) and kind.name.endswith(".Context") for kind in kinds):
            return None
        default = forced(function.defaults.get(node.arg, ...))
        annotated = next((mark for mark in marks if isinstance(mark, _Info)), None)
        info = annotated or (default if isinstance(default, _Info) else None)
        if info is None:
            # Any of these may hide a `typer.Option` with other names.
            parts = (*kinds, *marks, *options(default))
            if any(isinstance(part, Unknown) and part is not DATUM for part in parts):
                return UNKNOWN
            info = _Info(default is not ..., Arguments())
        is_flag = _BOOL in kinds and info.is_option
        # In `Annotated` there is no default, so the first argument is already a name.
        declared = [d for d in info.call.positional[0 if annotated else 1 :] if d is not ...]
        if not declared or not info.is_option:
            name = node.arg.replace("_", "-")
            declared = [f"--{name}/--no-{name}" if is_flag else f"--{name}"]
        parameter = Parameter(info.is_option)
        keywords = {k: v for k, v in info.call.keywords.items() if k in ("count", "hidden")}
        keywords |= {"is_flag": is_flag, "nargs": _nargs(kinds, info, default)}
        parameter.do_init(Arguments([declared if info.is_option else [node.arg]], keywords))
        return parameter

    def _annotation(self, function: Function, node: ast.expr | None) -> Value:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            try:
                node = ast.parse(node.value, mode="eval").body
            except (SyntaxError, ValueError):
                return UNKNOWN
        return self.run.expressions.value(node, function.scope)


def _flattened(annotation: Value) -> tuple[list[Value], list[Value]]:
    """The types that an annotation allows, and the metadata of its `Annotated`."""
    if not isinstance(annotation, Generic):
        return options(annotation), []
    if annotation.origin == "Annotated" and annotation.arguments:
        kinds, marks = _flattened(annotation.arguments[0])
        return kinds, marks + annotation.arguments[1:]
    if annotation.origin not in ("Optional", "Union"):
        return [annotation], []
    parts = [_flattened(argument) for argument in annotation.arguments]
    return [k for kinds, _ in parts for k in kinds], [m for _, marks in parts for m in marks]


def _nargs(kinds: list[Value], info: _Info, default: Value) -> Value:
    for kind in kinds:
        if isinstance(kind, Generic) and kind.origin.lower() == "tuple":
            return len(kind.arguments)
        if isinstance(kind, Unknown) or (isinstance(kind, Generic) and not info.is_option):
            return UNKNOWN
    return 1 if info.is_option or default is ... else UNKNOWN

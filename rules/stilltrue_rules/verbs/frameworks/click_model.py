"""Click, and the packages that stand in for it."""

from __future__ import annotations

from functools import partial

from stilltrue_rules.verbs.frameworks.node import Node, Reading
from stilltrue_rules.verbs.static.library import unchanged
from stilltrue_rules.verbs.static.values import (
    UNKNOWN,
    Arguments,
    Class,
    External,
    Function,
    Native,
    Object,
    Text,
    Value,
    either,
    is_complete,
    options,
    strings,
    truth,
)
from stilltrue_rules.verbs.tree import VARIABLE, Flag, Positional

COMMAND, GROUP = External("click.Command"), External("click.Group")
_STAND_INS = ("rich_click", "asyncclick", "cloup")
_DROPPED_SUFFIXES = ("command", "cmd", "group", "grp")
_READY_MADE = {
    "confirmation_option": ("--yes", True),
    "help_option": ("--help", True),
    "password_option": ("--password", False),
    "version_option": ("--version", True),
}
_RESOLVING = ("get_command", "resolve_command")
_CONTAINERS = ("", "core.", "decorators.", "rich_command.")


def install(reading: Reading) -> None:
    run, library = reading.run, reading.run.library

    def lose(call: Arguments) -> Value:
        reading.lost_commands = run.because("commands are added where they could not be traced")
        return UNKNOWN

    library.aliases |= dict.fromkeys(_STAND_INS, "click")
    library.harmless.add("click")
    library.lost_methods |= dict.fromkeys(("add_command", "add_typer", "command"), lose)
    functions = {
        "_param_memo": partial(_attach, reading),
        "argument": partial(_parameter_decorator, reading, False),
        "command": partial(_command_decorator, reading, None, COMMAND),
        "group": partial(_command_decorator, reading, None, GROUP),
        "make_pass_decorator": lambda call: Native(unchanged),
        "option": partial(_parameter_decorator, reading, True),
        **dict.fromkeys(("pass_context", "pass_obj"), unchanged),
        **{name: partial(_ready_made, reading, name) for name in _READY_MADE},
    }
    classes = {
        "Argument": partial(Parameter, False),
        "Option": partial(Parameter, True),
        **dict.fromkeys(("Command", "RichCommand"), partial(ClickCommand, reading)),
        **dict.fromkeys(
            ("CommandCollection", "Group", "MultiCommand", "RichGroup"),
            partial(ClickGroup, reading),
        ),
    }
    for container in _CONTAINERS:
        library.functions |= {f"click.{container}{k}": v for k, v in functions.items()}  # type: ignore[misc]
        library.classes |= {f"click.{container}{k}": v for k, v in classes.items()}  # type: ignore[misc]


class Parameter(Object):
    def __init__(self, is_option: bool, cls: Class | None = None) -> None:
        super().__init__(cls)
        self.is_option = is_option
        self.declarations: list[Value] = [UNKNOWN]
        self.call = Arguments()

    def do_init(self, call: Arguments) -> None:
        given = call.get("param_decls", 0)
        self.declarations = given if isinstance(given, list) else [UNKNOWN]
        self.call = call

    def add_to(self, command: Node) -> None:
        declared, complete = strings(self.declarations)
        if not self.is_option:
            command.positionals.append(Positional("".join(declared[:1]), self._values(False)))
            return
        if not complete:
            command.open(flags=f"an option's name is computed in {command.place.file.path}")
        spelled = [text for text in declared if not text.isidentifier()]
        parts = [text.split(";" if text.startswith("/") else "/", 1) for text in spelled]
        names = tuple(name.strip() for part in parts for name in part if name.strip())
        values = self._values(any(len(part) > 1 for part in parts))
        command.flags.append(Flag(names, values, truth(self.call.get("hidden")) is True))

    def _values(self, paired: bool) -> int:
        get = self.call.get
        is_flag, has_value = get("is_flag"), get("flag_value") is not None
        if paired or is_flag is True or get("count") is True or (has_value and is_flag is None):
            return 0
        if self.cls or has_value or truth(is_flag) is None or get("prompt_required") is False:
            return VARIABLE
        nargs = get("nargs", default=len(kind) if isinstance(kind := get("type"), list) else 1)
        optional = not self.is_option and (get("required") is False or get("default") is not None)
        return nargs if isinstance(nargs, int) and not optional else VARIABLE


class ClickCommand(Node):
    def __init__(self, reading: Reading, cls: Class | None = None) -> None:
        super().__init__(reading, cls)
        self.attributes |= {"params": [], "context_settings": {}, "name": UNKNOWN}
        self.has_help = True
        self.help_names: Value = ["--help"]

    def escape(self, reason: str) -> None:
        self.open(commands=reason * self.is_group, flags=reason)

    def do_init(self, call: Arguments) -> None:
        given = call.keywords
        self.attributes["name"] = call.get("name", 0)
        self.attributes["callback"] = given.get("callback", UNKNOWN)
        self.attributes["params"] = self.run.items(call.get("params") or [])
        self.attributes["context_settings"] = call.get("context_settings") or {}
        self.hidden = truth(given.get("hidden")) is True
        self.has_help = truth(given.get("add_help_option", True)) is not False
        self.aliases = strings(self.run.items(given.get("aliases") or []))[0]
        reason = self.overrides("parse_args", "make_context", "main", "__call__", may_wrap=True)
        if reason := reason or self.overrides("get_params", "make_parser"):
            self.escape(reason)

    def do_main(self, call: Arguments) -> Value:
        for words in options(call.get("args", 0)):
            self.reading.start(self, words)
        return UNKNOWN

    do_call = do_main

    def settled(self, parent: Node | None) -> Node:
        for parameter in (p for v in self.run.items(self.attributes["params"]) for p in options(v)):
            if isinstance(parameter, Parameter):
                parameter.add_to(self)
            else:
                self.open(flags=f"its parameters are computed in {self.place.file.path}")
        self.attributes["params"] = []
        if isinstance(parent, ClickCommand):
            self.help_names = parent.help_names
            self.passes_on |= parent.passes_on
        self._apply(self.attributes["context_settings"])
        if self.has_help:
            self.flags.append(Flag(tuple(map(str, strings(self.run.items(self.help_names))[0]))))
        return self

    def _apply(self, settings: Value) -> None:
        where = self.place.file.path
        if not isinstance(settings, dict) or not is_complete(settings):
            self.open(flags=f"its `context_settings` are computed in {where}")
            self.help_names = ["-h", "--help"]
            return
        if self.cls:
            inherited = ("ignore_unknown_options", "allow_interspersed_args")
            own = {key: self.run.objects.defines(self.cls, key) for key in inherited}
            settings = {key: value for key, value in own.items() if value is not None} | settings
        self.help_names = settings.get("help_option_names", self.help_names)
        self.passes_on |= settings.get("allow_interspersed_args", True) is not True
        if truth(settings.get("ignore_unknown_options")) is not False:
            self.open(flags=f"`ignore_unknown_options` lets any flag through in {where}")
        if "token_normalize_func" in settings:
            reason = f"`token_normalize_func` changes names in {where}"
            self.reading.lost_commands = self.reading.lost_flags = reason


class ClickGroup(ClickCommand):
    def __init__(self, reading: Reading, cls: Class | None = None) -> None:
        super().__init__(reading, cls)
        self.is_group = True
        self.attributes["commands"] = {}

    def do_init(self, call: Arguments) -> None:
        super().do_init(call)
        self.passes_on = truth(call.keywords.get("chain")) is True
        self.open(commands=self.overrides(*_RESOLVING))
        commands = call.keywords.get("commands") or []
        if isinstance(commands, dict):
            self.attributes["commands"] = dict(commands)
        else:
            for command in self.run.items(commands):
                self.do_add_command(Arguments([command]))
        if "sources" in call.keywords:
            self.do_add_source(call)

    def do_add_source(self, call: Arguments) -> None:
        self.open(commands=self.run.because("it is a `CommandCollection`"))

    def do_add_command(self, call: Arguments) -> None:
        for command in options(call.get("cmd", 0)):
            name = call.get("name", 1) or self.run.objects.attribute(command, "name")
            if command is not None:
                self.adopt(name, self._known(command))

    def _known(self, command: Value) -> Node:
        if isinstance(command, Node):
            return command
        stand_in = ClickGroup(self.reading)
        stand_in.escape(self.run.because("it is defined where it could not be read, and added"))
        return stand_in

    def adopt(self, name: Value, child: Node) -> None:
        super().adopt(name, child)
        if isinstance(commands := self.attributes["commands"], dict):
            commands.update(dict.fromkeys(strings([name])[0], child))

    def do_command(self, call: Arguments) -> Value:
        return _command_decorator(self.reading, self, self._default("command_class", COMMAND), call)

    def do_group(self, call: Arguments) -> Value:
        cls = self._default("group_class", GROUP)
        own_kind = cls == External("builtins.type")
        return _command_decorator(
            self.reading, self, (self.cls or GROUP) if own_kind else cls, call
        )

    def _default(self, name: str, otherwise: External) -> Value:
        inherited = self.cls and self.run.objects.defines(self.cls, name)
        return self.attributes.get(name) or inherited or otherwise

    def do_result_callback(self, call: Arguments) -> Value:
        return Native(unchanged)

    def settled(self, parent: Node | None) -> Node:
        commands = self.attributes["commands"]
        entries = list(commands.items()) if isinstance(commands, dict) else [(UNKNOWN, UNKNOWN)]
        self.children = {}
        for name, command in entries:
            self.adopt(name, self._known(command))
        if reason := self.overrides(*_RESOLVING):
            for child in self.children.values():
                if child.attributes.get("callback") in (None, UNKNOWN):
                    child.open(reason, reason)  # It may only hold the place of a lazy one.
        return super().settled(parent)


def build(reading: Reading, cls: Value, call: Arguments, default: External) -> ClickCommand:
    """An instance of the class, or an open stand-in if the class is not one that we can read."""
    command = reading.run.call(cls, call)
    if isinstance(command, ClickCommand):
        return command
    stand_in: ClickCommand = reading.run.call(default, call)
    stand_in.escape(reading.run.because("its class could not be read"))
    return stand_in


def name_from(function: Value) -> Value:
    """Click and Typer both lower a function's name and turn its underscores into dashes."""
    name = function.attributes["__name__"] if isinstance(function, Function) else UNKNOWN
    return (
        Text.at(name.lower().replace("_", "-"), function.place) if isinstance(name, str) else name
    )


def _command_decorator(
    reading: Reading, group: ClickGroup | None, default: Value, call: Arguments
) -> Value:
    run, first = reading.run, call.get("", 0) if call.positional else None

    def decorate(given: Arguments) -> Value:
        function = given.get("", 0)
        if len(options(function)) > 1:
            return either(decorate(Arguments([option])) for option in options(function))
        name = None if first is function else call.get("name", 0)
        name = either(_derived(reading, function) if n is None else n for n in options(name))
        rest = {key: value for key, value in call.keywords.items() if key != "cls"}
        parameters = [*run.items(rest.get("params") or []), *_parameters_of(function)]
        rest |= {"name": name, "callback": function, "params": parameters}
        cls = call.keywords.get("cls") or (call.positional[1:] or [default])[0]
        kind = COMMAND if default == COMMAND else GROUP
        command = build(reading, cls, Arguments([], rest, call.partial), kind)
        command.open(flags=getattr(function, "escaped", ""))
        if group:
            run.call(run.objects.attribute(group, "add_command"), Arguments([command]))
        return command

    return decorate(call) if isinstance(first, Function) else Native(decorate, group)


def _derived(reading: Reading, function: Value) -> Value:
    name = name_from(function)
    if isinstance(name, str) and reading.drops_suffixes:
        stem, _, suffix = name.rpartition("-")
        return Text.at(stem, function.place) if stem and suffix in _DROPPED_SUFFIXES else name
    return name


def _parameters_of(function: Value) -> list[Value]:
    held = (
        function.attributes.get("__click_params__", []) if isinstance(function, Function) else None
    )
    return list(reversed(held)) if isinstance(held, list) else [UNKNOWN]


def _ready_made(reading: Reading, name: str, call: Arguments) -> Value:
    default, is_flag = _READY_MADE[name]
    declared = call.positional[name == "version_option" :] or [default]
    return _parameter_decorator(reading, True, Arguments(declared, {"is_flag": is_flag}))


def _parameter_decorator(reading: Reading, is_option: bool, call: Arguments) -> Value:
    # A class of the project's own keeps the declared names, but may take other values.
    cls = call.keywords.get("cls")
    parameter = Parameter(is_option, cls if isinstance(cls, Class) else None)
    parameter.do_init(Arguments([call.positional], call.keywords, call.partial))

    def decorate(given: Arguments) -> Value:
        target = given.get("", 0)
        _attach(reading, Arguments([target, parameter]))
        return target

    return Native(decorate)


def _attach(reading: Reading, call: Arguments) -> None:
    """Click's `_param_memo`, which decorators of a project's own call too."""
    for target in options(call.get("f", 0)):
        if isinstance(target, Object):
            key = "params" if isinstance(target, Node) else "__click_params__"
            earlier = reading.run.items(target.attributes.get(key, []))
            target.attributes[key] = [*earlier, call.get("param", 1)]

"""argparse."""

from __future__ import annotations

import ast
from functools import partial

from stilltrue_rules.verbs.frameworks.node import Node, Reading
from stilltrue_rules.verbs.static.values import (
    UNKNOWN,
    Arguments,
    Class,
    External,
    Native,
    Object,
    Value,
    options,
    strings,
    truth,
)
from stilltrue_rules.verbs.tree import VARIABLE, Flag, Positional

_SUPPRESS = External("argparse.SUPPRESS")
_REST = (External("argparse.REMAINDER"), External("argparse.PARSER"), "...", "A...")
_NO_VALUE = ("store_true", "store_false", "store_const", "append_const", "count", "help", "version")
_ONE_VALUE = (None, "store", "append", "extend")
_NEGATABLE = External("argparse.BooleanOptionalAction")
_READ_ONLY = ("error", "exit", "format_", "get_default", "print_", "register", "set_defaults")
_MATCHING = ("_parse_known_args", "_parse_optional", "_get_option_tuples", "_get_values")


def install(reading: Reading) -> None:
    run, library = reading.run, reading.run.library

    def lose_flags(call: Arguments) -> Value:
        reading.lost_flags = run.because("flags are added to a parser that could not be traced")
        return UNKNOWN

    def lose_commands(call: Arguments) -> Value:
        reading.lost_commands = run.because("commands are added where they could not be traced")
        # Its flags are then not taken for those of a parser that we know.
        return Parser(reading)

    library.classes["argparse.ArgumentParser"] = partial(Parser, reading)
    library.harmless |= {"argparse", "argcomplete"}
    library.lost_methods |= {"add_argument": lose_flags, "add_parser": lose_commands}


class Parser(Node):
    has_help = True

    def modelled(self, name: str) -> Value:
        if name.startswith(_READ_ONLY):
            return Native(lambda call: UNKNOWN)
        if name in ("_actions", "_subparsers", "_add_action", "_option_string_actions"):
            self.open(flags=self.run.because(f"its `{name}` is used"))
        return super().modelled(name)

    def escape(self, reason: str) -> None:
        # A parser can be given subparsers only once.
        self.open(commands="" if self.is_group else reason, flags=reason)

    def do_init(self, call: Arguments) -> None:
        self.abbreviates = truth(call.get("allow_abbrev", default=True)) is not False
        self.has_help = truth(call.get("add_help", default=True)) is not False
        if self.has_help:
            self.flags.append(Flag(("-h", "--help")))
        if call.get("prefix_chars", default="-") != "-":
            self.open(flags=self.run.because("`prefix_chars` may be set"))
        if reason := self.overrides(*_MATCHING):
            self.open(reason, reason)
        for parent in self.run.items(call.get("parents", default=[]) or []):
            for option in options(parent):
                self._inherit(option)

    def _inherit(self, parent: Value) -> None:
        if not isinstance(parent, Parser):
            self.open(flags=self.run.because("one of its `parents` could not be read"))
            return
        self.flags += parent.flags
        self.positionals += parent.positionals
        self.children |= parent.children
        self.is_group |= parent.is_group
        self.passes_on |= parent.passes_on
        self.open(parent.open_commands * parent.is_group, parent.open_flags)

    def do_add_argument(self, call: Arguments) -> Value:
        names, complete = strings(call.positional)
        if not complete:
            self.open(flags=self.run.because("an argument's name is computed"))
        action, values = call.get("action"), _values(call)
        self.passes_on |= any(option in _REST for option in options(call.get("nargs")))
        if names and names[0].startswith("-"):
            names += self._negations(action, names)
            self.flags.append(Flag(tuple(map(str, names)), values, call.get("help") == _SUPPRESS))
        elif complete and not self.is_group:
            choices, known = strings(self.run.items(call.get("choices") or []))
            name = str(names[0]) if names else ""
            self.positionals.append(Positional(name, values, tuple(map(str, choices)) * known))
        return Object()

    def _negations(self, action: Value, names: list[str]) -> list[str]:
        """An action of the project's own may add `--no-` forms, as the standard one does."""
        found = [
            ancestor
            for option in options(action)
            for ancestor in (
                self.run.objects.lineage(option) if isinstance(option, Class) else [option]
            )
        ]
        if any(a == _NEGATABLE or (isinstance(a, Class) and _says_no(a)) for a in found):
            return [f"--no-{name[2:]}" for name in names if name.startswith("--")]
        return []

    def do_add_argument_group(self, call: Arguments) -> Value:
        return _ArgumentGroup(self)

    do_add_mutually_exclusive_group = do_add_argument_group

    def do_add_subparsers(self, call: Arguments) -> Value:
        self.is_group = True
        if "action" in call.keywords:
            self.open(commands=self.run.because("its subparsers have an `action` of their own"))
        default = self.cls or External("argparse.ArgumentParser")
        return _Subparsers(self, call.keywords.get("parser_class", default))

    def do_parse_args(self, call: Arguments) -> Value:
        for words in options(call.get("args", 0)):
            if isinstance(words, list) and all(isinstance(word, str) for word in words):
                continue  # It parses fixed words, as for its defaults.
            self.reading.start(self, words)
        return UNKNOWN

    do_parse_intermixed_args = do_parse_args

    def do_parse_known_args(self, call: Arguments) -> Value:
        if not self.has_help and not self.is_group:
            # A first look at a few flags, such as `--config`; the real parser follows.
            self.run.compared_words |= dict.fromkeys(n for flag in self.flags for n in flag.names)
            return UNKNOWN
        self.reading.lost_flags = self.run.because("`parse_known_args` lets any flag through")
        return self.do_parse_args(call)

    do_parse_known_intermixed_args = do_parse_known_args


class _ArgumentGroup(Object):
    """Its arguments are its parser's."""

    def __init__(self, parser: Parser) -> None:
        super().__init__()
        self._parser = parser

    def modelled(self, name: str) -> Value:
        return self._parser.modelled(name)

    def escape(self, reason: str) -> None:
        self._parser.open(flags=reason)


class _Subparsers(Object):
    def __init__(self, parser: Parser, parser_class: Value) -> None:
        super().__init__()
        self._parser = parser
        self._class = parser_class

    def escape(self, reason: str) -> None:
        self._parser.open(commands=reason)

    def modelled(self, name: str) -> Value:
        if name in ("choices", "_name_parser_map"):
            return self._parser.children
        return super().modelled(name)

    def do_add_parser(self, call: Arguments) -> Value:
        parser, run = self._parser, self._parser.run
        rest = {k: v for k, v in call.keywords.items() if k not in ("name", "aliases", "help")}
        child = run.call(self._class, Arguments([], rest, call.partial))
        if not isinstance(child, Parser):
            child = Parser(parser.reading)
            child.escape(run.because("its `parser_class` could not be read"))
        child.hidden = call.get("help") == _SUPPRESS
        child.aliases, complete = strings(run.items(call.get("aliases") or []))
        if not complete:
            parser.open(commands=run.because("a command's aliases are computed"))
        parser.adopt(call.get("name", 0), child)
        return child


def _values(call: Arguments) -> int:
    action, nargs = call.get("action"), call.get("nargs")
    if isinstance(nargs, int):
        return nargs
    if nargs is None and (action in _NO_VALUE or action == _NEGATABLE):
        return 0
    return 1 if nargs is None and action in _ONE_VALUE else VARIABLE


def _says_no(action: Class) -> bool:
    texts = (node.value for node in ast.walk(action.node) if isinstance(node, ast.Constant))
    return any(isinstance(text, str) and text.startswith(("--no", "no-")) for text in texts)

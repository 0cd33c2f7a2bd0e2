"""One run of the interpreter: its modules, its calls and its limits."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager

from stilltrue import File, UnreadableError, Workspace
from stilltrue.syntax import python
from stilltrue_rules.verbs.modules import Finder
from stilltrue_rules.verbs.static import operators
from stilltrue_rules.verbs.static.expressions import Expressions
from stilltrue_rules.verbs.static.library import Library
from stilltrue_rules.verbs.static.objects import Objects
from stilltrue_rules.verbs.static.statements import Statements
from stilltrue_rules.verbs.static.values import (
    ARGV,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Either,
    External,
    Function,
    Module,
    Native,
    Object,
    Place,
    Scope,
    Value,
    either,
    forced,
    is_complete,
    options,
    strings,
    unknown_from,
)

MAX_STEPS = 400_000
MAX_SIDE_STEPS = 20_000
MAX_DEPTH = 24
MAX_RECURSION = 3


class TooComplexError(Exception):
    """The code takes more steps to follow than the limit allows."""


class Interpreter:
    def __init__(self, workspace: Workspace, root: str, entry: File) -> None:
        self.workspace = workspace
        self.finder = Finder(workspace, root)
        self.expressions = Expressions(self)
        self.statements = Statements(self)
        self.objects = Objects(self)
        self.library = Library(self)
        self.modules: dict[str, Module] = {}
        """By path."""
        self.unreadable: list[str] = []
        self.entered: set[ast.AST] = set()
        """The functions that have been followed."""
        self.steps_left = MAX_STEPS
        self.place = Place(entry, ast.Pass(lineno=1, col_offset=0))
        """The call that is being made."""
        self.importing = 0
        self.compared_words: dict[str, None] = {}
        """What the program looks for in its command line by hand."""
        self.rewrite = ""
        """Why the command line may not reach the parser as it was typed."""
        self._floor = 0
        """Where `steps_left` runs out. It is above zero during a call that is on trial."""
        self._doubts = 0
        self._stack: list[ast.AST] = []

    @property
    def certain(self) -> bool:
        """Whether the code being followed surely runs."""
        return not self._doubts

    @contextmanager
    def doubting(self, doubt: bool = True) -> Iterator[None]:
        self._doubts += doubt
        try:
            yield
        finally:
            self._doubts -= doubt

    def step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < self._floor:
            raise TooComplexError

    def note_progress(self) -> None:
        """The call being followed builds something that is wanted, so it may take its time."""
        self._floor = 0

    def place_of(self, node: ast.expr | ast.stmt, scope: Scope) -> Place:
        return Place(scope.module.file or self.place.file, node)

    def because(self, what: str) -> str:
        """A reason that names the file but no line, so that it outlives edits."""
        return f"{what} in {self.place.file.path}"

    # Modules

    def imported(self, name: str, member: str = "") -> Value:
        top, dot, rest = name.partition(".")
        path = None if top in self.library.aliases else self.finder.find(name)
        module: Value
        if path is None:
            module = External(self.library.aliases.get(top, top) + dot + rest)
        else:
            module = self.load(name, path)
        return self.objects.attribute(module, member) if member else module

    def load(self, name: str, path: str, as_main: bool = False) -> Module:
        if path in self.modules:
            return self.modules[path]
        file = None if path.endswith("/") else self.workspace.file(path)
        module = self.modules[path] = Module(name, file)
        module.scope.names |= {
            "__name__": "__main__" if as_main else name,
            "__package__": module.package,
        }
        outer = self._doubts, self._floor, self._stack, self.place
        # A module's own statements run whole, whichever branch happens to need it first.
        self._doubts, self._floor, self._stack = 0, 0, []
        self.importing += 1
        try:
            self.statements.follow(self._body(file) if file else [], module.scope)
        finally:
            self.importing -= 1
            self._doubts, self._floor, self._stack, self.place = outer
        return module

    def _body(self, file: File) -> list[ast.stmt]:
        try:
            tree = python.parse(file)
        except UnreadableError:
            tree = None
        if tree is None:
            self.unreadable.append(file.path)
        return tree.body if tree else []

    def module_attribute(self, module: Module, name: str) -> Value:
        value = forced(module.scope.names.get(name, UNKNOWN))
        # In a package's `from . import name`, the name is still being worked out.
        if value is UNKNOWN and (path := self.finder.find(f"{module.name}.{name}")):
            return self.load(f"{module.name}.{name}", path)
        if name in module.scope.names:
            return value
        if lazy := forced(module.scope.names.get("__getattr__")):
            return self.call(lazy, Arguments([name]))
        return self._starred(module, name)

    def _starred(self, module: Module, name: str) -> Value:
        sources, module.starred = module.starred, []  # Star imports may form a cycle.
        try:
            for source in map(forced, reversed(sources)):
                if (value := self.objects.attribute(source, name)) is not UNKNOWN:
                    return value
        finally:
            module.starred = sources
        return UNKNOWN

    def lookup(self, name: str, scope: Scope) -> Value:
        home: Scope | None = scope.outer.get(name, scope)
        while home:
            if name in home.names:
                return forced(home.names[name])
            home = home.parent
        if hasattr(builtins, name):
            return External(f"builtins.{name}")
        return self._starred(scope.module, name)

    def shared(self, value: Value) -> Value:
        """A container that is left empty at import is there for other modules to fill."""
        if self.importing:
            _mark_unfinished(value)
        return value

    # Calls

    def call(self, callee: Value, call: Arguments) -> Value:
        self.step()
        if isinstance(callee, Either):
            with self.doubting():
                return either(self.call(c, call) for c in callee.options if c is not None)
        if isinstance(callee, Native):
            return callee.run(call)
        if isinstance(callee, Bound):
            return self.call(callee.function, call.after(callee.receiver))
        if isinstance(callee, External):
            return self.library.call(callee, call)
        if isinstance(callee, Class):
            return self.objects.instantiate(callee, call)
        if isinstance(callee, Function):
            is_aside = self.importing > 1 and not self._stack
            return self._try(callee, call) if is_aside else self._enter(callee, call)
        if isinstance(callee, Object):
            return self.call(self.objects.attribute(callee, "__call__"), call)
        self.escape([*call.positional, *call.keywords.values()])
        return unknown_from(*call.positional)

    def _try(self, function: Function, call: Arguments) -> Value:
        """Imported modules also build grammars and tables, which must not use up all the steps."""
        self._floor = max(0, self.steps_left - MAX_SIDE_STEPS)
        try:
            return self._enter(function, call)
        except TooComplexError:
            if not self._floor:
                raise
        finally:
            self._floor = 0
        self.entered.discard(function.node)
        return self.call(UNKNOWN, call)

    def _enter(self, function: Function, call: Arguments) -> Value:
        node, place, stack = function.node, self.place, self._stack
        if len(stack) >= MAX_DEPTH or stack.count(node) >= MAX_RECURSION:
            return self.call(UNKNOWN, call)
        scope = Scope(function.scope.module, function.scope)
        scope.function = function
        scope.names = _parameters(function, call)
        self.entered.add(node)
        stack.append(node)
        try:
            if isinstance(node, ast.Lambda):
                return self.expressions.value(node.body, scope)
            if not self.statements.follow(node.body, scope):
                scope.returned.append(None)
        finally:
            stack.pop()
            self.place = place
        if scope.yielded is None:
            return either(scope.returned)
        return either(scope.yielded) if function.kind == "contextmanager" else scope.yielded

    def items(self, value: Value) -> list[Value]:
        """What iterating gives."""
        if isinstance(value, Either):
            parts = (self.items(option) for option in value.options if option is not None)
            return operators.bounded([item for part in parts for item in part])
        if isinstance(value, list | dict | str):
            self.steps_left -= len(value)
            return list(value)
        if isinstance(value, Class) and self.objects.is_enum(value):
            return list(self.objects.members(value))
        cls = value.cls if isinstance(value, Object) else None
        if cls and External("typing.NamedTuple") in self.objects.lineage(cls):
            return list(value.attributes.values())
        return [unknown_from(value)]

    def escape(self, value: Value) -> None:
        """Tell everything that can be reached from the value that unseen code has it."""
        reason = self.because("it is handed to code that could not be followed")
        for given in value if isinstance(value, list) else [value]:
            _mark_unfinished(given)
        seen: set[int] = set()
        waiting = [value]
        while waiting:
            if id(current := waiting.pop()) not in seen:
                seen.add(id(current))
                if isinstance(current, Object):
                    current.escape(reason)
                waiting += operators.reachable(current)
        self.steps_left -= len(seen) // 8

    # The command line

    def note_comparison(self, left: Value, right: Value) -> None:
        for one, other in ((left, right), (right, left)):
            if unknown_from(*(one if isinstance(one, list) else [one])) is ARGV:
                for value in options(other):
                    words = strings(value if isinstance(value, list | dict) else [value])[0]
                    self.compared_words |= dict.fromkeys(words)

    def note_rewrite(self, added: list[Value]) -> None:
        """Added flags are harmless; an added word may be a default command."""
        flat = [i for value in added for i in (value if isinstance(value, list) else [value])]
        words = strings(flat)[0]
        if any(not word.startswith("-") for word in words) or not (words or is_complete(flat)):
            self.rewrite = self.because("the command line is rewritten")


def _mark_unfinished(value: Value) -> None:
    if value == []:
        value.append(UNKNOWN)
    elif value == {}:
        value[UNKNOWN] = UNKNOWN


def _parameters(function: Function, call: Arguments) -> dict[str, Value]:
    signature = function.node.args
    positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
    named = [*positional, *(parameter.arg for parameter in signature.kwonlyargs)]
    names = dict.fromkeys(named, UNKNOWN) | ({} if call.partial else function.defaults)
    names |= dict(zip(positional, call.positional, strict=False))
    names |= {key: value for key, value in call.keywords.items() if key in named}
    if signature.vararg:
        names[signature.vararg.arg] = call.positional[len(positional) :]
    if signature.kwarg:
        rest: dict[Value, Value] = {k: v for k, v in call.keywords.items() if k not in named}
        names[signature.kwarg.arg] = rest | ({UNKNOWN: UNKNOWN} if call.partial else {})
    return names

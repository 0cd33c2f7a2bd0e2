"""The values that the interpreter computes with.

Strings, numbers, booleans, None and dicts stand for themselves. A list stands for a list, tuple,
set or iterator. An `Unknown` item or key stands for any number of further ones.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from msgspec import Struct

from stilltrue import File, Span
from stilltrue.syntax import python

Value: TypeAlias = Any
FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
MAX_OPTIONS = 64
MAX_ITEMS = 10_000


class Unknown:
    pass


UNKNOWN = Unknown()
ARGV = Unknown()
"""The command line, or something taken from it."""
DATUM = Unknown()
"""A path, a date or the like from the standard library, and so no object of a framework."""


class Place(Struct, frozen=True):
    file: File
    node: ast.expr | ast.stmt

    @property
    def span(self) -> Span:
        if isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            return self.file.line_span(self.node.lineno)
        return python.span(self.file, self.node)


class Text(str):
    """A string that remembers where it is written."""

    place: Place

    @classmethod
    def at(cls, value: str, place: Place) -> Text:
        text = cls(value)
        text.place = place
        return text


class Either(Struct, eq=False):
    """One of several values, by a condition that could not be decided."""

    options: list[Value]


class External(Struct, frozen=True):
    """Something from outside the project, by its dotted name."""

    name: str


class Generic(Struct, eq=False):
    """A subscripted type, such as `Literal["a"]`."""

    origin: str
    arguments: list[Value]


class Deferred:
    """A value that is worked out when first used, so that unused imports cost nothing."""

    def __init__(self, compute: Callable[[], Value]) -> None:
        self._compute: Callable[[], Value] | None = compute
        self._value: Value = UNKNOWN

    def force(self) -> Value:
        if compute := self._compute:
            self._compute = None  # A cycle finds UNKNOWN.
            self._value = forced(compute())
        return self._value


class Scope:
    def __init__(self, module: Module, parent: Scope | None = None) -> None:
        self.module = module
        self.parent = parent
        self.names: dict[str, Value] = {}
        self.outer: dict[str, Scope] = {}
        """Where each `global` or `nonlocal` name lives."""
        self.owner: Class | None = None
        """The class whose body this is."""
        self.function: Function | None = None
        self.returned: list[Value] = []
        self.yielded: list[Value] | None = None


class Module:
    def __init__(self, name: str, file: File | None) -> None:
        self.name = name
        self.file = file
        """None for a folder without `__init__.py`."""
        self.scope = Scope(self)
        self.starred: list[Deferred] = []
        is_package = file is None or file.path.endswith("__init__.py")
        self.package = name if is_package else name.rpartition(".")[0]


class Arguments(Struct):
    positional: list[Value] = []
    keywords: dict[str, Value] = {}
    partial: bool = False
    """There may be more keywords, from a `**` that could not be read."""

    def get(self, keyword: str, index: int | None = None, default: Value = None) -> Value:
        if index is not None and index < len(self.positional):
            return self.positional[index]
        return self.keywords.get(keyword, UNKNOWN if self.partial else default)

    def after(self, *first: Value) -> Arguments:
        return Arguments([*first, *self.positional], self.keywords, self.partial)

    def without_first(self) -> Arguments:
        return Arguments(self.positional[1:], self.keywords, self.partial)

    def over(self, **defaults: Value) -> Arguments:
        return Arguments(self.positional, defaults | self.keywords, self.partial)


class Native(Struct, eq=False):
    """A callable that we model ourselves."""

    run: Callable[[Arguments], Value]
    holds: Value = None
    """What its holder could reach through it."""


class Object:
    """Anything with attributes of its own."""

    def __init__(self, cls: Class | None = None) -> None:
        self.cls = cls
        self.attributes: dict[str, Value] = {}

    def modelled(self, name: str) -> Value:
        """An attribute that a library would supply. A model's method `do_x` is its method `x`."""
        method = getattr(self, f"do_{name.strip('_')}", None)
        return Native(method, self) if method else UNKNOWN

    def escape(self, reason: str) -> None:
        """Code that we cannot see has got hold of this object."""


class Function(Object):
    def __init__(self, node: FunctionNode, scope: Scope, place: Place) -> None:
        super().__init__()
        self.node = node
        self.owner = scope.owner
        self.scope = scope.parent if scope.owner and scope.parent else scope
        self.place = place
        self.defaults: dict[str, Value] = {}
        self.kind = ""
        """The name of the standard decorator that changes how it is called, if any."""
        self.escaped = ""
        self.attributes["__name__"] = Text.at(getattr(node, "name", "<lambda>"), place)

    def escape(self, reason: str) -> None:
        self.escaped = self.escaped or reason


class Class(Object):
    def __init__(self, node: ast.ClassDef, scope: Scope, place: Place) -> None:
        super().__init__()
        self.node = node
        self.place = place
        self.scope = Scope(scope.module, scope)
        self.scope.owner = self
        self.scope.names = self.attributes
        self.lineage: list[Value] | None = None
        """It and its ancestors, nearest first. None until its body has been followed."""
        self.attributes["__name__"] = Text.at(node.name, place)


class Bound(Struct, eq=False):
    function: Value
    receiver: Value


class Super(Struct, eq=False):
    owner: Class
    receiver: Object


def forced(value: Value) -> Value:
    return value.force() if isinstance(value, Deferred) else value


def options(value: Value) -> list[Value]:
    return value.options if isinstance(value, Either) else [value]


def is_plain(value: Value) -> bool:
    return value is None or isinstance(value, (str, int, float))


def either(values: Iterable[Value]) -> Value:
    given = list(values)
    if Deferred in map(type, given):
        return Deferred(lambda: either(map(forced, given)))
    distinct: dict[object, Value] = {}
    for value in given:
        for option in options(value):
            by_value = option is None or isinstance(option, (str, int, float, External))
            distinct.setdefault((option,) if by_value else id(option), option)
    found = list(distinct.values())
    if len(found) > MAX_OPTIONS:
        return Either([*found[:MAX_OPTIONS], UNKNOWN])
    return Either(found) if len(found) > 1 else found[0] if found else UNKNOWN


def truth(value: Value) -> bool | None:
    """None if it cannot be decided."""
    if isinstance(value, Either):
        answers = {truth(option) for option in value.options}
        return answers.pop() if len(answers) == 1 else None
    if isinstance(value, list | dict):
        return None if value and all(isinstance(v, Unknown) for v in value) else bool(value)
    if is_plain(value):
        return bool(value)
    return None if isinstance(value, Unknown | External) else True


def is_complete(items: Iterable[Value]) -> bool:
    return not any(isinstance(item, Unknown) for item in items)


def unknown_from(*values: Value) -> Unknown:
    """What is computed from the command line still stands for the command line."""
    tainted = any(option is ARGV for value in values for option in options(value))
    return ARGV if tainted else UNKNOWN


def strings(values: Iterable[Value]) -> tuple[list[str], bool]:
    """The strings that the values may be, and whether they can be nothing else."""
    flat = [option for value in values for option in options(value)]
    found = [value for value in flat if isinstance(value, str)]
    return found, len(found) == len(flat)


def as_key(value: Value) -> Value:
    return value if is_plain(value) or isinstance(value, Object | External) else UNKNOWN

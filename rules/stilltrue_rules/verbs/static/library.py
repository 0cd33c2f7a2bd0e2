"""What we know of code outside the project: the parts of the standard library that matter."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from stilltrue_rules.verbs.static import operators
from stilltrue_rules.verbs.static.values import (
    ARGV,
    DATUM,
    MAX_ITEMS,
    UNKNOWN,
    Arguments,
    Class,
    External,
    Function,
    Native,
    Object,
    Unknown,
    Value,
    either,
    is_complete,
    is_plain,
    options,
    unknown_from,
)

if TYPE_CHECKING:
    from stilltrue_rules.verbs.static.interpreter import Interpreter

Model = Callable[[Arguments], Value]
_COLLECTIONS = ("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter")
_UNCHANGED = (
    "abc.abstractmethod",
    "dataclasses.dataclass",
    "enum.unique",
    "functools.cache",
    "functools.lru_cache",
    "gettext.gettext",
    "types.MappingProxyType",
    "typing.final",
    "typing.no_type_check",
    "typing.override",
)
_KINDS = {
    "builtins.classmethod": "classmethod",
    "builtins.property": "property",
    "builtins.staticmethod": "staticmethod",
    "contextlib.contextmanager": "contextmanager",
    "functools.cached_property": "property",
}
_GIVE_DATA = ("pathlib.", "os.path.", "os.getcwd", "os.cpu_count", "datetime.", "tempfile.")
_PLAIN_TYPES = {"builtins.str": str, "builtins.bool": bool, "builtins.int": int}


class Library:
    """Frameworks add their own models to these tables."""

    def __init__(self, run: Interpreter) -> None:
        self._run = run
        self.aliases = {"typing_extensions": "typing"}
        """Packages that stand in for another."""
        self.harmless = {"asyncio", "builtins", "inspect", "logging", "os", "sys", "typing"}
        """Packages that leave what they are given as it is."""
        self.classes: dict[str, Callable[[Class | None], Object]] = {}
        self.lost_methods: dict[str, Model] = {}
        """Methods whose call on an unknown object shows that we lost track of something."""
        self.functions: dict[str, Model] = {
            "builtins.callable": _callable,
            "builtins.dict": partial(operators.as_dict, run),
            "builtins.enumerate": self._enumerate,
            "builtins.filter": lambda call: [*run.items(call.get("", 1)), UNKNOWN],
            "builtins.getattr": self._getattr,
            "builtins.isinstance": self._isinstance,
            "builtins.len": _len,
            "builtins.map": self._map,
            "builtins.next": lambda call: either([*run.items(call.get("", 0)), UNKNOWN]),
            "builtins.range": _range,
            "builtins.setattr": self._setattr,
            "builtins.str": lambda call: str(v) if is_plain(v := call.get("", 0)) else UNKNOWN,
            "builtins.zip": self._zip,
            "collections.OrderedDict": partial(operators.as_dict, run),
            "functools.partial": self._partial,
            "functools.update_wrapper": lambda call: _wrap(call.get("", 0), call.get("wrapped", 1)),
            "functools.wraps": lambda call: Native(lambda c: _wrap(c.get("", 0), call.get("", 0))),
            "importlib.import_module": self._import_module,
            "itertools.chain": lambda call: [i for v in call.positional for i in run.items(v)],
            **dict.fromkeys(("os.environ.get", "os.getenv"), _variable),
            "typing.cast": lambda call: call.get("val", 1),
            "typing.get_args": lambda call: getattr(call.get("", 0), "arguments", UNKNOWN),
            **{f"builtins.{name}": self._collection for name in _COLLECTIONS},
            **{name: partial(_set_kind, kind) for name, kind in _KINDS.items()},
            **dict.fromkeys(_UNCHANGED, unchanged),
        }

    def call(self, callee: External, call: Arguments) -> Value:
        if model := self.functions.get(callee.name):
            return model(call)
        if make := self.classes.get(callee.name):
            instance = make(None)
            self._run.call(instance.modelled("__init__"), call)
            return instance
        if callee.name.startswith(_GIVE_DATA) and unknown_from(*call.positional) is not ARGV:
            return DATUM
        if callee.name.partition(".")[0] in self.harmless:
            return unknown_from(*call.positional)
        return self._run.call(self.lost_method(callee.name.rpartition(".")[2]), call)

    def instance(self, cls: Class, lineage: list[Value]) -> Object:
        names = (base.name for base in lineage if isinstance(base, External))
        return next((self.classes[n] for n in names if n in self.classes), Object)(cls)

    def lost_method(self, name: str) -> Value:
        return Native(self.lost_methods[name]) if name in self.lost_methods else UNKNOWN

    def _collection(self, call: Arguments) -> Value:
        source = call.get("", 0, [])
        return ARGV if unknown_from(source) is ARGV else self._run.items(source)

    def _enumerate(self, call: Arguments) -> Value:
        items, start = self._run.items(call.get("", 0)), call.get("start", 1, 0)
        if is_complete(items) and isinstance(start, int):
            return [[number, item] for number, item in enumerate(items, start)]
        return [*([UNKNOWN, item] for item in items), UNKNOWN]

    def _zip(self, call: Arguments) -> Value:
        columns = [self._run.items(value) for value in call.positional]
        if all(map(is_complete, columns)):
            return [list(row) for row in zip(*columns, strict=False)]
        return [[either(column) for column in columns], UNKNOWN]

    def _map(self, call: Arguments) -> Value:
        rows = map(self._run.items, self._zip(call.without_first()))
        return [self._run.call(call.get("", 0), Arguments(row)) for row in rows]

    def _getattr(self, call: Arguments) -> Value:
        owner, name = call.get("", 0), call.get("", 1)
        if isinstance(name, str):
            return self._run.objects.attribute(owner, name)
        return self._run.call(UNKNOWN, call)

    def _setattr(self, call: Arguments) -> None:
        if isinstance(name := call.get("", 1), str):
            self._run.objects.set(call.get("", 0), name, call.get("", 2))
        else:
            self._run.escape(call.positional)

    def _isinstance(self, call: Arguments) -> Value:
        kinds = call.get("", 1)
        answers = [
            {self._is_a(value, kind) for kind in (kinds if isinstance(kinds, list) else [kinds])}
            for value in options(call.get("", 0))
        ]
        return either(True if True in a else UNKNOWN if None in a else False for a in answers)

    def _is_a(self, value: Value, kind: Value) -> bool | None:
        name = kind.name if isinstance(kind, External) else ""
        if isinstance(value, Unknown | External):
            return None
        if name in _PLAIN_TYPES:
            return isinstance(value, _PLAIN_TYPES[name])
        if name == "builtins.dict" and not isinstance(value, Object):
            return isinstance(value, dict)
        if isinstance(kind, Class) and isinstance(value, Object):
            return bool(value.cls and kind in self._run.objects.lineage(value.cls))
        return False if is_plain(value) and name in ("builtins.list", "builtins.tuple") else None

    def _partial(self, first: Arguments) -> Value:
        def run(call: Arguments) -> Value:
            joined = call.after(*first.positional[1:]).over(**first.keywords)
            joined.partial |= first.partial
            return self._run.call(first.get("", 0), joined)

        return Native(run, [*first.positional, *first.keywords.values()])

    def _import_module(self, call: Arguments) -> Value:
        name, package = call.get("name", 0), call.get("package", 1)
        if isinstance(name, str) and name.startswith("."):
            name = package + name if isinstance(package, str) else UNKNOWN
        return self._run.imported(name) if isinstance(name, str) else UNKNOWN


def unchanged(call: Arguments) -> Value:
    """A decorator, with or without brackets, that makes no difference to us."""
    first = call.get("", 0)
    return Native(unchanged) if is_plain(first) and not isinstance(first, str) else first


def _set_kind(kind: str, call: Arguments) -> Value:
    if isinstance(function := call.get("", 0), Function):
        function.kind = kind
    return function


def _wrap(wrapper: Value, wrapped: Value) -> Value:
    if isinstance(wrapper, Function):
        wrapper.attributes["__name__"] = UNKNOWN
        if isinstance(wrapped, Function):
            wrapper.attributes |= wrapped.attributes | {"__wrapped__": wrapped}
        wrapper.escape(getattr(wrapped, "escaped", "it wraps a function that could not be read"))
    return wrapper


def _callable(call: Arguments) -> Value:
    value = call.get("", 0)
    return True if isinstance(value, Function | Class) else False if is_plain(value) else UNKNOWN


def _variable(call: Arguments) -> Value:
    return either([call.get("default", 1), DATUM])


def _len(call: Arguments) -> Value:
    value = call.get("", 0)
    return len(value) if isinstance(value, list | dict | str) and is_complete(value) else UNKNOWN


def _range(call: Arguments) -> Value:
    bounds = call.positional
    small = all(isinstance(bound, int) and abs(bound) <= MAX_ITEMS for bound in bounds)
    return list(range(*bounds)) if small and len(bounds) in (1, 2) else UNKNOWN

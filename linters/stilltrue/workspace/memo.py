"""Memoised facts that stay equal to a cold answer.

Every input reaches a rule through an `@observed` method. A `@fact` stores its value with the
*trace* of the observations made while it ran, and is reused only while each of them still gives
the same answer. So nobody writes a cache key, and nobody can forget part of one.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

from msgspec import Raw, msgpack

from stilltrue.workspace.held import SPOILED, Held, Trace
from stilltrue.workspace.residents import Residents
from stilltrue.workspace.store import PACKAGES, Store, digest, source_stamps

P = ParamSpec("P")
T = TypeVar("T")
_Entry = tuple[Trace, Raw]

_OBSERVERS: dict[str, Callable[..., Any]] = {}
_BASES: dict[str, str] = {}


class Memo:
    """The observations of one workspace, each made once."""

    def __init__(self, store: Store, parent: "Memo | None" = None) -> None:
        self.store = store
        self._parent = parent
        self.residents: Residents = parent.residents if parent else Residents()
        self.subjects: dict[str, Any] = {}
        """The objects whose methods are observed, by class name."""
        self.forgotten: list[str] = []
        self.held: dict[tuple[str, tuple[str, ...]], Held] = {}
        """By each batch's key and paths."""
        self._values: dict[str, Any] = {}
        self._stamps: Trace = {}
        self._open: list[Trace] = []
        self._recalled: dict[str, int] = {}
        """For each basis, how many of its stamps an earlier run supplied."""

    def attach(self, subject: object) -> None:
        self.subjects[type(subject).__name__] = subject

    def observe(self, key: str) -> Any:
        if key not in self._values:
            self._ask(key)
        if self._open:
            self._open[-1][key] = self._stamps[key]
        return self._values[key]

    def _ask(self, key: str) -> str:
        name, *arguments = key.split("\0")
        # The answer stands for whatever it was derived from, so that goes in no trace.
        self._open.append({})
        try:
            value = _OBSERVERS[name](self.subjects[name.partition(".")[0]], *arguments)
        finally:
            if SPOILED in self._open.pop():
                self.spoil()
        text = value if isinstance(value, str) else repr(value)
        stamp = text if len(text) <= 64 and text.isascii() else digest(text)
        self._values[key], self._stamps[key] = value, stamp
        return stamp

    def forget(self, method: Callable[..., Any], *arguments: str) -> None:
        """Make an observation again when it is next needed."""
        key = "\0".join((method.__qualname__, *arguments))
        self.forgotten.append(key)
        self._stamps.pop(key, None)
        self._values.pop(key, None)

    def _stamp(self, key: str) -> str | None:
        name = key.partition("\0")[0]
        basis = _BASES.get(name)
        if basis and basis not in self._recalled:
            saved = self.load(self._slot(basis), tuple[str, Trace])
            stamps = saved[1] if saved and saved[0] == self._stamps[basis] else {}
            self._recalled[basis] = len(stamps)
            self._stamps.update(stamps)
            if key in stamps:
                return self._stamps[key]
        return self._ask(key) if name in _OBSERVERS else None

    def _slot(self, basis: str) -> str:
        """A commit's answers stay true, so each has its own slot. The working tree has one."""
        stamp = self._stamps.get(basis) or self._ask(basis)
        return f"answers from {basis} {stamp if self._parent else ''}"

    def remember(self) -> None:
        """Save the stamps that follow from each basis, if there are new ones."""
        for basis in set(_BASES.values()):
            names = tuple(f"{name}\0" for name, own in _BASES.items() if own == basis)
            stamps = {key: stamp for key, stamp in self._stamps.items() if key.startswith(names)}
            if len(stamps) > self._recalled.get(basis, 0):
                self.save(self._slot(basis), (self._stamps[basis], stamps))

    def holds(self, trace: Trace) -> bool:
        """Whether every observation still gives its answer. If so, the caller inherits them."""
        stamps = self._stamps
        if not trace.items() <= stamps.items():
            for key, stamp in trace.items():
                if (stamps[key] if key in stamps else self._stamp(key)) != stamp:
                    return False
        self.inherit(trace)
        return True

    def inherit(self, trace: Trace) -> None:
        self.store.spoiled |= SPOILED in trace
        if self._open:
            self._open[-1].update(trace)

    def spoil(self) -> None:
        """Keep the running facts from being reused: they depend on something unobserved."""
        self.inherit({SPOILED: ""})
        if self._parent:
            self._parent.spoil()

    @contextmanager
    def tracing(self) -> Iterator[Trace]:
        trace: Trace = {}
        self._open.append(trace)
        try:
            yield trace
        finally:
            self._open.pop()
            self.inherit(trace)

    def load(self, key: str, shape: Any) -> Any:
        """The value saved under `key`, or None."""
        value = self.store.recall(key)
        if value is None and (data := self.store.get(key)) is not None:
            value = self.store.decoded[key] = decoder(shape).decode(data)
        return value

    def save(self, key: str, value: Any) -> None:
        self.store.keep(key, value)


def observed(method: Callable[P, T]) -> Callable[P, T]:
    """Mark a method as an input. It takes strings, and the `repr` of its result is stable."""
    name = method.__qualname__
    _OBSERVERS[name] = method

    @wraps(method)
    def observe(subject: Any, *arguments: str) -> Any:
        return subject.memo.observe("\0".join((name, *arguments)))

    return cast("Callable[P, T]", observe)


def following(basis: Callable[..., str]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `observed`, for a method whose answers all follow from another observation.

    While that one is unchanged, a run checks thousands of them without asking any.
    """

    def mark(method: Callable[P, T]) -> Callable[P, T]:
        _BASES[method.__qualname__] = basis.__qualname__
        return observed(method)

    return mark


def fact(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function of a `File` or a `Workspace`, in this run and between runs.

    Further arguments are positional: files, or values with a stable `repr` (so no sets). The
    result must be something that msgspec can decode by the return annotation, and must not be
    changed by callers.
    """

    @wraps(function)
    def remembered(*arguments: Any) -> Any:
        memo: Memo = arguments[0].memo
        key = key_of(function, arguments)
        # The value is decoded only once its trace is known to hold.
        if (entry := memo.load(key, _Entry)) and memo.holds(entry[0]):
            if type(entry[1]) is Raw:
                value = decoder(returned_type(function)).decode(entry[1])
                entry = memo.store.decoded[key] = (entry[0], value)
            return entry[1]
        with memo.tracing() as trace:
            value = cast("Callable[..., T]", function)(*arguments)
        memo.save(key, (trace, value))
        return value

    return cast("Callable[P, T]", remembered)


def key_of(function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    return digest(f"{_identity(function)}{arguments!r}")


@cache
def _identity(function: Callable[..., Any]) -> str:
    """The store is already specific to our own code; this covers a plugin's."""
    code, package = function.__code__, function.__module__.partition(".")[0]
    name = f"{function.__module__}:{function.__qualname__}:{code.co_firstlineno}"
    if package in PACKAGES:
        return name
    folders = getattr(sys.modules.get(package), "__path__", ())
    siblings = sorted(stamp for folder in folders for stamp in source_stamps(folder))
    own = (
        os.stat(code.co_filename).st_mtime_ns if os.path.exists(code.co_filename) else id(function)
    )
    return digest(repr((name, code.co_filename, own, siblings)))


@cache
def returned_type(function: Callable[..., Any]) -> Any:
    annotation = function.__annotations__.get("return")
    if annotation is None:
        raise TypeError(f"{function.__qualname__} needs a return annotation to be cached")
    return get_type_hints(function)["return"] if isinstance(annotation, str) else annotation


@cache
def decoder(shape: Any) -> "msgpack.Decoder[Any]":
    return msgpack.Decoder(shape)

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

from msgspec import msgpack

from stilltrue.workspace.residents import Residents
from stilltrue.workspace.store import PACKAGES, Store, digest, source_stamps

P = ParamSpec("P")
T = TypeVar("T")
Trace = dict[str, str]

_OBSERVERS: dict[str, Callable[..., Any]] = {}
_SPOILED = "spoiled"  # No observer has this name, so a trace that holds it is never current.


class Memo:
    """The observations of one workspace, each made once."""

    def __init__(self, store: Store, parent: "Memo | None" = None) -> None:
        self.store = store
        self._parent = parent
        self.residents: Residents = parent.residents if parent else Residents()
        self.subjects: dict[str, Any] = {}
        """The objects whose methods are observed, by class name."""
        self._values: dict[str, Any] = {}
        self._stamps: Trace = {}
        self._open: list[Trace] = []

    def attach(self, subject: object) -> None:
        self.subjects[type(subject).__name__] = subject

    def observe(self, key: str) -> Any:
        if key not in self._stamps:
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
            if _SPOILED in self._open.pop():
                self.spoil()
        text = value if isinstance(value, str) else repr(value)
        stamp = text if len(text) <= 64 and text.isascii() else digest(text)
        self._values[key], self._stamps[key] = value, stamp
        return stamp

    def forget(self, method: Callable[..., Any], *arguments: str) -> None:
        """Make an observation again when it is next needed."""
        self._stamps.pop("\0".join((method.__qualname__, *arguments)), None)

    def holds(self, trace: Trace) -> bool:
        """Whether every observation still gives its answer. If so, the caller inherits them."""
        stamps = self._stamps
        if not trace.items() <= stamps.items():
            for key, stamp in trace.items():
                now = stamps.get(key)
                if now is None and key.partition("\0")[0] in _OBSERVERS:
                    now = self._ask(key)
                if now != stamp:
                    return False
        self.inherit(trace)
        return True

    def inherit(self, trace: Trace) -> None:
        if self._open:
            self._open[-1].update(trace)

    def spoil(self) -> None:
        """Keep the running facts from being reused: they depend on something unobserved."""
        self.inherit({_SPOILED: ""})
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
        self.store.decoded[key] = value
        if self.store.path:
            self.store.unsaved[key] = value


def observed(method: Callable[P, T]) -> Callable[P, T]:
    """Mark a method as an input. It takes strings, and the `repr` of its result is stable."""
    name = method.__qualname__
    _OBSERVERS[name] = method

    @wraps(method)
    def observe(subject: Any, *arguments: str) -> Any:
        return subject.memo.observe("\0".join((name, *arguments)))

    return cast("Callable[P, T]", observe)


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
        entry = memo.store.recall(key) or memo.load(key, _entry_shape(function))
        if entry and memo.holds(entry[0]):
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
def _entry_shape(function: Callable[..., Any]) -> Any:
    return tuple[Trace, returned_type(function)]  # type: ignore[misc]


def returned_type(function: Callable[..., Any]) -> Any:
    annotation = function.__annotations__.get("return")
    if annotation is None:
        raise TypeError(f"{function.__qualname__} needs a return annotation to be cached")
    return get_type_hints(function)["return"] if isinstance(annotation, str) else annotation


@cache
def decoder(shape: Any) -> "msgpack.Decoder[Any]":
    return msgpack.Decoder(shape)

"""Operators, subscripts and the methods of strings, lists and dicts."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from stilltrue_rules.verbs.static.values import (
    DATUM,
    MAX_ITEMS,
    UNKNOWN,
    Arguments,
    Class,
    Either,
    External,
    Generic,
    Object,
    Unknown,
    Value,
    as_key,
    either,
    is_complete,
    is_plain,
    options,
    unknown_from,
)

if TYPE_CHECKING:
    from stilltrue_rules.verbs.static.interpreter import Interpreter

_ORDERINGS: dict[type, Callable[[Value, Value], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_STRING_METHODS = frozenset(
    """capitalize casefold endswith format join lower lstrip partition removeprefix removesuffix
    replace rpartition rsplit rstrip split splitlines startswith strip title upper""".split()  # noqa: SIM905
)
# Widths and attribute access are left out: the checked code must not steer our own `format`.
_SIMPLE_FORMAT = re.compile(r"(?:[^{}]|\{\w*\})*")
_SIMPLE_PERCENT = re.compile(r"(?:[^%]|%[sd%])*")


def binary(op: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(left, Either) or isinstance(right, Either):
        return either(binary(op, a, b) for a in options(left) for b in options(right))
    if isinstance(op, ast.BitOr) and any(map(_is_type, (left, right))):
        return Generic("Union", [left, right])
    if isinstance(left, dict) and isinstance(op, ast.BitOr):
        return left | (right if isinstance(right, dict) else {UNKNOWN: UNKNOWN})
    if isinstance(left, str):
        return _on_string(op, left, right)
    if isinstance(left, list) or isinstance(right, list):
        return _on_lists(
            op, *(v if isinstance(v, list) else [unknown_from(v)] for v in (left, right))
        )
    if isinstance(left, int) and isinstance(right, int) and isinstance(op, ast.Add | ast.Sub):
        return left + right if isinstance(op, ast.Add) else left - right
    return DATUM if left is DATUM and isinstance(op, ast.Div) else unknown_from(left, right)


def _on_string(op: ast.operator, left: str, right: Value) -> Value:
    if isinstance(op, ast.Add) and isinstance(right, str):
        return _attempt(operator.add, left, right)
    values = tuple(right) if isinstance(right, list) else (right,)
    if isinstance(op, ast.Mod) and all(map(is_plain, values)) and _SIMPLE_PERCENT.fullmatch(left):
        return _attempt(operator.mod, left, values)
    return UNKNOWN


def _on_lists(op: ast.operator, left: list[Value], right: list[Value]) -> Value:
    if isinstance(op, ast.Add | ast.BitOr):
        return bounded(left + right)
    if isinstance(op, ast.Sub | ast.BitAnd) and all(map(is_plain, right)):
        keep, others = isinstance(op, ast.BitAnd), set(right)
        return [item for item in left if not is_plain(item) or (item in others) == keep]
    return UNKNOWN


def bounded(items: list[Value]) -> list[Value]:
    return items if len(items) <= MAX_ITEMS else [*items[:MAX_ITEMS], UNKNOWN]


def compare(op: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(left, Either) or isinstance(right, Either):
        return either(compare(op, a, b) for a in options(left) for b in options(right))
    if isinstance(op, ast.In | ast.NotIn):
        answer = _contains(right, left)
    elif isinstance(op, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
        answer = _equal(left, right)
    elif isinstance(left, int) and isinstance(right, int):
        return _ORDERINGS[type(op)](left, right)
    else:
        answer = None
    negated = isinstance(op, ast.NotIn | ast.NotEq | ast.IsNot)
    return UNKNOWN if answer is None else answer != negated


def _equal(left: Value, right: Value) -> bool | None:
    if any(isinstance(value, Unknown | Either) for value in (left, right)):
        return None
    if is_plain(left) and is_plain(right):
        return bool(left == right)
    if left is None or right is None:
        return None if isinstance(left or right, External) else False
    return True if left is right else None


def _contains(container: Value, item: Value) -> bool | None:
    if isinstance(container, str) and isinstance(item, str):
        return item in container
    if not isinstance(container, list | dict):
        return None
    answers = {_equal(member, item) for member in container}
    return True if True in answers else None if None in answers else False


def subscript(container: Value, index: Value) -> Value:
    if isinstance(container, Either) or isinstance(index, Either):
        return either(subscript(c, i) for c in options(container) for i in options(index))
    if isinstance(container, External):
        name = container.name.rpartition(".")[2]
        return Generic(name, index if isinstance(index, list) else [index])
    if isinstance(container, dict):
        return _entry(container, index, UNKNOWN)
    if isinstance(container, list | str) and isinstance(index, int | slice):
        if is_complete(container) or isinstance(index, int):
            return _attempt(operator.getitem, container, index)
        return list(container)
    if isinstance(container, list):
        return either([*container, UNKNOWN])
    return unknown_from(container)


def _entry(mapping: dict[Value, Value], key: Value, default: Value) -> Value:
    if as_key(key) is UNKNOWN:
        return either([*mapping.values(), default])
    return mapping.get(key, default if is_complete(mapping) else UNKNOWN)


def store(mapping: dict[Value, Value], key: Value, value: Value, certain: bool) -> None:
    for option in map(as_key, options(key)):
        replaces = option not in mapping or (certain and option is not UNKNOWN)
        mapping[option] = value if replaces else either([mapping[option], value])


def _attempt(function: Callable[..., Value], *arguments: Value, **keywords: Value) -> Value:
    """What would raise in the checked program is simply not known."""
    try:
        result = function(*arguments, **keywords)
    except (TypeError, ValueError, LookupError, OverflowError):
        return UNKNOWN
    if isinstance(result, str) and len(result) > MAX_ITEMS:
        return UNKNOWN
    return list(result) if isinstance(result, tuple) else result


def string_method(text: str, name: str, call: Arguments) -> Value:
    given = [tuple(value) if isinstance(value, list) else value for value in call.positional]
    flat = [item for value in given for item in (value if isinstance(value, tuple) else [value])]
    known = all(map(is_plain, (*flat, *call.keywords.values()))) and not call.partial
    if name == "format" and not _SIMPLE_FORMAT.fullmatch(text):
        return UNKNOWN
    if name in _STRING_METHODS and known:
        return _attempt(getattr(text, name), *given, **call.keywords)
    return UNKNOWN


def list_method(run: Interpreter, items: list[Value], name: str, call: Arguments) -> Value:
    others = [run.items(value) for value in call.positional] if name != "append" else []
    if name in ("append", "add", "insert"):
        items[:] = bounded(items + call.positional[-1:])
    elif name in ("extend", "update"):
        items[:] = bounded(items + [item for other in others for item in other])
    elif name in ("copy", "union", "difference", "intersection"):
        op = {"difference": ast.Sub(), "intersection": ast.BitAnd()}.get(name, ast.Add())
        result = list(items)
        for other in others:
            result = binary(op, result, other)
        return result
    elif name in ("remove", "discard") and run.certain and is_plain(gone := call.get("", 0)):
        items[:] = [item for item in items if item != gone]
    elif name == "pop":
        return either([*items, UNKNOWN])
    return unknown_from(*items)


def dict_method(run: Interpreter, mapping: dict[Value, Value], name: str, call: Arguments) -> Value:
    key, default = call.get("", 0), call.get("", 1)
    more = [] if is_complete(mapping) else [UNKNOWN]
    if name == "keys":
        return list(mapping)
    if name == "values":
        return [*mapping.values(), *more]
    if name == "items":
        return [*map(list, mapping.items()), *more]
    if name == "copy":
        return dict(mapping)
    if name == "update":
        for new, value in as_dict(run, call).items():
            store(mapping, new, value, run.certain)
    if name not in ("get", "pop", "setdefault"):
        return UNKNOWN
    found = either(_entry(mapping, option, default) for option in options(key))
    if name == "setdefault":
        store(mapping, key, found, certain=True)
    elif name == "pop" and run.certain and is_plain(key):
        mapping.pop(key, None)
    return found


def as_dict(run: Interpreter, call: Arguments) -> dict[Value, Value]:
    """What `dict(...)` gives."""
    mapping: dict[Value, Value] = {UNKNOWN: UNKNOWN} if call.partial else {}
    for source in options(call.positional[0]) if call.positional else ():
        pairs = map(list, source.items()) if isinstance(source, dict) else run.items(source)
        for pair in pairs:
            key, value = pair if isinstance(pair, list) and len(pair) == 2 else (UNKNOWN, UNKNOWN)
            store(mapping, key, value, certain=False)
    return mapping | call.keywords


def reachable(value: Value) -> list[Value]:
    """What a holder of the value can get at in one step."""
    if isinstance(value, Either):
        return value.options
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, Object):
        return list(value.attributes.values()) if value.cls else []
    held = getattr(value, "holds", None) or getattr(value, "receiver", None)
    return value if isinstance(value, list) else [held] if held else []


def _is_type(value: Value) -> bool:
    return value is None or isinstance(value, External | Generic | Class)

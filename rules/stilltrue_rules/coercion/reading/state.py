"""The values that names, attributes and keys hold at one point in a function."""

import ast
from collections.abc import Sequence

from msgspec.structs import replace

from stilltrue_rules.coercion.flows import Flow, Guard, Value

MAX_SOURCES = 8
_TRANSIENT = ("string", "not-list")


def place_of(node: ast.expr) -> str:
    """A name for what an expression reads, the same for `d["k"]` and `(d or {}).get("k")`.

    It is empty if the expression does more than read.
    """
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return (base := place_of(node.value)) and f"{base}.{node.attr}"
    if isinstance(node, ast.Subscript):
        return _keyed(node.value, node.slice)
    if isinstance(node, ast.Call):
        function = node.func
        if isinstance(function, ast.Attribute) and function.attr == "get" and node.args:
            return _keyed(function.value, node.args[0])
    elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
        return place_of(node.values[0])
    return ""


def _keyed(base: ast.expr, key: ast.expr) -> str:
    owner = place_of(base)
    index = repr(key.value) if isinstance(key, ast.Constant) else place_of(key)
    return owner and index and f"{owner}.[{index}]"


def guarded(value: Value, guard: Guard) -> Value:
    """A later, weaker test does not undo what an earlier one has shown."""
    return tuple(
        flow if flow.guard in ("safe", "validated") else replace(flow, guard=guard)
        for flow in value or (Flow("unknown"),)
    )


def either(values: Sequence[Value]) -> Value:
    """Where branches meet, a source keeps its guard only if it had it on each of them."""
    if len(values) == 1:
        return values[0]
    flows: dict[tuple[str, str, int], Flow] = {}
    for value in values:
        for flow in value:
            identity = (flow.kind, flow.name, flow.line)
            other = flows.setdefault(identity, flow)
            if other.guard != flow.guard:
                weak = {other.guard, flow.guard} - {"safe", "validated"} or {"safe"}
                guard = weak.pop() if len(weak) == 1 else ""
                flows[identity] = replace(flow, guard="" if guard in _TRANSIENT else guard)
    return tuple(flows.values())[:MAX_SOURCES]


class State:
    __slots__ = ("names", "parts")

    def __init__(self, names: dict[str, Value], parts: dict[str, tuple[Value, Value]]) -> None:
        self.names = names
        self.parts = parts
        """For attributes and keys that were tested or stored: the value now, and before that."""

    def copy(self) -> "State":
        return State(self.names.copy(), self.parts.copy())

    def bind(self, name: str, value: Value) -> None:
        self.names[name] = value
        if self.parts:
            prefix = f"{name}."
            self.parts = {p: v for p, v in self.parts.items() if not p.startswith(prefix)}

    def refine(self, place: str, value: Value, before: Value) -> None:
        if "." in place:
            self.parts[place] = value, self.parts.get(place, (value, before))[1]
        elif place:
            self.names[place] = value


def merged(*branches: State | None) -> State | None:
    """The state after branches, of which None stands for one that does not get here."""
    result = None
    for branch in branches:
        if result is None or branch is None or result is branch:
            result = result or branch
            continue
        if result.names == branch.names and result.parts == branch.parts:
            continue
        result = result.copy()
        names = result.names
        for name, value in branch.names.items():
            if (other := names.setdefault(name, value)) is not value:
                names[name] = either((other, value))
        for place, (_, before) in (result.parts | branch.parts).items():
            first, second = (s.parts.get(place, (before,))[0] for s in (result, branch))
            result.parts[place] = first if first is second else either((first, second)), before
    return result

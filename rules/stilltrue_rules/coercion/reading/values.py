"""Where the value of an expression comes from."""

import ast
import sys
from collections.abc import Callable
from typing import Any

from stilltrue import File
from stilltrue.syntax import python
from stilltrue_rules.coercion.flows import PARAMETERS, Argument, Flow, Value
from stilltrue_rules.coercion.reading import names
from stilltrue_rules.coercion.reading.guards import Guards
from stilltrue_rules.coercion.reading.state import State, either, place_of

MAX_LITERAL = 80
MAX_NESTING = 6
_HAVE_MEMBERS = {"self", "super", "parameter", "attribute", "call", "declared", "symbol"}
_LIBRARIES_TO_SKIP = sys.stdlib_module_names - {"tomllib", "json"}
_LIST, _STRINGS, _MAPPING = (Flow("list"),), (Flow("strings"),), (Flow("mapping"),)
_BUILT, _UNKNOWN = (Flow("mapping", "display"),), (Flow("unknown"),)
_JSON = (Flow("call", "loads", 0, (Flow("symbol", "json/loads"),)),)


def imported(symbol: str) -> Value:
    return () if symbol.partition("/")[0] in _LIBRARIES_TO_SKIP else (Flow("symbol", symbol),)


def _shallow(value: Value, room: int = MAX_NESTING) -> Value:
    """Sources nest, so `x = f(x, x)` over and over would double their size each time."""
    return value if not value or _fits(value, room) else ()


def _fits(value: Value, room: int) -> bool:
    for flow in value:
        if flow.kind == "parameter":
            continue
        if flow.inner and not (room and _fits(flow.inner, room - 1)):
            return False
        for argument in flow.arguments:
            if room < 2 or not _fits(argument.value, room - 2):
                return False
    return True


class Values:
    """Evaluates expressions without recording anything."""

    def __init__(self, file: File, lone_strings: set[tuple[int, int]]) -> None:
        self.file = file
        self._lone_strings = lone_strings
        self.globals: dict[str, Value] = {}
        self.guards = Guards(self.of)
        self._calls: dict[ast.Call, Value] = {}

    def of(self, node: ast.expr, state: State) -> Value:
        handler = _HANDLERS.get(type(node))
        return handler(self, node, state) if handler else ()

    def release(self) -> None:
        """Let go of the tree, which would otherwise wait for the cycle collector."""
        self._calls.clear()

    def is_builtin(self, node: ast.expr, state: State) -> bool:
        return isinstance(node, ast.Name) and not (
            node.id in state.names or node.id in self.globals
        )

    def _name(self, node: ast.Name, state: State) -> Value:
        value = state.names.get(node.id)
        return self.globals.get(node.id, ()) if value is None else value

    def _constant(self, node: ast.Constant, state: State) -> Value:
        if not isinstance(node.value, str):
            return ()
        text = node.value[:MAX_LITERAL].encode("utf-8", "replace").decode()
        if self._lone_strings:
            span = python.span(self.file, node)
            if (span.line, span.column) in self._lone_strings:
                return (Flow("comma", text, node.lineno, span=span),)
        return (Flow("literal", text, node.lineno),)

    def _display(self, node: ast.List | ast.Tuple | ast.Set, state: State) -> Value:
        return _STRINGS if node.elts and names.string_of(node.elts[0]) is not None else _LIST

    def _attribute(self, node: ast.Attribute, state: State) -> Value:
        if state.parts and (known := state.parts.get(place_of(node))):
            return known[0]
        base = self.of(node.value, state)
        if len(base) == 1 and base[0].kind == "symbol":
            return (Flow("symbol", f"{base[0].name}/{node.attr}"),)
        if base and base[0].kind == "self":
            return (Flow("attribute", node.attr, node.lineno, base[:1]),)
        if not base or (len(base) == 1 and base[0].kind not in _HAVE_MEMBERS):
            return ()
        owners = _shallow(tuple(flow for flow in base if flow.kind in _HAVE_MEMBERS))
        return owners and (Flow("attribute", node.attr, node.lineno, owners),)

    def _subscript(self, node: ast.Subscript, state: State) -> Value:
        if isinstance(node.slice, ast.Slice):
            return self.of(node.value, state)
        return self._key(node, node.value, node.slice, state)

    def _key(self, node: ast.expr, owner: ast.expr, key: ast.expr, state: State) -> Value:
        if state.parts and (known := state.parts.get(place_of(node))):
            return known[0]
        base = _shallow(self.of(owner, state))
        title = place_of(owner).rpartition(".")[2].strip("[]'_")
        if name := names.string_of(key):
            return (Flow("key", name, node.lineno, base, owner=title),)
        if isinstance(key, ast.Constant):
            return entries(base)
        computed = (argument,) if (argument := self._argument(0, key, state)) else ()
        return base and (Flow("key", "", node.lineno, base, computed, owner=title),)

    def _alternatives(self, node: ast.BoolOp, state: State) -> Value:
        options = node.values if isinstance(node.op, ast.Or) else node.values[-1:]
        if isinstance(node.op, ast.And):
            for test in node.values[:-1]:
                state = self.guards.split(test, state)[0]
        return either([self.of(option, state) or _UNKNOWN for option in options])

    def _choice(self, node: ast.IfExp, state: State) -> Value:
        then, otherwise = self.guards.split(node.test, state)
        return either((self.of(node.body, then), self.of(node.orelse, otherwise)))

    def _operation(self, node: ast.BinOp, state: State) -> Value:
        if not isinstance(node.op, ast.Add | ast.Mod):
            return ()
        kinds = {flow.kind for side in (node.left, node.right) for flow in self.of(side, state)}
        if kinds & {"list", "strings"}:
            return _LIST if isinstance(node.op, ast.Add) else ()
        return (Flow("text", "", node.lineno),) if kinds & {"literal", "text"} else ()

    def _call(self, node: ast.Call, state: State) -> Value:
        # A call is asked for when it is recorded, and again for each call around it.
        if node not in self._calls or (state.parts and place_of(node)):
            self._calls[node] = self._result(node, state)
        return self._calls[node]

    def _result(self, node: ast.Call, state: State) -> Value:
        function, name = node.func, names.called(node)
        if isinstance(function, ast.Attribute):
            if (value := self._method(node, function, state)) is not None:
                return value
        elif self.is_builtin(function, state):
            return self._builtin(node, name, state)
        if name == "deepcopy" and node.args:
            return self.of(node.args[0], state)
        if name == "cast" and len(node.args) == 2:
            # A cast overrules an annotation, but checks nothing in what a file holds.
            return tuple(flow for flow in self.of(node.args[1], state) if flow.kind != "parameter")
        if not (callee := self.of(function, state)):
            return ()
        arguments = []
        for position, given in enumerate(node.args):
            if isinstance(given, ast.Starred):
                break
            arguments.append(self._argument(position, given, state))
        arguments += [self._argument(k.arg, k.value, state) for k in node.keywords if k.arg]
        return (Flow("call", name, node.lineno, callee, tuple(filter(None, arguments))),)

    def _builtin(self, node: ast.Call, name: str, state: State) -> Value:
        if name in names.COPIES:
            return _LIST
        if name == "super":
            owner = state.names.get("self", ())
            return tuple(Flow("super", flow.name) for flow in owner)
        if name == "dict":
            return self.of(node.args[0], state) if node.args else _MAPPING
        return (Flow("text", "", node.lineno),) if name == "str" else ()

    def _method(self, node: ast.Call, method: ast.Attribute, state: State) -> Value | None:
        name = method.attr
        if name in ("get", "pop", "setdefault") and node.args:
            # A list given to `setdefault` is one that the program is about to fill.
            has_default = len(node.args) > 1 and name != "setdefault"
            default = self.of(node.args[1], state) if has_default else ()
            return self._key(node, method.value, node.args[0], state) + default
        if name in ("copy", "items", "values") and not node.args:
            return self.of(method.value, state)
        if name == "json":
            return _JSON
        if name in names.SPLITS:
            return _LIST
        # What is joined with nothing between is often a set of letters.
        if name in names.GIVE_STRINGS and names.string_of(method.value) != "":
            kinds = {flow.kind for flow in self.of(method.value, state)}
            if kinds & {"literal", "text"} or name not in ("join", "format"):
                return (Flow("text", "", node.lineno),)
        return None

    def _argument(self, slot: int | str, node: ast.expr, state: State) -> Argument | None:
        value = self.of(node, state)
        if not value or not _fits(value, MAX_NESTING - 2):
            return None
        bounds = node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0
        return Argument(slot, value, bounds, bool(place_of(node)))


def part_of(value: Value, position: int) -> Value:
    """What unpacking gives at a position, if the value is what a function returns."""
    is_result = len(value) == 1 and value[0].kind == "call"
    return _shallow((Flow("part", str(position), value[0].line, value),)) if is_result else ()


def entries(value: Value) -> Value:
    """An entry of a collection matters only if the collection may have been loaded from a file."""
    loaded = tuple(flow for flow in value if flow.kind in ("key", "call", "item", *PARAMETERS))
    return _shallow(loaded) and (Flow("item", "", loaded[0].line, loaded),)


_HANDLERS: dict[type, Callable[[Values, Any, State], Value]] = {
    ast.Name: Values._name,
    ast.Constant: Values._constant,
    ast.JoinedStr: lambda _, node, __: (Flow("text", "", node.lineno),),
    ast.Attribute: Values._attribute,
    ast.Subscript: Values._subscript,
    ast.Call: Values._call,
    ast.BoolOp: Values._alternatives,
    ast.IfExp: Values._choice,
    ast.BinOp: Values._operation,
    **dict.fromkeys((ast.NamedExpr, ast.Await), lambda v, n, s: v.of(n.value, s)),
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), Values._display),
    **dict.fromkeys((ast.ListComp, ast.SetComp), lambda *_: _LIST),
    ast.Dict: lambda _, node, __: _BUILT if node.keys and all(node.keys) else _MAPPING,
    ast.DictComp: lambda *_: _MAPPING,
}

"""Walking expressions for uses of a value as a collection, calls, and coercions."""

import ast
from collections.abc import Callable, Iterable
from typing import Any, get_args

from stilltrue.syntax import python
from stilltrue_rules.coercion.flows import Action, Items, Module, Use, Value
from stilltrue_rules.coercion.reading import names
from stilltrue_rules.coercion.reading.guards import type_names
from stilltrue_rules.coercion.reading.state import State, place_of
from stilltrue_rules.coercion.reading.values import Values, entries

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
_ITERATED_ARGUMENTS = {
    "enumerate": slice(1), "reversed": slice(1), "zip": slice(None),
    "map": slice(1, None), "filter": slice(1, None),
}  # fmt: skip
_OPAQUE = {"untyped", "self", "list", "mapping", "unknown"}
_MAY_BE_STRINGS = {"key", "call", "part", "text"}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_ALSO_PATHS = ("*", ".", "/")
_STRENGTH = get_args(Items)
_SET_METHODS = {"union", "intersection", "difference", "issubset", "issuperset", "isdisjoint"}


class Expressions:
    def __init__(self, values: Values, module: Module) -> None:
        self._values = values
        self._module = module
        self.looped: dict[str, list[Use]] = {}
        """By loop variable, the uses whose entries it takes."""
        self.copied: dict[str, list[Use]] = {}
        """By variable, the uses that built it, as in `names = sorted(value)`."""

    def visit(self, node: ast.AST, state: State) -> None:
        if handler := _HANDLERS.get(type(node), Expressions.visit_parts):
            handler(self, node, state)

    def visit_parts(self, node: ast.AST, state: State) -> None:
        for part in ast.iter_child_nodes(node):
            if isinstance(part, ast.expr):
                self.visit(part, state)

    def use(self, action: Action, node: ast.expr, state: State, items: Items = "") -> None:
        self._note(self.copied.get(node.id, ()) if isinstance(node, ast.Name) else (), items)
        if isinstance(node, ast.List | ast.Tuple | ast.Set) and len(node.elts) != 1:
            return
        if isinstance(node, ast.Call) and names.called(node) in ("items", "values"):
            return
        value = self._values.of(node, state)
        if any(flow.kind != "list" or flow.guard for flow in value):
            while isinstance(node, ast.BoolOp) and isinstance(
                node.values[-1], ast.List | ast.Tuple
            ):
                if len(node.values) > 2:
                    break
                node = node.values[0]
            file = self._values.file
            span, text = python.span(file, node), python.source(file, node)
            text = text.encode("utf-8", "replace").decode()
            self._module.uses.append(Use(action, value, span, text, items, bool(place_of(node))))

    def held(self, node: ast.expr, state: State) -> Value:
        """Its value, or for an attribute of `self` what the methods read so far leave in it."""
        value = self._values.of(node, state)
        if len(value) == 1 and value[0].kind == "attribute":
            owner = self._module.classes.get(value[0].inner[0].name)
            return owner.attributes.get(value[0].name, ()) if owner else value
        return value

    def extend(self, collection: ast.expr, added: ast.expr, state: State) -> None:
        holds_text = "strings" in _kinds(self._values.of(collection, state))
        self.use("extend", added, state, "text" if holds_text else "")

    def loop(self, target: ast.expr, source: ast.expr, state: State) -> None:
        """Record the use, and bind the loop's variables in `state`."""
        uses = self._module.uses
        first = len(uses)
        self.visit(source, state)
        if not (isinstance(source, ast.Call) and names.called(source) in names.COPIES):
            first = first if names.called(source) in _ITERATED_ARGUMENTS else len(uses)
            self.use("iterate", source, state)
        made = uses[first:] + self.copied.get(place_of(source), [])
        value = entries(self._values.of(source, state))
        self.forget(target, state)
        if isinstance(target, ast.Tuple) and names.called(source) in ("enumerate", "items"):
            target = target.elts[-1] if target.elts else target
        if isinstance(target, ast.Name):
            state.bind(target.id, value)
            self.looped[target.id] = made
            self._note(made, _suggested_by(target.id))
        elif names.called(source) != "zip":
            self._note(made, "other")

    def forget(self, target: ast.expr, state: State) -> None:
        if isinstance(target, ast.Name):
            state.bind(target.id, ())
            self.looped.pop(target.id, None)
        elif isinstance(target, ast.Tuple | ast.List):
            for part in target.elts:
                self.forget(part.value if isinstance(part, ast.Starred) else part, state)

    def named_collection(self, node: ast.expr, state: State) -> None:
        """`choices=` and its like are read as collections by code that we cannot see."""
        if isinstance(node, ast.Constant | ast.Tuple):
            value = self._values.of(node, state)
            if value and value[0].kind in ("comma", "strings"):
                self.use("assign", node, state)

    @staticmethod
    def _note(uses: Iterable[Use], items: Items) -> None:
        for use in uses if items else ():
            use.items = max(use.items, items, key=_STRENGTH.index)

    def treat(self, node: ast.expr, items: Items) -> None:
        """Note how a loop variable is treated, if the node is one."""
        if self.looped and isinstance(node, ast.Name):
            self._note(self.looped.get(node.id, ()), items)

    def _attribute(self, node: ast.Attribute, state: State) -> None:
        if self.looped and node.attr not in ("count", "index"):
            is_text = node.attr in names.STRING_METHODS and not node.attr.startswith("is")
            self.treat(node.value, "text" if is_text else "other")
        if type(node.value) is not ast.Name:
            self.visit(node.value, state)

    def _subscript(self, node: ast.Subscript, state: State) -> None:
        if isinstance(node.slice, ast.Constant):
            self.treat(node.value, "other")
        elif isinstance(node.slice, ast.Name) and (uses := self.looped.get(node.slice.id)):
            owner = self._values.of(node.value, state)
            self._note([use for use in uses if use.value == owner], "other")  # It is a mapping.
        self.visit(node.value, state)
        self.visit(node.slice, state)

    def _call(self, node: ast.Call, state: State) -> None:
        name = names.called(node)
        self.visit(node.func, state)
        for argument in node.args:
            if type(argument) is not ast.Name:
                self.visit(argument, state)
        for keyword in node.keywords:
            self.visit(keyword.value, state)
            if keyword.arg in names.HOLD_COLLECTIONS:
                self.named_collection(keyword.value, state)
            elif not keyword.arg:
                self.treat(keyword.value, "other")
        if self.looped:
            self._pass_entries(name, node.args)
        if self._values.is_builtin(node.func, state):
            self._builtin(name, node, state)
            return
        if isinstance(node.func, ast.Attribute):
            self._method(node.func, node.args, state)
        if node.args or node.keywords:
            self._record(self._values.of(node, state))
            self._validation(name, node, state)

    def _record(self, value: Value) -> None:
        """Keep a call, if something may be known about one of its arguments."""
        for argument in value[0].arguments if value and value[0].kind == "call" else ():
            for flow in argument.value:
                if flow.kind not in _OPAQUE:
                    self._module.calls.append(value[0])
                    return

    def _pass_entries(self, name: str, arguments: list[ast.expr]) -> None:
        if name == "isinstance" and len(arguments) == 2:
            is_text = type_names(arguments[1]) & names.STRING_TYPES
            self.treat(arguments[0], "text" if is_text else "other")
        elif name in names.TAKE_STRINGS or name in names.TAKE_OTHERS:
            for argument in arguments:
                self.treat(argument, "text" if name in names.TAKE_STRINGS else "other")

    def _builtin(self, name: str, call: ast.Call, state: State) -> None:
        arguments = call.args
        if name in names.COPIES and arguments:
            compares = name not in ("list", "tuple") and not call.keywords
            self.use("collect" if compares else "convert", arguments[0], state)
        elif name in _ITERATED_ARGUMENTS:
            is_text = name == "map" and arguments and names.called(arguments[0]) == "str"
            for argument in arguments[_ITERATED_ARGUMENTS[name]]:
                self.use("iterate", argument, state, "text" if is_text else "")

    def _method(self, method: ast.Attribute, arguments: list[ast.expr], state: State) -> None:
        name, owner = method.attr, method.value
        if name in names.NEED_LISTS:
            self._proven_list(owner, state)
        if name in names.SPLITS:
            self._coercion(owner, state)
        elif len(arguments) != 1:
            return
        elif name == "join" and (
            names.string_of(owner) or names.SEPARATOR.search(names.called(owner))
        ):
            # With an empty separator, a string comes out as it went in.
            self.use("join", arguments[0], state, "text")
        elif name == "extend" or (name == "update" and is_list(self.held(owner, state))):
            self.extend(owner, arguments[0], state)
        elif name in _SET_METHODS or name == "fromkeys":
            self.use("iterate", arguments[0], state)

    def _proven_list(self, node: ast.expr, state: State) -> None:
        """A string has no `append`, so it would not get past this call."""
        if not _kinds(self._values.of(node, state)).isdisjoint(_MAY_BE_STRINGS):
            self._values.guards.mark(node, "safe", state)

    def _validation(self, name: str, node: ast.Call, state: State) -> None:
        """`Model(**data)` and `validate(data)` raise unless the data has the right shape."""
        if not node.keywords and not names.validates(name):
            return
        checked = [k.value for k in node.keywords if not k.arg and name[:1].isupper()]
        if names.validates(name):
            checked += [*node.args, *(keyword.value for keyword in node.keywords)]
        for argument in checked:
            self._values.guards.mark(argument, "validated", state)

    def _coercion(self, node: ast.expr, state: State) -> None:
        value = self._values.of(node, state)
        self._module.coerced += [flow for flow in value if flow.guard in ("string", "not-list")]

    def _comparison(self, node: ast.Compare, state: State) -> None:
        left, right = node.left, node.comparators[0]
        self.visit(left, state)
        for part in node.comparators:
            self.visit(part, state)
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            self.use("in", right, state, _sought(left))
        elif names.string_of(right) in _ALSO_PATHS:
            self.treat(left, "letters")
        elif len(names.string_of(right) or "") == 1 or isinstance(node.ops[0], _ORDERINGS):
            self.treat(left, "other")

    def _chain(self, node: ast.BoolOp, state: State) -> None:
        self.visit(node.values[0], state)
        for test, part in zip(node.values, node.values[1:], strict=False):
            state = self._values.guards.split(test, state)[isinstance(node.op, ast.Or)]
            self.visit(part, state)

    def _choice(self, node: ast.IfExp, state: State) -> None:
        self.visit(node.test, state)
        then, otherwise = self._values.guards.split(node.test, state)
        self.visit(node.body, then)
        self.visit(node.orelse, otherwise)

    def _operation(self, node: ast.BinOp, state: State) -> None:
        self.visit(node.left, state)
        self.visit(node.right, state)
        for entry, other in ((node.left, node.right), (node.right, node.left)) * bool(self.looped):
            if isinstance(node.op, ast.Add) and names.string_of(other) is not None:
                self.treat(entry.right if isinstance(entry, ast.BinOp) else entry, "text")
            elif isinstance(node.op, ast.Sub) or _is_number(other):
                self.treat(entry, "other")
            elif isinstance(node.op, ast.Div) and entry is node.right:
                self.treat(entry, "text")

    def _interpolation(self, node: ast.FormattedValue, state: State) -> None:
        self.treat(node.value, "text")
        self.visit(node.value, state)

    def _walrus(self, node: ast.NamedExpr, state: State) -> None:
        self.visit(node.value, state)
        state.bind(node.target.id, self._values.of(node.value, state))

    def _lambda(self, node: ast.Lambda, state: State) -> None:
        state = state.copy()
        for parameter in ast.walk(node.args):
            if isinstance(parameter, ast.arg):
                state.bind(parameter.arg, ())
        self.visit(node.body, state)

    def _unpacking(self, node: ast.Starred | ast.YieldFrom, state: State) -> None:
        self.visit(node.value, state)
        self.use("unpack", node.value, state)

    def _display(self, node: ast.List | ast.Tuple | ast.Set, state: State) -> None:
        if len(node.elts) == 1:
            self._coercion(node.elts[0], state)
        for element in node.elts:
            self.visit(element, state)

    def _comprehension(self, node: Comprehension, state: State) -> None:
        state, outer = state.copy(), self.looped.copy()
        for generator in node.generators:
            self.loop(generator.target, generator.iter, state)
            for test in generator.ifs:
                self.visit(test, state)
                state = self._values.guards.split(test, state)[0]
        self.visit_parts(node, state)
        self.looped = outer


def _kinds(value: Value) -> set[str]:
    kinds: set[str] = set()
    for flow in value:
        kinds |= _kinds(flow.inner) if flow.kind in ("declared", "parameter") else {flow.kind}
    return kinds


def is_list(value: Value) -> bool:
    kinds = _kinds(value)
    return bool(kinds & {"list", "strings"}) and not kinds & {"text", "literal", "comma"}


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int | float)


def _suggested_by(name: str) -> Items:
    if names.CHARACTER.search(name):
        return "letters"
    return "text" if names.TEXT.search(name) else ""


def _sought(needle: ast.expr) -> Items:
    """`needle in ...` means a string if it looks for a character or a piece of text."""
    if (text := names.string_of(needle)) is not None:
        is_word = " " not in text and (text == "*" or any(map(str.isalnum, text)))
        return "" if is_word else "other"
    if isinstance(needle, ast.Subscript) and isinstance(needle.slice, ast.Slice):
        return "other"
    return "letters" if names.CHARACTER.search(names.called(needle)) else ""


_HANDLERS: dict[type, Callable[[Expressions, Any, State], None] | None] = {
    ast.Name: None,
    ast.Constant: None,
    ast.Attribute: Expressions._attribute,
    ast.Subscript: Expressions._subscript,
    ast.Call: Expressions._call,
    ast.Compare: Expressions._comparison,
    ast.BoolOp: Expressions._chain,
    ast.IfExp: Expressions._choice,
    ast.BinOp: Expressions._operation,
    ast.NamedExpr: Expressions._walrus,
    ast.Lambda: Expressions._lambda,
    ast.FormattedValue: Expressions._interpolation,
    **dict.fromkeys((ast.Starred, ast.YieldFrom), Expressions._unpacking),
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), Expressions._display),
    **dict.fromkeys(Comprehension.__args__, Expressions._comprehension),
}

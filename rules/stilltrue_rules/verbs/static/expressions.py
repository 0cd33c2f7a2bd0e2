"""Evaluating expressions."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue_rules.verbs.static import operators
from stilltrue_rules.verbs.static.values import (
    UNKNOWN,
    Arguments,
    Deferred,
    Function,
    FunctionNode,
    Object,
    Scope,
    Super,
    Text,
    Value,
    either,
    forced,
    is_plain,
    options,
    truth,
    unknown_from,
)

if TYPE_CHECKING:
    from stilltrue_rules.verbs.static.interpreter import Interpreter

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


class Expressions:
    def __init__(self, run: Interpreter) -> None:
        self._run = run
        self._handlers: dict[type, Value] = {
            ast.Attribute: self._attribute,
            ast.Await: lambda node, scope: self.value(node.value, scope),
            ast.BinOp: self._binary,
            ast.BoolOp: self._boolean,
            ast.Call: self._call,
            ast.Compare: self._compare,
            ast.Constant: self._constant,
            ast.Dict: self._dict,
            ast.DictComp: self._dict_comprehension,
            ast.IfExp: self._conditional,
            ast.JoinedStr: self._joined,
            ast.Lambda: self.function,
            ast.Name: lambda node, scope: run.lookup(node.id, scope),
            ast.NamedExpr: self._named,
            ast.Slice: self._slice,
            ast.Subscript: self._subscript,
            ast.UnaryOp: self._unary,
            **dict.fromkeys((ast.Yield, ast.YieldFrom), self._yield),
            **dict.fromkeys((ast.List, ast.Tuple, ast.Set), lambda n, s: self._items(n.elts, s)),
            **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp), self._comprehension),
        }

    def value(self, node: ast.expr | None, scope: Scope) -> Value:
        self._run.step()
        handler = self._handlers.get(type(node))
        return handler(node, scope) if handler else None if node is None else UNKNOWN

    def function(self, node: FunctionNode, scope: Scope) -> Function:
        function = Function(node, scope, self._run.place_of(node, scope))
        named = [*node.args.posonlyargs, *node.args.args]
        pairs = [
            *zip(reversed(named), reversed(node.args.defaults), strict=False),
            *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
        ]
        for parameter, default in pairs:
            if default:
                function.defaults[parameter.arg] = self._default(default, scope)
        return function

    def _default(self, node: ast.expr, scope: Scope) -> Value:
        """A name is read now, since it may be a loop's variable. The rest can wait."""
        if isinstance(node, ast.Name) and node.id in scope.names:
            return scope.names[node.id]
        return Deferred(lambda: self.value(node, scope))

    def _constant(self, node: ast.Constant, scope: Scope) -> Value:
        if isinstance(node.value, str):
            return Text.at(node.value, self._run.place_of(node, scope))
        return node.value if is_plain(node.value) or node.value is ... else UNKNOWN

    def _items(self, nodes: list[ast.expr], scope: Scope) -> list[Value]:
        items = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += self._run.items(self.value(node.value, scope))
            else:
                items.append(self.value(node, scope))
        return operators.bounded(items)

    def _dict(self, node: ast.Dict, scope: Scope) -> Value:
        mapping: dict[Value, Value] = {}
        for key, item in zip(node.keys, node.values, strict=True):
            value = self.value(item, scope)
            if key:
                operators.store(mapping, self.value(key, scope), value, certain=True)
            else:
                mapping |= operators.as_dict(self._run, Arguments([value]))
        return mapping

    def _attribute(self, node: ast.Attribute, scope: Scope) -> Value:
        return self._run.objects.attribute(self.value(node.value, scope), node.attr)

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Value:
        container, index = self.value(node.value, scope), self.value(node.slice, scope)
        if isinstance(container, Object):
            self._run.escape(container)
        return operators.subscript(container, index)

    def _slice(self, node: ast.Slice, scope: Scope) -> Value:
        bounds = [self.value(part, scope) for part in (node.lower, node.upper, node.step)]
        return slice(*bounds) if all(map(is_plain, bounds)) else UNKNOWN

    def _binary(self, node: ast.BinOp, scope: Scope) -> Value:
        left, right = self.value(node.left, scope), self.value(node.right, scope)
        return operators.binary(node.op, left, right)

    def _unary(self, node: ast.UnaryOp, scope: Scope) -> Value:
        value = self.value(node.operand, scope)
        if isinstance(node.op, ast.Not) and (answer := truth(value)) is not None:
            return not answer
        return -value if isinstance(node.op, ast.USub) and isinstance(value, int) else UNKNOWN

    def _boolean(self, node: ast.BoolOp, scope: Scope) -> Value:
        ends_on = isinstance(node.op, ast.Or)
        results: list[Value] = []
        for operand in node.values[:-1]:
            with self._run.doubting(bool(results)):
                value = self.value(operand, scope)
            results += [option for option in options(value) if truth(option) in (ends_on, None)]
            if truth(value) is ends_on:
                return either(results)
        with self._run.doubting(bool(results)):
            return either([*results, self.value(node.values[-1], scope)])

    def _compare(self, node: ast.Compare, scope: Scope) -> Value:
        left, right, *more = (self.value(part, scope) for part in (node.left, *node.comparators))
        self._run.note_comparison(left, right)
        return UNKNOWN if more else operators.compare(node.ops[0], left, right)

    def _conditional(self, node: ast.IfExp, scope: Scope) -> Value:
        answer = truth(self.value(node.test, scope))
        if answer is not None:
            return self.value(node.body if answer else node.orelse, scope)
        with self._run.doubting():
            return either([self.value(node.body, scope), self.value(node.orelse, scope)])

    def _joined(self, node: ast.JoinedStr, scope: Scope) -> Value:
        text: Value = ""
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                plain = part.format_spec is None and part.conversion == -1
                value = self.value(part.value, scope) if plain else UNKNOWN
            else:
                value = self.value(part, scope)
            text = operators.binary(ast.Add(), text, str(value) if is_plain(value) else value)
        return text

    def _named(self, node: ast.NamedExpr, scope: Scope) -> Value:
        value = scope.names[node.target.id] = self.value(node.value, scope)
        return value

    def _yield(self, node: ast.Yield | ast.YieldFrom, scope: Scope) -> Value:
        value = self.value(node.value, scope)
        more = self._run.items(value) if isinstance(node, ast.YieldFrom) else [value]
        scope.yielded = operators.bounded([*(scope.yielded or ()), *more])
        return UNKNOWN

    def _comprehension(self, node: ast.ListComp, scope: Scope) -> Value:
        items = []
        for inner, sure in self._rounds(node.generators, Scope(scope.module, scope), True):
            value = self.value(node.elt, inner)
            items.append(value if sure else _perhaps(value))
        return items

    def _dict_comprehension(self, node: ast.DictComp, scope: Scope) -> Value:
        mapping: dict[Value, Value] = {}
        for inner, sure in self._rounds(node.generators, Scope(scope.module, scope), True):
            key, value = self.value(node.key, inner), self.value(node.value, inner)
            operators.store(mapping, key if sure else _perhaps(key), value, certain=True)
        return mapping

    def _rounds(
        self, loops: list[ast.comprehension], scope: Scope, sure: bool
    ) -> Iterator[tuple[Scope, bool]]:
        """The scope as each round leaves it, and whether that round surely passes its filters."""
        if not loops:
            yield scope, sure
            return
        for item in self._run.items(self.value(loops[0].iter, scope)):
            self._run.statements.assign(loops[0].target, item, scope)
            answers = [truth(self.value(test, scope)) for test in loops[0].ifs]
            if False not in answers:
                yield from self._rounds(loops[1:], scope, sure and None not in answers)

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        if isinstance(node.func, ast.Name) and node.func.id == "super":
            return _super(scope)
        callee = self.value(node.func, scope)
        call = Arguments(self._items(node.args, scope))
        for keyword in node.keywords:
            value = self.value(keyword.value, scope)
            if keyword.arg:
                call.keywords[keyword.arg] = value
                continue
            for key, item in operators.as_dict(self._run, Arguments([value])).items():
                if isinstance(key, str):
                    call.keywords[key] = item
                else:
                    call.partial = True
        self._run.place = self._run.place_of(node, scope)
        return self._run.call(callee, call)


def _perhaps(value: Value) -> Value:
    """An item that a filter may have dropped: it may be there, and the whole is not known."""
    return either([value, unknown_from(value)])


def _super(scope: Scope) -> Value:
    function = scope.function
    if function and function.owner and function.node.args.args:
        receiver = forced(scope.names.get(function.node.args.args[0].arg))
        if isinstance(receiver, Object):
            return Super(function.owner, receiver)
    return UNKNOWN

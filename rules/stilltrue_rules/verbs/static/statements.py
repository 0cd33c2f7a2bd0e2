"""Following statements. Where a condition cannot be decided, every branch is followed."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from stilltrue_rules.verbs.static import operators
from stilltrue_rules.verbs.static.values import (
    ARGV,
    UNKNOWN,
    Arguments,
    Class,
    Deferred,
    Module,
    Object,
    Scope,
    Unknown,
    Value,
    either,
    is_complete,
    options,
    truth,
    unknown_from,
)

if TYPE_CHECKING:
    from stilltrue_rules.verbs.static.interpreter import Interpreter

Exit = Literal["return", "raise", "break", "continue"] | None
"""How a block surely ends, if not by reaching its last line."""


class Statements:
    def __init__(self, run: Interpreter) -> None:
        self._run = run
        self._value = run.expressions.value
        self._handlers: dict[type, Value] = {
            ast.AugAssign: self._augment,
            ast.Break: lambda node, scope: "break",
            ast.Continue: lambda node, scope: "continue",
            ast.Expr: self._expression,
            ast.If: self._if,
            ast.Import: self._import,
            ast.ImportFrom: self._import_from,
            ast.Match: self._match,
            ast.Raise: self._raise,
            ast.Return: self._return,
            ast.While: self._while,
            **dict.fromkeys((ast.Assign, ast.AnnAssign), self._assignment),
            **dict.fromkeys((ast.For, ast.AsyncFor), self._for),
            **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), self._define),
            **dict.fromkeys((ast.Global, ast.Nonlocal), self._declare),
            **dict.fromkeys((ast.Try, ast.TryStar), self._try),
            **dict.fromkeys((ast.With, ast.AsyncWith), self._with),
        }

    def follow(self, body: Sequence[ast.stmt], scope: Scope) -> Exit:
        for node in body:
            handler = self._handlers.get(type(node))
            ending: Exit = handler(node, scope) if handler else None
            if ending:
                return ending
        return None

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            self._bind(target.id, value, scope)
        elif isinstance(target, ast.Tuple | ast.List):
            columns = [self._unpack(target.elts, option) for option in options(value)]
            for part, *values in zip(target.elts, *columns, strict=True):
                inner = part.value if isinstance(part, ast.Starred) else part
                self.assign(inner, either(values), scope)
        elif isinstance(target, ast.Attribute):
            self._run.objects.set(self._value(target.value, scope), target.attr, value)
        elif isinstance(target, ast.Subscript):
            key = self._value(target.slice, scope)
            for container in options(self._value(target.value, scope)):
                self._store(container, key, value)

    def _store(self, container: Value, key: Value, value: Value) -> None:
        if isinstance(container, dict):
            operators.store(container, key, value, self._run.certain)
        elif isinstance(container, list):
            container.append(value)
        elif container is ARGV and key != 0:
            self._run.note_rewrite([value])
        else:
            self._run.escape([container, value])

    def _bind(self, name: str, value: Value, scope: Scope) -> None:
        home = scope.outer.get(name, scope)
        if home is not scope and not self._run.certain and name in home.names:
            value = either([home.names[name], value])
        home.names[name] = value if scope.function else self._run.shared(value)

    def _unpack(self, targets: list[ast.expr], value: Value) -> list[Value]:
        items = self._run.items(value)
        star = next((i for i, part in enumerate(targets) if isinstance(part, ast.Starred)), None)
        if star is not None and is_complete(items):
            end = len(items) - (len(targets) - star - 1)
            items = [*items[:star], items[star:end], *items[end:]]
        if len(items) == len(targets):
            return items
        self._run.escape(items)
        return [unknown_from(*items)] * len(targets)

    def _assignment(self, node: ast.Assign | ast.AnnAssign, scope: Scope) -> None:
        if node.value:
            value = self._value(node.value, scope)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self.assign(target, value, scope)

    def _augment(self, node: ast.AugAssign, scope: Scope) -> None:
        old = self._value(node.target, scope)
        new = operators.binary(node.op, old, self._value(node.value, scope))
        if isinstance(old, list) and isinstance(new, list) and isinstance(node.op, ast.Add):
            old[:] = new
        else:
            self.assign(node.target, new, scope)

    def _expression(self, node: ast.Expr, scope: Scope) -> None:
        self._value(node.value, scope)

    def _return(self, node: ast.Return, scope: Scope) -> Exit:
        scope.returned.append(self._value(node.value, scope))
        return "return"

    def _raise(self, node: ast.Raise, scope: Scope) -> Exit:
        self._value(node.exc, scope)  # As in `raise SystemExit(main())`.
        return "raise"

    def _declare(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        for name in node.names:
            home = scope.parent if isinstance(node, ast.Nonlocal) else None
            while home and name not in home.names:
                home = home.parent
            scope.outer[name] = home or scope.module.scope

    def _define(self, node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> None:
        run = self._run
        decorators = [(part, self._value(part, scope)) for part in node.decorator_list]
        value: Value
        if isinstance(node, ast.ClassDef):
            value = Class(node, scope, run.place_of(node, scope))
        else:
            value = run.expressions.function(node, scope)
        for part, decorator in reversed(decorators):
            run.place = run.place_of(part, scope)
            result = run.call(decorator, Arguments([value]))
            # A decorator that we cannot see into most likely gives back what it got, changed.
            value = either(value if isinstance(o, Unknown) else o for o in options(result))
        self._bind(node.name, value, scope)

    def _if(self, node: ast.If, scope: Scope) -> Exit:
        answer = truth(self._value(node.test, scope))
        if answer is None:
            return self._branch([node.body, node.orelse], scope)
        return self.follow(node.body if answer else node.orelse, scope)

    def _match(self, node: ast.Match, scope: Scope) -> Exit:
        subject = self._value(node.subject, scope)
        for part in (part for case in node.cases for part in ast.walk(case.pattern)):
            if isinstance(part, ast.MatchValue):
                self._run.note_comparison(subject, self._value(part.value, scope))
            elif isinstance(part, ast.MatchAs | ast.MatchStar) and part.name:
                scope.names[part.name] = unknown_from(subject)
        return self._branch([*(case.body for case in node.cases), []], scope)

    def _branch(self, bodies: Sequence[Sequence[ast.stmt]], scope: Scope) -> Exit:
        """Follow each body from the same state, and leave each name as any of them left it."""
        before = dict(scope.names)
        changes: list[dict[str, Value]] = []
        endings: list[Exit] = []
        for body in bodies:
            with self._run.doubting():
                endings.append(self.follow(body, scope))
            changed = {k: v for k, v in scope.names.items() if before.get(k, self) is not v}
            if endings[-1] not in ("return", "raise"):
                changes.append(changed)
            for name in changed:
                del scope.names[name]
            scope.names.update({name: before[name] for name in changed if name in before})
        for name in dict.fromkeys(name for changed in changes for name in changed):
            states = (changed if name in changed else before for changed in changes)
            scope.names[name] = either(state[name] for state in states if name in state)
        if None in endings:
            return None
        return next(e for e in ("continue", "break", "return", "raise") if e in endings)

    def _for(self, node: ast.For, scope: Scope) -> Exit:
        for item in self._run.items(self._value(node.iter, scope)):
            self.assign(node.target, item, scope)
            if not is_complete(options(item)):
                self._branch([node.body, []], scope)
            elif (ending := self.follow(node.body, scope)) not in (None, "continue"):
                return None if ending == "break" else ending
        return self._branch([node.orelse, []], scope) if node.orelse else None

    def _while(self, node: ast.While, scope: Scope) -> Exit:
        """One round stands for all, so what the loop assigns is not known within it."""
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                scope.names[part.id] = either([scope.names.get(part.id, UNKNOWN), UNKNOWN])
        self._value(node.test, scope)
        return self._branch([node.body, []], scope)

    def _try(self, node: ast.Try, scope: Scope) -> Exit:
        """Handlers count only where the body surely raises, or imports what may be absent."""
        ending = self.follow([*node.body, *node.orelse], scope)
        if ending == "raise" and node.handlers:
            ending = self._branch([handler.body for handler in node.handlers], scope)
        elif not ending and (fallbacks := list(filter(_catches_import_error, node.handlers))):
            self._branch([*(handler.body for handler in fallbacks), []], scope)
        return self.follow(node.finalbody, scope) or ending

    def _with(self, node: ast.With, scope: Scope) -> Exit:
        for item in node.items:
            value = self._value(item.context_expr, scope)
            if isinstance(value, Object) and value.cls:
                value = self._run.call(self._run.objects.attribute(value, "__enter__"), Arguments())
            if item.optional_vars:
                self.assign(item.optional_vars, value, scope)
        return self.follow(node.body, scope)

    def _import(self, node: ast.Import, scope: Scope) -> None:
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            self._bind(alias.asname or name, self._imported(name), scope)

    def _import_from(self, node: ast.ImportFrom, scope: Scope) -> None:
        source = absolute("." * node.level + (node.module or ""), scope.module)
        for alias in node.names:
            if alias.name == "*":
                scope.module.starred.append(self._imported(source))
            else:
                self._bind(alias.asname or alias.name, self._imported(source, alias.name), scope)

    def _imported(self, module: str, name: str = "") -> Deferred:
        run = self._run
        return Deferred(lambda: run.imported(module, name))


def absolute(name: str, importer: Module) -> str:
    rest = name.lstrip(".")
    level = len(name) - len(rest)
    if not level:
        return name
    parts = importer.package.split(".")
    return ".".join(filter(None, (*parts[: len(parts) - level + 1], rest)))


def _catches_import_error(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else ""
    return "ImportError" in caught or "ModuleNotFoundError" in caught

"""Following a block of statements, branch by branch."""

import ast
import sys
from collections.abc import Callable
from typing import Any

from stilltrue_rules.coercion.flows import Flow, Module, Value
from stilltrue_rules.coercion.reading import names
from stilltrue_rules.coercion.reading.annotations import declared, members
from stilltrue_rules.coercion.reading.expressions import Expressions, is_list
from stilltrue_rules.coercion.reading.guards import rejects_unknown_entries, tests_type
from stilltrue_rules.coercion.reading.state import State, merged, place_of
from stilltrue_rules.coercion.reading.values import Values, imported, part_of

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_SETTERS = ("setattr", "__setattr__")


class Statements:
    """Each handler may change the state that it is given, and returns None if control leaves.

    A loop's body is read once, so a value that reaches a use only on a later round is missed.
    """

    def __init__(
        self, values: Values, module: Module, define: Callable[[Definition, State], None]
    ) -> None:
        self._values = values
        self._guards = values.guards
        self._module = module
        self._define = define
        self._expressions = Expressions(values, module)
        self._visit = self._expressions.visit
        self._coerced_before = len(module.coerced)
        self.returned: list[Value] = []
        self.returned_tuples: list[list[Value]] = []
        self.exits: list[State] = []
        self.stored: set[str] = set()
        """The attributes and keys that are assigned."""
        self.rewritten: set[str] = set()
        """Those of them whose new value is made from the old one."""
        self.shared: set[str] = set()
        """The names that are declared `global`."""

    def run(self, block: list[ast.stmt], state: State) -> State | None:
        for statement in block:
            after = _HANDLERS.get(type(statement), Statements._other)(self, statement, state)
            if after is None:
                return None
            state = after
        return state

    def annotation(self, node: ast.expr | None, state: State) -> Value:
        return declared(node, lambda name: self._values.of(name, state))

    def check_defaults(self, signature: ast.arguments, state: State) -> None:
        positional = (*signature.posonlyargs, *signature.args)[::-1]
        pairs = zip(
            (*signature.kwonlyargs, *positional),
            (*signature.kw_defaults, *signature.defaults[::-1]),
            strict=False,
        )
        for parameter, default in pairs:
            if default and parameter.annotation and names.string_of(default):
                self._check_literal(default, self.annotation(parameter.annotation, state), state)

    def _check_literal(self, node: ast.expr | None, annotation: Value, state: State) -> None:
        kinds = {member.kind for flow in annotation for member in flow.inner}
        if isinstance(node, ast.Constant) and kinds == {"strings"}:
            self._expressions.use("assign", node, state)

    def _other(self, node: ast.stmt, state: State) -> State | None:
        self._expressions.visit_parts(node, state)
        return None if isinstance(node, ast.Raise | ast.Continue | ast.Break) else state

    def _definition(self, node: Definition, state: State) -> State:
        for decorator in node.decorator_list:
            self._visit(decorator, state)
        self._define(node, state)
        return state

    def _global(self, node: ast.Global, state: State) -> State:
        self.shared.update(node.names)
        return state

    def _import(self, node: ast.Import, state: State) -> State:
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            state.bind(alias.asname or name, imported(name.replace(".", "/")))
        return state

    def _import_from(self, node: ast.ImportFrom, state: State) -> State:
        package = f"/{self._module.path}".split("/")[: -node.level] or [""] if node.level else []
        package += node.module.split(".") if node.module else []
        for alias in node.names:
            value = imported("/".join((*package, alias.name)))
            earlier = state.names.get("*", ()) if alias.name == "*" else ()
            state.bind(alias.asname or alias.name, earlier + value)
        return state

    def _expression(self, node: ast.Expr, state: State) -> State | None:
        call = node.value
        self._visit(call, state)
        # A frozen dataclass can store its attributes only through `object.__setattr__`.
        if isinstance(call, ast.Call) and len(call.args) == 3 and names.called(call) in _SETTERS:
            owner, name, source = call.args
            if attribute := names.string_of(name):
                target = ast.copy_location(ast.Attribute(owner, attribute), call)
                self._store(target, source, self._values.of(source, state), state)
        return state

    def _return(self, node: ast.Return, state: State) -> None:
        if node.value:
            self._visit(node.value, state)
            self.returned.append(self._values.of(node.value, state))
        if isinstance(node.value, ast.Tuple):
            self.returned_tuples.append([self._values.of(p, state) for p in node.value.elts])
        self.exits.append(state)

    def _assert(self, node: ast.Assert, state: State) -> State:
        self._visit(node.test, state)
        return self._guards.split(node.test, state)[0]

    def _assign(self, node: ast.Assign | ast.AnnAssign, state: State) -> State:
        source, uses = node.value, self._module.uses
        first = len(uses)
        value: Value = ()
        if source:
            self._visit(source, state)
            value = self._values.of(source, state) or self._alias(source, state)
        if isinstance(node, ast.AnnAssign):
            value = self._annotated(node, value, state)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Name):
                self._remember(target.id, source, first)
            self._store(target, source, value, state)
        return state

    def _type_statement(self, node: Any, state: State) -> State:
        assignment = ast.Assign([node.name], node.value, lineno=node.lineno)
        return self._assign(assignment, state)

    def _alias(self, node: ast.expr, state: State) -> Value:
        if self._values.globals:
            return ()
        if not isinstance(node, ast.Subscript | ast.BinOp) and place_of(node) != "str":
            return ()
        allowed = members(node, lambda name: self._values.of(name, state))
        return allowed and (Flow("alias", "", node.lineno, allowed),)

    def _annotated(self, node: ast.AnnAssign, value: Value, state: State) -> Value:
        if names.called(node.annotation) == "TypeAlias":
            return self.annotation(node.value, state)
        annotation = self.annotation(node.annotation, state)
        self._check_literal(node.value, annotation, state)
        # A local variable is what it was just given, whatever else its annotation allows.
        is_local = self._values.globals and isinstance(node.target, ast.Name)
        is_plain = value and all(flow.kind in ("list", "strings", "literal") for flow in value)
        return value if is_local and is_plain and not is_list(annotation) else value + annotation

    def _remember(self, name: str, source: ast.expr | None, first_use: int) -> None:
        """Keep what a later statement may refer to by this name: a copy or a condition."""
        self._guards.flags.pop(name, None)
        if isinstance(source, ast.Call) and names.called(source) in names.COPIES:
            self._expressions.copied[name] = self._module.uses[first_use:]
        elif source and tests_type(source):
            self._guards.flags[name] = source

    def _store(self, target: ast.expr, source: ast.expr | None, value: Value, state: State) -> None:
        if isinstance(target, ast.Name):
            if source and target.id in names.HOLD_COLLECTIONS:
                self._expressions.named_collection(source, state)
            state.bind(target.id, value)
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target, source, value, state)
        elif place := place_of(target):
            before = self._values.of(target, state)
            if place.startswith("self.") and self._is_intercepted(state):
                value = ()
            self.stored.add(place)
            if source and place in _read_by(source):
                self.rewritten.add(place)
            coerced = {flow.name for flow in self._module.coerced[self._coerced_before :]}
            self._module.settled += [
                flow
                for flow in before
                if flow.kind == "key" and (place in self.rewritten or flow.name in coerced)
            ]
            state.refine(place, value, before if isinstance(target, ast.Subscript) else ())

    def _is_intercepted(self, state: State) -> bool:
        """Whether a `__setattr__` or a validator decides what the attributes of `self` hold."""
        owners = state.names.get("self")
        found = self._module.classes.get(owners[0].name) if owners else None
        return found is not None and "*" in found.normalised

    def _unpack(
        self, target: ast.Tuple | ast.List, source: ast.expr | None, whole: Value, state: State
    ) -> None:
        if isinstance(source, ast.Tuple) and len(source.elts) == len(target.elts):
            values = [self._values.of(part, state) for part in source.elts]
            for name, part, value in zip(target.elts, source.elts, values, strict=True):
                self._store(name, part, value, state)
            return
        if source:
            self._expressions.use("unpack", source, state)
        self._expressions.forget(target, state)
        for position, name in enumerate(target.elts):
            if isinstance(name, ast.Starred):
                break
            if isinstance(name, ast.Name):
                state.bind(name.id, part_of(whole, position))

    def _augment(self, node: ast.AugAssign, state: State) -> State:
        self._visit(node.value, state)
        if isinstance(node.op, ast.Add) and is_list(self._expressions.held(node.target, state)):
            self._expressions.extend(node.target, node.value, state)
        elif isinstance(node.target, ast.Name):
            state.bind(node.target.id, ())
        return state

    def _if(self, node: ast.If, state: State) -> State | None:
        self._visit(node.test, state)
        tested = self._guards.tested
        first = len(tested)
        then, otherwise = self._guards.split(node.test, state)
        if isinstance(node.body[-1], ast.Raise):
            self._module.settled += [flow for _, value in tested[first:] for flow in value]
        return merged(self._branch(node.body, then), self._branch(node.orelse, otherwise))

    def _branch(self, block: list[ast.stmt], state: State) -> State | None:
        if not block:
            return state
        after, last = self.run(block, state.copy()), block[-1]
        gives_up = isinstance(last, ast.Expr) and names.NEVER_RETURNS.search(
            names.called(last.value)
        )
        return None if gives_up else after

    def _for(self, node: ast.For | ast.AsyncFor, state: State) -> State | None:
        if rejects_unknown_entries(node):
            self._module.settled += self._values.of(node.iter, state)
            self._guards.mark(node.iter, "safe", state)
        inside = state.copy()
        self._expressions.loop(node.target, node.iter, inside)
        return self._rounds(node, inside, state)

    def _while(self, node: ast.While, state: State) -> State | None:
        self._visit(node.test, state)
        inside, outside = self._guards.split(node.test, state)
        return self._rounds(node, inside.copy(), outside)

    def _rounds(
        self, node: ast.For | ast.AsyncFor | ast.While, inside: State, skip: State
    ) -> State:
        after = merged(self.run(node.body, inside), skip) or skip
        return self._branch(node.orelse, after) or after

    def _with(self, node: ast.With | ast.AsyncWith, state: State) -> State | None:
        for item in node.items:
            self._visit(item.context_expr, state)
            if item.optional_vars:
                self._expressions.forget(item.optional_vars, state)
        # A context manager may swallow the exception that ends its body.
        return self.run(node.body, state) or (
            state if isinstance(node.body[-1], ast.Raise) else None
        )

    def _try(self, node: ast.Try | ast.TryStar, state: State) -> State | None:
        done = self.run(node.body, state.copy())
        ends = [done and self._branch(node.orelse, done)]
        for handler in node.handlers:
            start = (merged(state, done) or state).copy()
            if handler.type and names.called(handler.type) == "AttributeError":
                self._duck_typed(node.body[0], start)
            if handler.name:
                start.bind(handler.name, ())
            ends.append(self._branch(handler.body, start))
        after = merged(*ends)
        finished = self._branch(node.finalbody, after or state)
        return after and finished

    def _duck_typed(self, attempt: ast.stmt, state: State) -> None:
        """Whatever had no `split` or `strip` is not a string."""
        for node in ast.walk(attempt):
            if isinstance(node, ast.Attribute) and node.attr in names.STRING_METHODS:
                self._guards.mark(node.value, "safe", state)

    def _match(self, node: ast.Match, state: State) -> State | None:
        self._visit(node.subject, state)
        ends = []
        for case in node.cases:
            then, state = self._guards.case(node.subject, case.pattern, state)
            then = then.copy()
            for part in ast.walk(case.pattern):
                if isinstance(part, ast.MatchAs | ast.MatchStar) and part.name:
                    then.bind(part.name, ())
            ends.append(self._branch(case.body, then))
        last = node.cases[-1]
        is_total = isinstance(last.pattern, ast.MatchAs) and not (
            last.pattern.pattern or last.guard
        )
        return merged(*ends, None if is_total else state)


def _read_by(node: ast.expr) -> set[str]:
    """The places that an expression wraps, splits or hands to a function."""
    if isinstance(node, ast.IfExp):
        return _read_by(node.body) | _read_by(node.orelse)
    if isinstance(node, ast.List | ast.Tuple) and len(node.elts) == 1:
        return {place_of(node.elts[0])}
    if isinstance(node, ast.Call) and names.called(node) not in names.COPIES:
        owner = node.func.value if isinstance(node.func, ast.Attribute) else node.func
        split = [owner] if names.called(node) in names.SPLITS else []
        return {place_of(part) for part in (*node.args, *split)}
    return set()


_HANDLERS: dict[type, Callable[[Statements, Any, State], State | None]] = {
    ast.Expr: Statements._expression,
    ast.Return: Statements._return,
    ast.Assert: Statements._assert,
    ast.AugAssign: Statements._augment,
    ast.If: Statements._if,
    ast.While: Statements._while,
    ast.Match: Statements._match,
    ast.Global: Statements._global,
    ast.Import: Statements._import,
    ast.ImportFrom: Statements._import_from,
    **dict.fromkeys((ast.Assign, ast.AnnAssign), Statements._assign),
    **dict.fromkeys((ast.For, ast.AsyncFor), Statements._for),
    **dict.fromkeys((ast.With, ast.AsyncWith), Statements._with),
    **dict.fromkeys((ast.Try, ast.TryStar), Statements._try),
    **dict.fromkeys(Definition.__args__, Statements._definition),
}
if sys.version_info >= (3, 12):
    _HANDLERS[ast.TypeAlias] = Statements._type_statement

"""What a condition shows about a value, on each of its two branches."""

import ast
import builtins
from collections.abc import Callable

from stilltrue_rules.coercion.flows import Guard, Value
from stilltrue_rules.coercion.reading import names
from stilltrue_rules.coercion.reading.state import State, guarded, merged, place_of

Branches = tuple[State, State]
_BUILT_IN = {*dir(builtins), "deque", "ndarray"}
_BLIND = {"len", "any", "all", "callable", "get"}
_ALSO_ON_STRINGS = {"__iter__", "__len__", "__getitem__", "__contains__"}


def type_names(node: ast.expr) -> set[str]:
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return {name for part in node.elts for name in type_names(part)}
    if isinstance(node, ast.BinOp):
        return type_names(node.left) | type_names(node.right)
    if isinstance(node, ast.Call) and names.called(node) == "type" and node.args:
        return {"str" if names.string_of(node.args[0]) is not None else "object"}
    return {names.called(node)}


def tests_type(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return any(map(tests_type, node.values))
    if isinstance(node, ast.UnaryOp):
        return tests_type(node.operand)
    return isinstance(node, ast.Call) and names.called(node) == "isinstance"


def rejects_unknown_entries(loop: ast.For | ast.AsyncFor) -> bool:
    """With `if entry not in KNOWN: raise`, a string fails loudly at its first character."""
    return any(
        isinstance(check, ast.If)
        and isinstance(check.body[-1], ast.Raise)
        and isinstance(check.test, ast.Compare)
        and isinstance(check.test.ops[0], ast.NotIn)
        and place_of(check.test.left) == place_of(loop.target)
        for check in loop.body
    )


def _shown_by(types: set[str]) -> tuple[Guard, Guard]:
    """The guards where a value is, and is not, of one of these types."""
    if types & names.STRING_TYPES:
        return "" if types & (names.LIST_TYPES | names.ADMIT_STRINGS) else "string", "safe"
    if types & names.ADMIT_STRINGS:
        return "sequence", "safe"
    if any(name.islower() and name not in _BUILT_IN for name in types):
        return "safe", "safe"  # A variable, which may well hold `str`.
    return "safe", "not-list" if types & names.LIST_TYPES else ""


def _is_special_string(node: ast.expr) -> bool:
    return bool(names.string_of(node)) or names.called(node).isupper()


class Guards:
    """A branch may share the state that was given, so copy it before changing it."""

    def __init__(self, evaluate: Callable[[ast.expr, State], Value]) -> None:
        self._evaluate = evaluate
        self.flags: dict[str, ast.expr] = {}
        """Conditions that were given a name, as in `single = isinstance(x, str)`."""
        self.tested: list[tuple[str, Value]] = []
        """The places whose type was looked at, with their values."""

    def split(self, test: ast.expr, state: State) -> Branches:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.split(test.operand, state)[::-1]
        if isinstance(test, ast.BoolOp):
            return self._chain(test, state)
        if isinstance(test, ast.NamedExpr) and tests_type(test.value):
            return self.split(test.value, state)
        if isinstance(test, ast.Compare):
            branches = self._comparison(test.left, test.ops[0], test.comparators[0], state)
            negated = isinstance(test.ops[0], ast.IsNot | ast.NotEq | ast.NotIn)
            return branches[::-1] if negated else branches
        if isinstance(test, ast.Call) and test.args and names.called(test) not in _BLIND:
            return self._predicate(test, state)
        if isinstance(test, ast.Name) and test.id in self.flags:
            # It is set aside meanwhile, since it may mention its own name.
            condition = self.flags.pop(test.id)
            branches = self.split(condition, state)
            self.flags[test.id] = condition
            return branches
        return state, self._emptied(test, state)

    def case(self, subject: ast.expr, pattern: ast.pattern, state: State) -> Branches:
        options = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
        if isinstance(pattern, ast.MatchAs):
            return self.case(subject, pattern.pattern, state) if pattern.pattern else (state, state)
        types = {names.called(o.cls) for o in options if isinstance(o, ast.MatchClass)}
        # A sequence pattern never matches a string.
        types |= {"list" for option in options if isinstance(option, ast.MatchSequence)}
        return self._test(subject, _shown_by(types), state) if types else (state, state)

    def mark(self, subject: ast.expr, guard: Guard, state: State) -> None:
        if isinstance(subject, ast.NamedExpr):
            subject = subject.target
        if guard and (place := place_of(subject)):
            value = self._evaluate(subject, state)
            state.refine(place, guarded(value, guard), value)

    def _chain(self, test: ast.BoolOp, state: State) -> Branches:
        order = 1 if isinstance(test.op, ast.And) else -1
        exits = []
        for part in test.values:
            state, left = self.split(part, state)[::order]
            exits.append(left)
        left = merged(*exits) or state
        return (state, left) if order == 1 else (left, state)

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr, state: State) -> Branches:
        if isinstance(left, ast.Call) and names.called(left) == "type" and left.args:
            return self._test(left.args[0], _shown_by(type_names(right)), state)
        if isinstance(op, ast.Is | ast.IsNot):
            return self._emptied(left, state), state
        if isinstance(op, ast.Eq | ast.NotEq) and _is_special_string(right):
            return self._branches(left, ("sentinel", "sentinel"), state)
        return state, state

    def _predicate(self, test: ast.Call, state: State) -> Branches:
        name, subject = names.called(test), test.args[0]
        if name == "bool":
            return self.split(subject, state)
        if name == "isinstance" and len(test.args) == 2:
            return self._test(subject, _shown_by(type_names(test.args[1])), state)
        if name == "hasattr" and names.string_of(test.args[-1]) in _ALSO_ON_STRINGS:
            return self._test(subject, ("sequence", "safe"), state)
        if names.PREDICATE.match(name) or names.validates(name):
            # What a helper such as `is_list_like` accepts is its author's business.
            return self._test(subject, ("safe", "safe"), state)
        return state, state

    def _test(self, subject: ast.expr, guards: tuple[Guard, Guard], state: State) -> Branches:
        if all(guards):
            self.tested.append((place_of(subject), self._evaluate(subject, state)))
        return self._branches(subject, guards, state)

    def _branches(self, subject: ast.expr, guards: tuple[Guard, Guard], state: State) -> Branches:
        then, otherwise = state.copy(), state.copy()
        self.mark(subject, guards[0], then)
        self.mark(subject, guards[1], otherwise)
        return then, otherwise

    def _emptied(self, subject: ast.expr, state: State) -> State:
        """A value that is false or None has no characters to iterate."""
        place = place_of(subject)
        if not place or not (value := self._evaluate(subject, state)):
            return state
        state = state.copy()
        state.refine(place, (), value)
        return state

"""Reading a module's functions and classes."""

import ast
import re

from msgspec.structs import replace

from stilltrue import File
from stilltrue.syntax import python
from stilltrue_rules.coercion.flows import (
    PARAMETERS,
    RETURNED,
    Class,
    Flow,
    Function,
    Kind,
    Module,
    Parameter,
    Use,
    Value,
    last_name,
    symbol_of,
)
from stilltrue_rules.coercion.reading import names
from stilltrue_rules.coercion.reading.expressions import is_list
from stilltrue_rules.coercion.reading.parentheses import lone_strings
from stilltrue_rules.coercion.reading.state import State, either, guarded, merged
from stilltrue_rules.coercion.reading.statements import Definition, Statements
from stilltrue_rules.coercion.reading.values import Values

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
# Narrower than `is_test`: helpers in a folder of tests are read, since their arguments vary.
_TEST_FILE = re.compile(r"(?:^|/)test_[^/]*$|_test\.py$")
_DATA_SUFFIX = re.compile(r"""\.(?:ya?ml|toml|md)(?=["'])""")
_STEM = re.compile(r"[\w.*-]*\Z")


def read_module(file: File) -> Module:
    module = Module(file.path, is_test=bool(_TEST_FILE.search(file.path)))
    lone = lone_strings(file)
    if module.is_test and not lone:
        return module  # A test's values are fixed and tried, so only a missing comma is sought.
    tree = python.parse(file)
    if tree is None:
        return Module(file.path, python.syntax_error(file))
    try:
        _Reader(module, Values(file, lone)).read(tree)
    except RecursionError:
        return Module(file.path, (1, "it nests expressions too deeply to follow"))
    module.data_files = _data_files(file.text)
    return module


def _data_files(text: str) -> list[str]:
    suffixes = _DATA_SUFFIX.finditer(text)
    stems = ((_STEM.search(text, max(0, s.start() - 60), s.start()), s[0]) for s in suffixes)
    return sorted({stem[0] + suffix for stem, suffix in stems if stem})


class _Reader:
    def __init__(self, module: Module, values: Values) -> None:
        self._module = module
        self._values = values
        self._waiting: list[tuple[FunctionNode, str, Class | None]] = []
        """Bodies are read last, since they see the names that the module ends up with."""
        self._overloaded: set[str] = set()

    def read(self, tree: ast.Module) -> None:
        module, root = self._module, symbol_of(self._module.path)
        state = State({}, {})
        module.names = (self._statements(root).run(tree.body, state) or state).names
        self._values.globals = {"__name__": ()} | {
            name: value if not value or value[0].kind == "symbol" else _named(root, name)
            for name, value in module.names.items()
        }
        for node, symbol, owner in self._waiting:
            first, functions = len(module.uses), len(module.functions)
            self._function(node, symbol, owner, State({}, {}))
            if len(module.functions) > functions + 1:
                for use in module.uses[first:]:
                    use.closure = node.lineno, node.end_lineno or node.lineno
        self._values.release()

    def _statements(self, scope: str, owner: Class | None = None) -> Statements:
        def define(node: Definition, state: State) -> None:
            symbol = f"{scope}/{node.name}"
            state.bind(node.name, (Flow("symbol", symbol),))
            if isinstance(node, ast.ClassDef):
                self._class(node, symbol, state)
            elif self._values.globals:
                self._function(node, symbol, owner, state.copy())
            else:
                self._waiting.append((node, symbol, owner))

        return Statements(self._values, self._module, define)

    def _class(self, node: ast.ClassDef, symbol: str, outer: State) -> None:
        bases = (base.value if isinstance(base, ast.Subscript) else base for base in node.bases)
        found = Class(node.lineno, either([self._values.of(base, outer) for base in bases]))
        self._module.classes[symbol] = found
        statements = self._statements(symbol, found)
        inner = statements.run(node.body, outer.copy()) or outer
        found.attributes |= {
            name: value
            for name, value in inner.names.items()
            if value and value is not outer.names.get(name) and value[0].kind != "symbol"
        }
        for member in node.body:
            if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name):
                name, annotation = member.target.id, statements.annotation(member.annotation, outer)
                if _takes_fields(node):
                    found.fields.append(Parameter(name, len(found.fields), annotation))
                if _is_converted(member):
                    found.normalised.append(name)
            elif isinstance(member, FunctionNode):
                found.normalised += _validated_by(member)
        if any(_may_be_strings(field.declared) for field in found.fields):
            self._module.takers.append(node.name)

    def _function(self, node: FunctionNode, symbol: str, owner: Class | None, state: State) -> None:
        decorators = {names.called(decorator) for decorator in node.decorator_list}
        if "overload" in decorators:
            self._overloaded.add(symbol)
            return
        statements = self._statements(symbol)
        is_inner = not owner and symbol.rpartition("/")[0] in self._module.functions
        is_method = owner is not None and "staticmethod" not in decorators
        parameters = _parameters(node, symbol, is_method, statements, state)
        if decorators & names.FILL_PARAMETERS or is_inner:
            _without_strangers(parameters, state)
        if any(parameter.declared for parameter in parameters):
            statements.check_defaults(node.args, state)
        function = Function(node.lineno, parameters)
        function.is_property = any(name.endswith("property") for name in decorators)
        function.takes_self = is_method and "classmethod" not in decorators
        if "setter" not in decorators:
            self._module.functions[symbol] = function
        guards = self._values.guards
        outer, guards.tested, guards.flags = (guards.tested, guards.flags), [], {}
        module = self._module
        before = len(module.uses), len(module.calls), len(module.coerced), len(module.settled)
        end = statements.run(node.body, state)
        tested = {place for place, _ in guards.tested}
        flows = (flow for _, value in guards.tested for flow in value)
        function.tested = [last_name(flow.name) for flow in flows if flow.kind in PARAMETERS]
        guards.tested, guards.flags = outer
        declared = statements.annotation(node.returns, state)
        if declared and parameters:
            declared = tuple(replace(flow, name=RETURNED) for flow in declared)
        if symbol not in self._overloaded:
            function.returns = either(list(filter(None, (declared, *statements.returned))))
            function.parts = list(map(either, zip(*statements.returned_tuples, strict=False)))
        self._note_arguments(function, symbol, *before)
        if tested:
            _trust_inner_functions(node, module.uses[before[0] :], tested)
        for name in statements.shared:
            self._module.names[name] = ()
        if owner and statements.stored and (end := merged(end, *statements.exits)):
            _keep_attributes(owner, end, statements, tested)

    def _note_arguments(
        self, function: Function, symbol: str, uses: int, calls: int, coerced: int, settled: int
    ) -> None:
        """Keep what a caller's arguments bear on, of all that was found since these counts."""
        module = self._module
        function.uses = [
            i for i in range(uses, len(module.uses)) if _is_given(module.uses[i].value)
        ]
        # That a function accepts a string says little about an argument, unless that is its job.
        if len(module.coerced) > coerced and is_list(function.returns):
            function.coerced = tuple(f for f in module.coerced[coerced:] if _is_given((f,)))
        function.settled = tuple(flow for flow in module.settled[settled:] if _is_given((flow,)))
        is_typed = any(_may_be_strings(parameter.declared) for parameter in function.parameters)
        if is_typed:
            given = (flow for c in module.calls[calls:] for a in c.arguments for flow in a.value)
            function.forwarded = [last_name(f.name) for f in given if f.kind == "parameter"]
        if is_typed or function.uses or function.coerced or function.settled:
            module.takers += {last_name(symbol), last_name(symbol.removesuffix("/__init__"))}


def _trust_inner_functions(node: FunctionNode, uses: list[Use], tested: set[str]) -> None:
    """An inner function may be called only after the function around it has tested a value."""
    for use in uses:
        if use.text in tested and any(
            isinstance(inner, FunctionNode)
            and inner.lineno <= use.span.line <= (inner.end_lineno or 0)
            for inner in node.body
        ):
            use.value = guarded(use.value, "safe")


def _is_given(value: Value) -> bool:
    """Whether it is a parameter, or a key that is read from or named by one."""
    for flow in value:
        if flow.kind in PARAMETERS:
            return True
        parts = (flow.inner, *(argument.value for argument in flow.arguments))
        if flow.kind in ("key", "item") and any(map(_is_given, parts)):
            return True
    return False


def _may_be_strings(declared: Value) -> bool:
    """An alias is resolved only later; its name usually tells what it stands for."""
    members = (member for flow in declared for member in flow.inner)
    return any(m.kind == "strings" or names.COLLECTION_ALIAS.search(m.name) for m in members)


def _named(module: str, name: str) -> Value:
    return (Flow("symbol", f"{module}/{name}"),)


def _parameters(
    node: FunctionNode, symbol: str, is_method: bool, statements: Statements, state: State
) -> list[Parameter]:
    """Also binds them in `state`."""
    signature = node.args
    positional = [*signature.posonlyargs, *signature.args]
    receiver = positional.pop(0) if is_method and positional else None
    parameters = [
        Parameter(
            given.arg,
            index if index < len(positional) else None,
            statements.annotation(given.annotation, state),
        )
        for index, given in enumerate(positional + signature.kwonlyargs)
    ]
    for parameter in parameters:
        kind: Kind = "parameter" if parameter.declared else "untyped"
        state.bind(
            parameter.name, (Flow(kind, f"{symbol}/{parameter.name}", 0, parameter.declared),)
        )
    for rest in filter(None, (signature.vararg, signature.kwarg)):
        state.bind(rest.arg, ())
    if receiver:
        state.bind(receiver.arg, (Flow("self", symbol.rpartition("/")[0]),))
    return parameters


def _without_strangers(parameters: list[Parameter], state: State) -> None:
    """Only the code around an inner function calls it, and only Click calls a command."""
    for parameter in parameters:
        if not parameter.declared:
            [flow] = state.names[parameter.name]
            state.bind(parameter.name, (replace(flow, inner=(Flow("unknown"),)),))


def _keep_attributes(owner: Class, end: State, statements: Statements, tested: set[str]) -> None:
    """An attribute holds what each method leaves in it."""
    for place in sorted(statements.stored):
        receiver, _, name = place.partition(".")
        if receiver != "self" or "." in name or place not in end.parts:
            continue
        if place in statements.rewritten or place in tested:
            owner.normalised.append(name)
        owner.attributes[name] = either((owner.attributes.get(name, ()), end.parts[place][0]))


def _takes_fields(node: ast.ClassDef) -> bool:
    marks = {names.called(mark) for mark in (*node.decorator_list, *node.bases)}
    return not marks.isdisjoint(names.RECORD_MARKS)


def _validated_by(method: FunctionNode) -> list[str]:
    """The fields that a pydantic validator names; `*` stands for all."""
    fields = ["*"] if method.name == "__setattr__" else []
    for decorator in method.decorator_list:
        if names.called(decorator).endswith("validator"):
            arguments = decorator.args if isinstance(decorator, ast.Call) else []
            fields += [name for name in map(names.string_of, arguments) if name] or ["*"]
    return fields


def _is_converted(field: ast.AnnAssign) -> bool:
    """Whether it has an attrs `converter`, or a pydantic validator inside `Annotated`."""
    if isinstance(field.value, ast.Call) and any(
        k.arg == "converter" for k in field.value.keywords
    ):
        return True
    annotation = field.annotation
    parts = annotation.slice if isinstance(annotation, ast.Subscript) else None
    return isinstance(parts, ast.Tuple) and any(
        names.called(part).endswith("Validator") for part in parts.elts
    )

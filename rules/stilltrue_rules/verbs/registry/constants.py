"""Names from a Python collection, Enum or Literal."""

import ast
from collections.abc import Iterator

from stilltrue import File, Workspace, nearest
from stilltrue_rules.verbs.modules import import_name
from stilltrue_rules.verbs.registry.declared import Extractor
from stilltrue_rules.verbs.registry.listing import Listing, Name, NothingMatchedError, file_at
from stilltrue_rules.verbs.registry.syntax import module_of
from stilltrue_rules.verbs.static.interpreter import Interpreter, TooComplexError
from stilltrue_rules.verbs.static.values import (
    UNKNOWN,
    Class,
    Generic,
    Module,
    Object,
    Scope,
    Text,
    Value,
    options,
)


def read_python(workspace: Workspace, extractor: Extractor) -> Listing:
    file = file_at(workspace, extractor.path)
    definition = _definition(file, extractor.member)
    root, name = import_name(workspace, file.path)
    run = Interpreter(workspace, root, file)
    try:
        value = _value(run, run.load(name, file.path), extractor.member, definition)
        entries = [e for item in _items(run, value) for e in _named(run, item, extractor.field)]
    except (TooComplexError, RecursionError) as error:
        raise NothingMatchedError(f"{file.path} takes too many steps to follow") from error
    span = file.line_span(definition.lineno)
    names = tuple(
        Name(str(entry), entry.place.span if isinstance(entry, Text) else span)
        for entry in entries
        if isinstance(entry, str)
    )
    if not names:
        has_objects = any(isinstance(entry, Object) for entry in entries) and not extractor.field
        hint = "name the `field` of its objects" if has_objects else "it is empty or computed"
        raise NothingMatchedError(f"no string can be read from `{extractor.member}`; {hint}")
    computed = len(names) < len(entries)
    return Listing(span, names, f"some of `{extractor.member}` is computed" * computed)


def _definition(file: File, member: str) -> ast.stmt:
    """The statement that binds a name such as `VERBS`, `Cli.verbs` or `test_help.expected`."""
    node: ast.Module | ast.stmt = module_of(file)
    for part in member.split("."):
        # Breadth first, so the outermost binding wins.
        bindings = [(n, s) for s in ast.walk(node) if s is not node for n in _bound_by(s)]
        found = next((statement for name, statement in bindings if name == part), None)
        if not isinstance(found, ast.stmt):
            guess = nearest(part, {name for name, _ in bindings})
            hint = f"; the nearest name is `{guess}`" * bool(guess)
            raise NothingMatchedError(f"{file.path} does not define `{member}`{hint}")
        node = found
    assert isinstance(node, ast.stmt)
    return node


def _bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        return [node.name]
    if isinstance(node, ast.ImportFrom):
        return [alias.asname or alias.name for alias in node.names]
    if isinstance(node, ast.Assign):
        return [target.id for target in node.targets if isinstance(target, ast.Name)]
    # `type X = ...`, from Python 3.12 on, keeps its target under `name`.
    target = getattr(node, "target", None) or getattr(node, "name", None)
    return [target.id] if isinstance(node, ast.stmt) and isinstance(target, ast.Name) else []


def _value(run: Interpreter, module: Module, member: str, definition: ast.stmt) -> Value:
    value: Value = module
    for part in member.split("."):
        value = run.objects.attribute(value, part)
    written = getattr(definition, "value", None)
    if value is not UNKNOWN or not written or not module.file:
        return value
    # It is local to a function, where other statements may lead up to it or add to it.
    name, scope = member.rpartition(".")[2], Scope(module, module.scope)
    wanted = {name, *(node.id for node in ast.walk(written) if isinstance(node, ast.Name))}
    block = _block_around(module_of(module.file), definition)
    run.statements.follow([node for node in block if _changes(node, wanted)], scope)
    return scope.names[name] if name in scope.names else run.expressions.value(written, scope)


def _block_around(tree: ast.Module, statement: ast.stmt) -> list[ast.stmt]:
    bodies = (getattr(node, "body", None) for node in ast.walk(tree))
    return next((b for b in bodies if isinstance(b, list) and statement in b), [statement])


def _changes(statement: ast.stmt, names: set[str]) -> bool:
    """Whether it assigns one of the names or an item of one, or calls a method of one."""
    for node in ast.walk(statement):
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_stored or isinstance(node, ast.Attribute):
            owner = getattr(node, "value", node)
            if isinstance(owner, ast.Name) and owner.id in names:
                return True
    return False


def _items(run: Interpreter, value: Value) -> Iterator[Value]:
    for option in options(value):
        if isinstance(option, Generic):
            for argument in option.arguments:
                yield from _items(run, argument)
        elif isinstance(option, Class) and not run.objects.is_enum(option):
            yield UNKNOWN
        elif isinstance(option, str):
            yield option
        elif option is not None:
            yield from run.items(option)


def _named(run: Interpreter, item: Value, field: str) -> Iterator[Value]:
    """A row goes by its first column, and a member of an Enum by its value if that is a string."""
    for option in options(item):
        if isinstance(option, list):
            yield from options(option[0] if option else UNKNOWN)
        elif isinstance(option, dict):
            yield from options(option.get(field, UNKNOWN))
        elif isinstance(option, Object) and field:
            yield from options(run.objects.attribute(option, field))
        elif isinstance(option, Object) and option.cls and run.objects.is_enum(option.cls):
            value = option.attributes["value"]
            yield value if isinstance(value, str) else option.attributes["name"]
        else:
            yield option

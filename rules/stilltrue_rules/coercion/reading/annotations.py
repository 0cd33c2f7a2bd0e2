"""What an annotation allows: a string, a collection of strings, or some named type."""

import ast
from collections.abc import Callable

from stilltrue_rules.coercion.flows import FROM_CALLER, Flow, Value
from stilltrue_rules.coercion.reading.names import called, string_of

_COLLECTIONS = {
    "list", "tuple", "set", "frozenset", "deque", "sequence", "mutablesequence", "iterable",
    "collection", "container", "abstractset", "mutableset",
}  # fmt: skip
_PATHS = {"Path", "PurePath", "PathLike"}
_MAPPINGS = {"dict", "mapping", "mutablemapping"}
_WRAPPERS = {"Optional", "Annotated", "Final", "ClassVar", "Required", "NotRequired"}
_MAY_BE_STRINGS = {"Any", "object", "Literal", "AnyStr", "LiteralString", "Hashable"}
Lookup = Callable[[ast.expr], Value]


def declared(node: ast.expr | None, lookup: Lookup) -> Value:
    if node is None or not (allowed := members(node, lookup)):
        return ()
    return (Flow("declared", "", node.lineno, allowed),)


def members(node: ast.expr, lookup: Lookup) -> Value:
    if isinstance(node, ast.Constant):
        return _quoted(node, lookup)
    if isinstance(node, ast.BinOp):
        return members(node.left, lookup) + members(node.right, lookup)
    parameters: list[ast.expr] = []
    if isinstance(node, ast.Subscript):
        parameters = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        node = node.value
    name = called(node)
    if name == "Union" or name in _WRAPPERS:
        chosen = parameters if name == "Union" else parameters[:1]
        return tuple(member for part in chosen for member in members(part, lookup))
    if name in _MAY_BE_STRINGS:
        return (Flow("unknown", FROM_CALLER),)
    if name == "str":
        return (Flow("text"),)
    if name.lower() in _COLLECTIONS:
        return (_collection(name.lower(), parameters, lookup),)
    return (Flow("mapping"),) if name.lower() in _MAPPINGS else lookup(node)


def _collection(name: str, parameters: list[ast.expr], lookup: Lookup) -> Flow:
    """A tuple of fixed length is a record, not a collection of like entries."""
    if not parameters or called(parameters[0]) == "Any":
        return Flow("list", name)
    fixed = name == "tuple" and not isinstance(parameters[-1], ast.Constant)
    of_strings = called(parameters[0]) in _PATHS or any(
        member.kind == "text" for member in members(parameters[0], lookup)
    )
    return Flow("strings", name) if of_strings and not fixed else Flow("unknown")


def _quoted(node: ast.Constant, lookup: Lookup) -> Value:
    text = string_of(node)
    if text is None or "\\" in text:
        return ()
    try:
        return members(ast.parse(text.strip(), mode="eval").body, lookup)
    except (SyntaxError, ValueError):
        return ()

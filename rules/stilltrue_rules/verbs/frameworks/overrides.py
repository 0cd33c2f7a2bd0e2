"""Telling a subclass's method that only wraps the framework's from one that changes its input."""

import ast

from stilltrue_rules.verbs.static.values import FunctionNode

_EDITS = frozenset(("append", "clear", "extend", "insert", "pop", "remove"))
_SETTINGS = frozenset(("add_command", "argv", "commands", "ignore_unknown_options", "params"))


def only_wraps(method: FunctionNode) -> bool:
    """Whether it hands its own arguments on to the inherited method, once and as they came."""
    parameters = {node.arg for node in ast.walk(method.args) if isinstance(node, ast.arg)}
    nodes = list(ast.walk(method))
    calls = [n for n in nodes if isinstance(n, ast.Call) and _is_inherited(n, method)]
    if len(calls) != 1 or any(_changes(node, parameters) for node in nodes):
        return False
    words = (keyword.value for keyword in calls[0].keywords if keyword.arg in ("args", None))
    given = (getattr(node, "value", node) for node in (*calls[0].args, *words))
    return all(isinstance(node, ast.Name) and node.id in parameters for node in given)


def words_in(method: FunctionNode) -> list[str]:
    """The strings that it may look for in the command line."""
    constants = (node.value for node in ast.walk(method) if isinstance(node, ast.Constant))
    return [text for text in constants if isinstance(text, str) and " " not in text]


def _is_inherited(call: ast.Call, method: FunctionNode) -> bool:
    return ast.unparse(call.func) == f"super().{getattr(method, 'name', '')}"


def _changes(node: ast.AST, parameters: set[str]) -> bool:
    if isinstance(node, ast.Name):
        return node.id in parameters and not isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return ast.unparse(node.value) in parameters
    if isinstance(node, ast.Attribute):
        edits = node.attr in _EDITS and ast.unparse(node.value) in parameters
        return edits or node.attr in _SETTINGS
    return False

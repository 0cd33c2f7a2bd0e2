"""Python source as `ast` trees, including syntax that is newer than the running interpreter."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from stilltrue.model.claim import Span
from stilltrue.syntax import tree
from stilltrue.syntax.languages.python import LANGUAGE
from stilltrue.workspace.file import File

if TYPE_CHECKING:
    from tree_sitter import Node

Located = ast.expr | ast.stmt | ast.arg | ast.keyword | ast.alias
_NEWER = """
    (function_definition type_parameters: (_) @parameters)
    (class_definition type_parameters: (_) @parameters)
    (type_alias_statement) @alias
    (except_clause "," @comma)
    [(string (interpolation)) (concatenated_string (string (interpolation)))] @string
"""


def parse(file: File) -> ast.Module | None:
    """The tree, or None if `syntax_error` has a reason. Rules share it, so never change it."""
    result = _parse(file)
    return result if isinstance(result, ast.Module) else None


def syntax_error(file: File) -> tuple[int, str] | None:
    """The line and the reason, if the file cannot be parsed."""
    result = _parse(file)
    return None if isinstance(result, ast.Module) else result


def span(file: File, node: Located) -> Span:
    last = node.end_lineno or node.lineno
    start, end = node.col_offset, node.end_col_offset or 0
    return Span(
        file.path, node.lineno, file.column(node.lineno, start), last, file.column(last, end)
    )


def source(file: File, node: Located) -> str:
    """A node as it is written."""
    at = span(file, node)
    return file.text[file.offset(at.line, at.column) : file.offset(at.end_line, at.end_column)]


# Trees are large, and keeping many of them slows the parser.
@lru_cache(maxsize=1)
def _parse(file: File) -> ast.Module | tuple[int, str]:
    try:
        try:
            return _tree(_encoded(file))
        except SyntaxError:
            return _tree(_in_older_syntax(file))
    except SyntaxError as error:
        return error.lineno or 1, error.msg
    except (RecursionError, MemoryError):
        return 1, "it nests expressions too deeply for Python's parser"


def _encoded(file: File) -> bytes:
    """Python would end a line at a stray CR, where the line table does not."""
    return file.text.replace("\r", " ").encode("utf-8", "replace")


def _tree(code: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code.decode())


def _in_older_syntax(file: File) -> bytes:
    """The same code in the syntax of Python 3.11, with every name in its line and column."""
    code = bytearray(_encoded(file))
    found = [item for match in tree.query(file, LANGUAGE, _NEWER) for item in match.items()]
    # Inner nodes go first, so that an outer f-string keeps their rewritten form.
    for kind, (node,) in sorted(
        found, key=lambda item: item[1][0].end_byte - item[1][0].start_byte
    ):
        start, end = node.start_byte, node.end_byte
        if kind == "comma":
            code[start:end] = b"|"
        elif kind == "parameters":
            _drop_type_parameters(code, node)
        elif kind == "alias":
            _alias_to_assignment(code, node)
        elif node.parent and node.parent.type != "concatenated_string":
            _string_to_call(code, node)
    return bytes(code)


def _blank(code: bytearray, start: int, end: int) -> None:
    code[start:end] = b"\n".join(b" " * len(line) for line in code[start:end].split(b"\n"))


def _drop_type_parameters(code: bytearray, node: "Node") -> None:
    """The bracket after them moves to their start, since they may span several lines."""
    after = node.next_sibling
    _blank(code, node.start_byte, node.end_byte)
    code[node.start_byte] = ord("(")
    if after and after.is_named:
        code[after.start_byte] = ord(" ")
    else:
        code[node.end_byte - 1] = ord(")")


def _alias_to_assignment(code: bytearray, node: "Node") -> None:
    """`type X[T] = Y` becomes `X = Y`."""
    equals = next((child for child in node.children if child.type == "="), None)
    left = bytes(code[node.start_byte + len("type") : equals.start_byte if equals else 0])
    name = left.partition(b"[")[0].strip()
    # tree-sitter also takes `type(x).y = z` for an alias.
    if equals and name.decode().isidentifier():
        _blank(code, node.start_byte, equals.start_byte)
        code[node.start_byte : node.start_byte + len(name)] = name
        if b"\n" in left:
            code[node.start_byte + len(name)] = ord("[")
            code[node.start_byte + len(name) + 1] = ord("0")
            code[code.rfind(b" ", 0, equals.start_byte)] = ord("]")


def _string_to_call(code: bytearray, node: "Node") -> None:
    """An f-string or t-string that this interpreter rejects becomes `f(its, expressions)`."""
    start, end = node.start_byte, node.end_byte
    try:
        _tree(b"(%b)" % bytes(code[start:end]))
    except SyntaxError:
        kept = [(e.start_byte, code[e.start_byte : e.end_byte]) for e in _interpolated(node)]
        _blank(code, start, end)
        for at, expression in kept:
            code[at : at + len(expression)] = expression
            code[code.index(b" ", at + len(expression))] = ord(",")
        code[start : start + 2] = b"f("
        code[end - 1] = ord(")")


def _interpolated(node: "Node") -> Iterator["Node"]:
    for child in node.named_children:
        if child.type == "string":
            yield from _interpolated(child)
        elif child.type == "interpolation" and (value := child.child_by_field_name("expression")):
            yield value

"""tree-sitter: parsing a file and querying its tree."""

from __future__ import annotations

from functools import cache, lru_cache
from importlib import import_module
from operator import itemgetter
from typing import TYPE_CHECKING

from stilltrue.model.errors import UnreadableError
from stilltrue.syntax.language import Language
from stilltrue.workspace.file import File

if TYPE_CHECKING:
    import tree_sitter
    from tree_sitter import Node

MAX_DEPTH = 2000  # A query takes quadratic time in the nesting.


@cache
def _grammar(name: str) -> tree_sitter.Language:
    import tree_sitter

    module, _, function = name.partition(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def _query(grammar: str, source: str) -> tree_sitter.Query:
    import tree_sitter

    return tree_sitter.Query(_grammar(grammar), source)


@lru_cache(maxsize=4)
def parse(file: File, language: Language) -> Node:
    """The root node. Half-typed code still gives a tree, with `has_error` set."""
    import tree_sitter

    source = file.text.encode("utf-8", "surrogateescape")
    return tree_sitter.Parser(_grammar(language.grammar)).parse(source).root_node


def query(file: File, language: Language, source: str) -> list[dict[str, list[Node]]]:
    """The captures of each match, pattern by pattern. A bad query raises `ValueError`."""
    import tree_sitter

    root = parse(file, language)
    if root.has_error and _open_brackets(file.text) > MAX_DEPTH:
        raise UnreadableError(file.path, f"has more than {MAX_DEPTH} brackets that never close")
    cursor = tree_sitter.QueryCursor(_query(language.grammar, source))
    cursor.set_max_start_depth(MAX_DEPTH)
    matches = sorted(cursor.matches(root), key=itemgetter(0))
    return [captures for _, captures in matches]


def _open_brackets(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def bounds(file: File, node: Node) -> tuple[int, int]:
    """A node's start and end in `file.text`; tree-sitter itself counts bytes."""
    if file.text.isascii():
        return node.start_byte, node.end_byte
    start, end = (
        file.offset(row + 1, file.column(row + 1, byte))
        for row, byte in (node.start_point, node.end_point)
    )
    return start, end


def text_of(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")

"""The names that a file defines: symbols in code, headings in Markdown, keys in data."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from stilltrue.syntax import tree
from stilltrue.syntax.language import Language
from stilltrue.syntax.languages import language_of
from stilltrue.syntax.markdown import blocks
from stilltrue.workspace.file import File
from stilltrue.workspace.kinds import is_markdown
from stilltrue.workspace.memo import fact

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTIONS = ("function", "method")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)(?<!operator)(?:<[^:]*>|\[.*\])|&'\w+|\b(?:mut|dyn) ")


class Symbol(Struct, frozen=True, array_like=True):
    name: str
    qualified: str
    """With the names of the definitions around it, joined by dots."""
    kind: str
    """Such as function, method, class, variable, field, key or heading. A `prototype` and an `impl`
    repeat a name that is defined elsewhere."""
    line: int
    """The line of its name."""
    start: int
    """Its first line, with decorators and without comments."""
    end: int


class Index(Struct, frozen=True, array_like=True):
    symbols: tuple[Symbol, ...] = ()
    """In order of their first line, outer before inner."""
    indexed: bool = True
    """False if we have no grammar for the file."""
    partial: bool = False
    """True if the grammar met syntax that it does not know, so symbols may be missing."""


@fact
def symbols(file: File) -> Index:
    if is_markdown(file.path):
        return Index(tuple(_headings(file)))
    language = language_of(file.path)
    if language is None:
        return Index(indexed=False)
    return Index(tuple(_definitions(file, language)), partial=tree.parse(file, language).has_error)


def _headings(file: File) -> Iterator[Symbol]:
    headings = [block for block in blocks(file) if block.kind == "heading"]
    for index, heading in enumerate(headings):
        later = (other.line - 1 for other in headings[index + 1 :] if other.level <= heading.level)
        end = next(later, len(file.lines))
        yield Symbol(heading.text, heading.text, "heading", heading.line, heading.line, end)


class _Match(NamedTuple):
    kind: str
    node: Node
    name: Node
    parts: list[str]


def _definitions(file: File, language: Language) -> Iterator[Symbol]:
    around: list[tuple[Node, Symbol]] = []
    fields = set()
    for kind, node, name, parts in _matches(file, language):
        while around and (around[-1][0].end_byte <= node.start_byte or around[-1][0] == node):
            around.pop()
        owners = [outer for _, outer in around]
        in_function = bool(owners) and owners[-1].kind in _FUNCTIONS
        if kind == "variable" and (in_function or _in_closure(node, language)):
            continue
        if kind == "variable" and owners and owners[-1].kind == "class":
            kind = "field"
        if kind == "field":
            owners = [outer for outer in owners if outer.kind not in _FUNCTIONS]
        qualified = ".".join([*(outer.qualified for outer in owners[-1:]), *parts])
        if kind == "field":
            if in_function and qualified in fields:
                continue  # Only the first `self.x = ...` defines it.
            fields.add(qualified)
        start = _first_node(node, language).start_point[0] + 1
        line = name.start_point[0] + 1
        symbol = Symbol(parts[-1], qualified, kind, line, start, _last_line(file, node, line))
        around.append((node, symbol))
        yield symbol


def _matches(file: File, language: Language) -> list[_Match]:
    """One match for each name, outer before inner."""
    part = re.compile(language.name_part)
    found = {}
    for captures in tree.query(file, language, language.definitions):
        name = _declared(captures.pop("name")[0])
        written = [tree.text_of(node) for node in (*captures.pop("owner", ()), name)]
        kind, (node, *_) = next(item for item in captures.items() if not item[0].startswith("_"))
        if kind not in ("key", "table"):
            written = [_TYPE_ARGUMENTS.sub("", text) for text in written]
        if parts := [piece.strip("\"'") for text in written for piece in part.findall(text)]:
            found[node.start_byte, -node.end_byte, name.start_byte] = _Match(
                kind, node, name, parts
            )
    return [found[place] for place in sorted(found)]


def _declared(name: Node) -> Node:
    """The name inside a C declarator such as `*(*table[4])(int)`."""
    while name.type.endswith("_declarator") and name.named_child_count:
        name = name.child_by_field_name("declarator") or name.named_children[0]
    return name


def _in_closure(node: Node, language: Language) -> bool:
    outer = node.parent if language.closures else None
    while outer and outer.type not in language.closures:
        outer = outer.parent
    return outer is not None


def _last_line(file: File, node: Node, first: int) -> int:
    """Some grammars let a node run on over the blank lines after it."""
    row, column = node.end_point
    last = min(row + bool(column), len(file.lines))
    while last > first and not file.lines[last - 1].strip():
        last -= 1
    return max(first, last)


def _first_node(node: Node, language: Language) -> Node:
    while language.wrappers and (parent := node.parent) and parent.type in language.wrappers:
        node = parent
    while (
        language.attributes
        and (before := node.prev_named_sibling)
        and before.type in language.attributes
    ):
        node = before
    return node

"""The names that a file defines: symbols in code, headings in Markdown, keys in data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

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


class Symbol(Struct, frozen=True, array_like=True):
    name: str
    qualified: str
    """With the names of the definitions around it, joined by dots."""
    kind: str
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


def _definitions(file: File, language: Language) -> Iterator[Symbol]:
    found = {}
    for captures in tree.query(file, language, language.definitions):
        name = captures.pop("name")[0]
        owners = [tree.text_of(owner) for owner in captures.pop("owner", ())]
        kind, (node, *_) = next(item for item in captures.items() if not item[0].startswith("_"))
        found[node.start_byte, -node.end_byte, name.start_byte] = (kind, node, name, owners)
    around: list[tuple[Node, str]] = []
    for _, (kind, node, name, owners) in sorted(found.items()):
        while around and (around[-1][0].end_byte <= node.start_byte or around[-1][0] == node):
            around.pop()
        text = tree.text_of(name).strip("\"'")
        qualified = ".".join([*(outer for _, outer in around[-1:]), *owners, text])
        around.append((node, qualified))
        row, column = node.end_point
        start = _first_node(node, language).start_point[0] + 1
        yield Symbol(
            text, qualified, kind, name.start_point[0] + 1, start, max(start, row + bool(column))
        )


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

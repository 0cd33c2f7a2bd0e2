"""What we need to know about a programming language."""

from msgspec import Struct


class Language(Struct, frozen=True):
    name: str
    suffixes: tuple[str, ...]
    grammar: str
    """`module:function` in the grammar's own wheel."""
    definitions: str
    """A tree-sitter query. Each pattern captures `@name`, and the whole definition under the name
    of its kind, such as `@function`. `@owner` names an enclosing type that the syntax tree does
    not show, as in a Go method."""
    comments: str = "(comment) @comment"
    """A query for comments and docstrings; empty if the language has none."""
    wrappers: tuple[str, ...] = ()
    """Node types that enclose one definition and belong to it, such as `export`."""
    attributes: tuple[str, ...] = ()
    """Node types that stand before a definition, as siblings, and belong to it."""

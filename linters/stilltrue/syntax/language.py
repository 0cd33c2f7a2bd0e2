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
    not show, as in a Go method. Where two patterns capture one name, the later gives the kind.

    Inside a function, a `@variable` is local and left out, and a `@field` belongs to the class."""
    comments: str = "(comment) @comment"
    """A query for comments and docstrings; empty if the language has none."""
    wrappers: tuple[str, ...] = ()
    """Node types that enclose one definition and belong to it, such as `export`."""
    attributes: tuple[str, ...] = ()
    """Node types that stand before a definition, as siblings, and belong to it."""
    closures: tuple[str, ...] = ()
    """Node types of functions without a name, whose variables are local too."""
    name_part: str = r"""operator\b.+|"[^"]*"|'[^']*'|[^\s.:*&]+"""
    """A regular expression for each part of a name such as `Outer::inner`."""
    sketch: str = ""
    """A regular expression for the start of a line that defines a function, a type or a constant.
    Its one group that takes part is the name. See `syntax.sketch`."""

"""TOML: `tomllib` says whether it is valid and what a string holds, tree-sitter where it stands."""

import tomllib
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from stilltrue import File
from stilltrue.syntax import tree
from stilltrue.syntax.languages.toml import LANGUAGE
from stilltrue_rules.coercion.data.datum import Datum, MalformedError

if TYPE_CHECKING:
    from tree_sitter import Node

_PAIRS = "(pair . (_) @key [(string) (array)] @value)"


def read(file: File, start: int, end: int, keys: Collection[str]) -> list[Datum]:
    """The strings and lists under `keys` in `file.text[start:end]`, which starts a line."""
    text = "\n" * (file.line_at(start) - 1) + file.text[start:end]
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise MalformedError(f"not valid TOML: {error}") from error
    except RecursionError as error:
        raise MalformedError("nested too deeply to read") from error
    part = File(file.path, "", lambda: text.encode("utf-8", "replace"), file.memo)
    found = []
    for pair in tree.query(part, LANGUAGE, _PAIRS):
        [key], [value] = pair["key"], pair["value"]
        if _parts(key)[-1] not in keys:
            continue
        *above, name = (name for names in list(_owners(value))[::-1] for name in names)
        is_list, written = value.type == "array", tree.text_of(value)
        span = part.span(*tree.bounds(part, key if is_list else value))
        string = None if is_list else _string(written)
        found.append(Datum(name, tuple(above), "toml", span, string, "" if is_list else written))
    return found


def _string(written: str) -> str:
    return str(tomllib.loads(f"value = {written}")["value"])


def _parts(key: "Node") -> list[str]:
    parts = []
    while key.type == "dotted_key":
        key, last = key.named_children
        parts.append(last)
    names = (tree.text_of(part) for part in (key, *reversed(parts)))
    return [_string(name) if name[0] in "\"'" else name for name in names]


def _owners(value: "Node") -> Iterator[list[str]]:
    """The names that each enclosing pair, table and array adds, innermost first."""
    node = value.parent
    while node:
        if node.type in ("array", "table_array_element"):
            yield [""]
        if node.type in ("pair", "table", "table_array_element"):
            yield _parts(node.named_children[0])
        node = node.parent

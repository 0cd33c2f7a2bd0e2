"""Names from a TOML, JSON or YAML key, and from the names of files."""

import json
import re
import tomllib
from typing import Any

from stilltrue import File, Span, Workspace, nearest
from stilltrue.syntax.symbols import symbols
from stilltrue_rules.verbs.registry.declared import Extractor
from stilltrue_rules.verbs.registry.listing import (
    Listing,
    Name,
    NothingMatchedError,
    file_at,
    paths_of,
)

_KEY_PART = re.compile(r"""["']([^"']*)["']|([^.]+)""")


def read_data(workspace: Workspace, extractor: Extractor) -> Listing:
    """The keys of a table, or the strings of a list."""
    file = file_at(workspace, extractor.path)
    keys = [quoted or bare for quoted, bare in _KEY_PART.findall(extractor.member)]
    value = _merged(_load(file))
    for key in keys:
        value = _merged(_inside(value, key))
    entries = list(value) if isinstance(value, dict | list) else [value]
    if extractor.field:
        rows = value.values() if isinstance(value, dict) else entries
        entries = [_inside(_merged(row), extractor.field) for row in rows]
    if any(isinstance(entry, dict | list) for entry in entries):
        raise NothingMatchedError("its items are not names; for tables, name their `field`")
    dotted = ".".join(keys)
    line = next((s.line for s in symbols(file).symbols if s.qualified == dotted), 1)
    texts = (str(entry) for entry in entries if entry is not None)
    return Listing(file.line_span(line), tuple(Name(t, _where(file, t, line)) for t in texts))


def _load(file: File) -> Any:
    import yaml

    suffix = file.path.rpartition(".")[2].lower()
    try:
        if suffix in ("yaml", "yml"):
            # Every scalar stays as it is written: the verb `on` is no boolean.
            return yaml.load(file.text, yaml.BaseLoader)
        if suffix in ("toml", "json"):
            return tomllib.loads(file.text) if suffix == "toml" else json.loads(file.text)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise NothingMatchedError(f"{file.path} is not valid {suffix.upper()}: {reason}") from error
    raise NothingMatchedError(f"{file.path} does not end in .toml, .json, .yaml or .yml")


def _merged(value: Any) -> Any:
    """A table with the keys that YAML's `<<` brings in, which the plain loader leaves alone."""
    if not isinstance(value, dict):
        return value
    merged: dict[str, Any] = {}
    tables, seen = [value], set()
    for table in tables:
        if isinstance(table, dict) and id(table) not in seen:
            seen.add(id(table))
            bases = table.get("<<", [])
            tables += bases if isinstance(bases, list) else [bases]
            merged |= {k: v for k, v in table.items() if k != "<<" and k not in merged}
    return merged


def _inside(value: Any, key: str) -> Any:
    table = {str(i): item for i, item in enumerate(value)} if isinstance(value, list) else value
    if isinstance(table, dict) and key in table:
        return table[key]
    guess = nearest(key, table) if isinstance(table, dict) else None
    raise NothingMatchedError(
        f"there is no key `{key}`" + f"; the nearest is `{guess}`" * bool(guess)
    )


def _where(file: File, text: str, line: int) -> Span:
    """The loaders keep no positions, so this is the first whole word after the key."""
    word = re.compile(rf"(?<![\w-]){re.escape(text)}(?![\w-])")
    found = word.search(file.text, file.offset(line))
    return file.span(*found.span()) if found else file.line_span(line)


def read_files(workspace: Workspace, extractor: Extractor) -> Listing:
    """Base names without their suffix. A `pattern` gets the whole path."""
    names = []
    for path in paths_of(workspace, extractor):
        base = path.rpartition("/")[2]
        stem = base.rpartition(".")[0] or base
        if stem != "__init__" or extractor.pattern:
            names.append(Name(path if extractor.pattern else stem, Span(path, 1, 1, 1, 1)))
    if not names:
        raise NothingMatchedError("only `__init__` files match")
    return Listing(names[0].span, tuple(names))

"""`[[registry]]` as plain values."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, convert

from stilltrue import Workspace

Relation = Literal["equal", "subset", "superset", "disjoint", "count"]


class Kind(Struct, frozen=True):
    module: str
    """The module of this package that reads it."""
    noun: str
    """How messages speak of it; `{}` is what the key names."""
    keys: tuple[str, ...] = ()
    """The keys that it takes, beside those that every set of names takes."""
    needs: tuple[str, ...] = ()
    is_prose: bool = False
    """Its entries may show a name in use, with the program before it and arguments after."""
    relation: Relation | None = None
    """Set if it is no set of names: it can then only be a copy, with this relation."""


KINDS = {
    "cli": Kind("commands", "the commands of {}", ("under", "take", "hidden")),
    "python": Kind("constants", "{}", ("field",)),
    "decorated": Kind("syntax", "the decorated functions in {}", ("by", "field"), ("by",)),
    "dispatch": Kind("syntax", "the branches of {}", ("on",)),
    "data": Kind("data", "{}", ("field",)),
    "files": Kind("data", "the files {}"),
    "query": Kind("syntax", "the captures in {}", ("captures",), ("captures",)),
    "text": Kind("documents", "the matches in {}", ("section",), ("pattern",)),
    "table": Kind("documents", "the table in {}", ("section", "column"), is_prose=True),
    "list": Kind("documents", "the list in {}", ("section",), is_prose=True),
    "headings": Kind("documents", "the headings in {}", ("section", "level"), is_prose=True),
    "count": Kind(
        "counts", "the count in {}", ("section", "pattern"), ("pattern",), relation="count"
    ),
    "mentions": Kind(
        "mentions", "the mentions in {}", ("program",), ("program",), relation="subset"
    ),
}
SHARED_KEYS = ("pattern", "except", "closed")


class Extractor(Struct, frozen=True):
    """Where one set of names is written, and how to read it."""

    kind: str
    targets: tuple[str, ...]
    """Paths or globs; a path may end in `::name`."""
    relation: Relation = "equal"
    pattern: str = ""
    left_out: tuple[str, ...] = ()
    closed: bool = False
    under: str = ""
    take: Literal["top", "leaves", "all", "flags"] = "top"
    hidden: bool = False
    field: str = ""
    by: tuple[str, ...] = ()
    on: str = ""
    captures: str = ""
    section: str = ""
    column: str | int = 1
    level: int = 0
    program: str = ""

    @property
    def path(self) -> str:
        return self.targets[0].partition("::")[0]

    @property
    def member(self) -> str:
        return self.targets[0].partition("::")[2]

    def __str__(self) -> str:
        noun = KINDS[self.kind].noun.format(", ".join(self.targets))
        if self.take == "flags":
            noun = noun.replace("commands", "flags", 1)
        part = self.section or self.under
        return f"{noun} under “{part}”" if part else noun


class Registry(Struct, frozen=True):
    name: str
    source: Extractor
    copies: tuple[Extractor, ...]


def registries(workspace: Workspace) -> list[Registry]:
    return [
        Registry(table["name"], extractor(table["source"]), tuple(map(extractor, table["copies"])))
        for table in workspace.setting("registry", ())
    ]


def extractor(table: Mapping[str, Any]) -> Extractor:
    """From a table that the configuration's model has accepted."""
    given = {key: value for key, value in table.items() if value is not None}
    kind = next(key for key in KINDS if key in given)
    derived = {
        "kind": kind,
        "targets": [target.removeprefix("./") for target in _several(given[kind])],
        "relation": KINDS[kind].relation or given.get("relation", "equal"),
        "left_out": _several(given.get("except", [])),
        "by": _several(given.get("by", [])),
    }
    return convert(given | derived, Extractor)


def _several(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value

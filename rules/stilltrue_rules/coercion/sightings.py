"""What linking finds in one file, before the keys of the whole project are known."""

from typing import Literal

from msgspec import Struct

from stilltrue import Span
from stilltrue_rules.coercion.flows import Action, Step

WRITTEN_BY_USERS = ("yaml", "toml", "front")
Evidence = Literal[
    "comma", "union", "argument", "literal", "false-guard", "not-list",
    "list-key", "coerced-key", "data-key", "loaded", "loaded-entries", "shared-key",
    "returned-union",
]  # fmt: skip


class KeyRead(Struct, frozen=True, array_like=True):
    key: str
    owner: str
    """The name of the mapping, as the code has it."""
    above: tuple[str, ...]
    language: str
    """That of the loader which is known to have read it, if any."""
    holds_text: bool
    """Whether its entries are treated as strings."""
    list_default: bool
    """Whether a list stands in for it when it is missing."""
    files: tuple[str, ...]
    """The data files that the code around it names."""


class Sighting(Struct, frozen=True, array_like=True):
    """One use of a value, with one thing that the value may be."""

    span: Span
    text: str
    action: Action
    evidence: Evidence | Literal["", "key"]
    """Empty if the value cannot be a string here. For `key`, the project decides."""
    steps: tuple[Step, ...] = ()
    read: KeyRead | None = None
    comma: Span | None = None
    """The string that lacks its comma."""
    repeatable: bool = False
    closure: tuple[int, int] | None = None


class KeyMention(Struct, frozen=True, array_like=True):
    key: str
    owner: str
    above: tuple[str, ...]
    path: str
    line: int
    as_string: bool
    """Whether the code there asks if it is a string, and not only if it is a list."""


class Linked(Struct, array_like=True):
    sightings: list[Sighting] = []
    coerced: list[KeyMention] = []
    """Keys whose value is wrapped or split when it turns out to be a string."""
    settled: list[KeyMention] = []
    """Keys whose value is rejected, or replaced where it is stored, unless it is a list."""

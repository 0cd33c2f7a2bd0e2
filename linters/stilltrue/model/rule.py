"""A rule is a value: an id, its documentation, its options and one function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from stilltrue.model.claim import Outcome

if TYPE_CHECKING:
    from pydantic import BaseModel

    from stilltrue.workspace.workspace import Workspace


class Example(Struct, frozen=True):
    """A small repository, shown on the rule's page and run by its tests."""

    commits: tuple[Mapping[str, str | None], ...]
    """The files that each commit writes; None deletes one. The key ":message" is its message."""
    finds: tuple[str, ...]
    """Every finding, as `path:line verdict`."""


class Docs(Struct, frozen=True):
    """The rule's page. Each text is Markdown."""

    summary: str
    what: str = ""
    why: str = ""
    example: Example | None = None
    fixes: str = ""
    blind_spots: str = ""
    precision: str = ""


class Rule(Struct, frozen=True):
    id: str
    docs: Docs
    check: Callable[[Workspace], Iterable[Outcome]]
    options: Callable[[], type[BaseModel]] | None = None
    """Gives the model of `[rules.ID]`. It is a function so that pydantic loads only when needed."""
    settings: Callable[[], type[BaseModel]] | None = None
    """Gives a model of top-level configuration keys, which a family's rules may share."""
    declared: bool = False
    """Its claims are ones that the user set up, so they also bind in dated documents."""

"""`verb-registry`: every declared copy of a set of names agrees with its source."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import Docs, Outcome, Rule, Workspace

if TYPE_CHECKING:
    from pydantic import BaseModel


def _check(workspace: Workspace) -> Iterator[Outcome]:
    if workspace.setting("registry"):
        from stilltrue_rules.verbs.registry.declared import registries
        from stilltrue_rules.verbs.registry.grade import grade_registry

        for registry in registries(workspace):
            yield from grade_registry(workspace, registry)


def _settings() -> type[BaseModel]:
    from stilltrue_rules.verbs.registry.settings import Settings

    return Settings


RULE = Rule(
    id="verb-registry",
    check=_check,
    settings=_settings,
    declared=True,
    docs=Docs(summary="Every declared copy of a set of names agrees with its source."),
)

"""The `list-keys` setting, which both rules share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue import Workspace

if TYPE_CHECKING:
    from pydantic import BaseModel

BUNDLE_KEYS = ("scope", "sensitive_paths", "depends_on")


def configured_keys(workspace: Workspace) -> tuple[str, ...] | None:
    """None if the user has not said. The defaults then hold, but only for task bundles."""
    keys = workspace.setting("list-keys")
    return None if keys is None else tuple(keys)


def settings() -> type[BaseModel]:
    from stilltrue_rules.coercion.settings import Settings

    return Settings

"""Commit messages, notes and refs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.workspace.git import Git

if TYPE_CHECKING:
    from stilltrue.workspace.workspace import Workspace


class Commits:
    def __init__(self, workspace: Workspace, git: Git | None) -> None:
        self.memo = workspace.memo
        self._workspace = workspace
        self._git = git
        self.memo.attach(self)

    def __repr__(self) -> str:
        return "Commits"

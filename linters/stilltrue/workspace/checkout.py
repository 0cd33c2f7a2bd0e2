"""Finding the project on disk, and opening workspaces on it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from stilltrue.model.errors import UsageError
from stilltrue.workspace.disk import read_regular_file
from stilltrue.workspace.file import File
from stilltrue.workspace.git import Git
from stilltrue.workspace.glance import Glance
from stilltrue.workspace.memo import Memo
from stilltrue.workspace.store import Store
from stilltrue.workspace.trees import WorkingTree, blob_id
from stilltrue.workspace.workspace import Scope, Workspace

if TYPE_CHECKING:
    from stilltrue.workspace.writing import Writer

_ROOT_MARKERS = ("stilltrue.toml", ".git")


class Checkout:
    """The project that holds a folder. It may serve many runs; close it to save the cache."""

    def __init__(self, folder: str, cache: bool = True, glance: Glance | None = None) -> None:
        """A glance just taken at the folder spares asking git the same again."""
        if not os.path.isdir(folder):
            raise UsageError(f"{folder} is not a folder")
        self.folder = os.path.realpath(folder)
        self.git = glance.git if glance else Git.find(self.folder)
        self._glance = glance
        self.root = os.path.realpath(self.git.root) if self.git else _marked_root(self.folder)
        self.state = self.git.own_folder if self.git else None
        """Our folder under the git directory."""
        self.store = Store(self.state if cache else None)
        self.at_rest = False
        """While set, the disk is taken to be as the last workspace saw it, which spares a
        keystroke the listing of every file. That workspace is then changed in place."""
        self.tree: WorkingTree | None = None
        """The files of the last workspace."""
        self._workspace: Workspace | None = None

    def __enter__(self) -> Checkout:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._remember()
        self.store.close()
        if self.git:
            self.git.close()

    def workspace(self, scope: Scope, buffers: Mapping[str, str] | None = None) -> Workspace:
        """The files as they are now, with an editor's unsaved text laid over them."""
        if self.at_rest and (retyped := self._retyped(scope, buffers or {})):
            return retyped
        self._remember()
        if self._workspace:  # A parser's cache may keep it alive for the rest of a server's life.
            self._workspace.memo.residents.clear()
        if self.git:
            vars(self.git).pop("boundary", None)  # The clone may have been deepened.
        memo = Memo(self.store)
        self.tree = WorkingTree(self.root, self.git, buffers or {}, memo)
        if self._glance:
            self.tree.start_from(self._glance)
            self._glance = None
        self._workspace = Workspace(self.tree, self.git, memo, scope)
        return self._workspace

    def _remember(self) -> None:
        if self.tree and self._workspace:
            self.tree.remember()
            self._workspace.remember()

    def _retyped(self, scope: Scope, buffers: Mapping[str, str]) -> Workspace | None:
        tree, workspace = self.tree, self._workspace
        if not tree or not workspace or workspace.scope != scope:
            return None
        if (changed := tree.retype(buffers)) is None:
            return None
        for path in changed:
            workspace.forget(path)
        return workspace

    def relative(self, given: str) -> str:
        """The repository path of something named on the command line. The root is ""."""
        location = os.path.abspath(os.path.join(self.folder, given))
        # The last part stays as named, since a symlinked file is itself listed.
        for candidate in (
            os.path.join(os.path.realpath(os.path.dirname(location)), os.path.basename(location)),
            os.path.realpath(location),
        ):
            path = os.path.relpath(candidate, self.root).replace(os.sep, "/")
            if path != ".." and not path.startswith("../"):
                return "" if path == "." else path
        raise UsageError(f"{given} is outside the repository")

    def locate(self, given: str) -> str:
        """Like `relative`, but a file outside the repository keeps its absolute path."""
        try:
            return self.relative(given)
        except UsageError:
            return os.path.abspath(os.path.join(self.folder, given))

    def read(self, path: str) -> File | None:
        """A saved file, listed or not, by a path from `relative` or `locate`."""
        memo = Memo(self.store)
        tree = WorkingTree(self.root, self.git if self._is_sparse() else None, {}, memo)
        if not os.path.lexists(os.path.join(self.root, path)) and not tree.is_sparse(path):
            return None
        data = read_regular_file(path, path) if os.path.isabs(path) else tree.read(path)
        return File(path, blob_id(data), lambda: data, memo)

    def _is_sparse(self) -> bool:
        return bool(self.git and os.path.exists(f"{self.git.git_dir}/info/sparse-checkout"))

    @cached_property
    def writer(self) -> Writer:
        from stilltrue.workspace.writing import Writer

        return Writer(self.root, self.state)


def _marked_root(folder: str) -> str:
    candidate = folder
    while not any(os.path.exists(os.path.join(candidate, name)) for name in _ROOT_MARKERS):
        if candidate == (candidate := os.path.dirname(candidate)):
            return folder
    return candidate

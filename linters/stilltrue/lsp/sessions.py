"""Which repository a document belongs to."""

import os
from collections.abc import Iterator
from pathlib import Path

from stilltrue.app.project import Options, Project
from stilltrue.lsp.session import Session
from stilltrue.workspace.git import Git


class Sessions:
    """A session for each repository that is, holds or lies within one of the editor's folders.

    A file from anywhere else, such as a library's source, starts none: its repository is not the
    user's work. With no folders at all, each file's own clone is served.
    """

    def __init__(self, options: Options) -> None:
        self.folders: list[str] = []
        self._options = options
        self._by_root: dict[str, Session] = {}

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._by_root.values()))

    def add_folder(self, folder: str) -> None:
        """A folder that is not a clone may hold many, so it waits until a file is opened."""
        self.folders.append(os.path.realpath(folder))
        if os.path.isdir(folder) and (git := Git.find(folder)):
            self._open(git.root).path_of(folder)

    def remove_folder(self, folder: str) -> list[Session]:
        """Close and return the sessions that nothing needs any more."""
        self.folders = [kept for kept in self.folders if kept != os.path.realpath(folder)]
        unused = [
            root
            for root, session in self._by_root.items()
            if not session.documents and not any(Path(f).is_relative_to(root) for f in self.folders)
        ]
        for root in unused:
            self._by_root[root].project.close()
        return [self._by_root.pop(root) for root in unused]

    def find(self, location: str) -> Session | None:
        real = Path(os.path.realpath(location))
        if ".git" in real.parts:
            return None
        folder = next((folder for folder in self.folders if real.is_relative_to(folder)), None)
        git = Git.find(str(next(parent for parent in real.parents if parent.is_dir())))
        if git and (folder or not self.folders or git.root in self._by_root):
            return self._open(git.root)
        return self._open(folder) if folder else None

    def _open(self, folder: str) -> Session:
        project = self._by_root[folder].project if folder in self._by_root else None
        project = project or Project(folder, self._options)
        return self._by_root.setdefault(project.root, Session(project))

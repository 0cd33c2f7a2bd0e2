"""What became of a file or a folder."""

import posixpath

from msgspec import Struct

from stilltrue import Workspace

FOLLOWED_FILES = 12


class Move(Struct, frozen=True):
    path: str
    certain: bool


def moved(workspace: Workspace, path: str) -> Move | None:
    """Where a file or a folder is today."""
    history = workspace.history
    if not history.changes(path):
        return _moved_folder(workspace, path)
    if (new := history.renamed(path)) and (file := workspace.file(new)):
        # Git pairs any two empty files.
        return Move(new, file.digest.startswith("unreadable") or bool(file.data.strip()))
    stem = posixpath.splitext(path)[0]
    if workspace.is_folder(stem):  # A module that grew into a package.
        return Move(stem, False)
    namesakes = set(workspace.named(posixpath.basename(path))).difference(workspace.passed_over())
    return Move(namesakes.pop(), False) if len(namesakes) == 1 else None


def _moved_folder(workspace: Workspace, folder: str) -> Move | None:
    """Where the files that were last to leave it went."""
    history = workspace.history
    files = sorted(history.ever_under(folder), key=lambda path: last_seen(workspace, path))
    homes = [
        new.removesuffix(inner) if new.endswith(inner := old.removeprefix(folder)) else ""
        for old in files[-FOLLOWED_FILES:]
        if (new := history.renamed(old))
    ]
    home = max(sorted(homes), key=homes.count, default="")
    return Move(home, homes.count(home) == len(homes)) if home else None


def last_seen(workspace: Workspace, path: str) -> tuple[bool, int, str]:
    """Sorts paths that are gone by when they went."""
    history = workspace.history
    return bool(history.committed(path)), history.changes(path)[0].generation, path


def ever_had(workspace: Workspace, path: str) -> bool:
    """Whether any commit had this file or folder."""
    history = workspace.history
    name = posixpath.basename(path)
    return path in history.ever_named(name) or ("." not in name and bool(history.ever_under(path)))

"""What became of a file or a folder."""

import posixpath

from msgspec import Struct

from stilltrue import Workspace, fact
from stilltrue_rules.citations.paths import looks_like_file

FOLLOWED_FILES = 12
WHOLE = 0.7  # The share of its size that a renamed file must keep.


class Move(Struct, frozen=True):
    path: str
    certain: bool


@fact
def moved(workspace: Workspace, path: str) -> Move | None:
    """Where a file or a folder is today."""
    history = workspace.history
    if not history.changes(path):
        return _moved_folder(workspace, path)
    if new := history.renamed(path):
        return Move(new, _went_whole(workspace, path, new) and history.is_rename_unique(path))
    stem = posixpath.splitext(path)[0]
    if workspace.is_folder(stem):  # A module that grew into a package.
        return Move(stem, False)
    namesakes = set(workspace.named(posixpath.basename(path))).difference(workspace.passed_over())
    return Move(namesakes.pop(), False) if len(namesakes) == 1 else None


def _went_whole(workspace: Workspace, old: str, new: str) -> bool:
    """Git pairs any two empty files, and a file that was split with its largest part.

    Committed versions are compared, so that editing the file changes nothing here.
    """
    history = workspace.history
    last = next(history.version(old, c.blob) for c in history.changes(old) if c.blob)
    births = (history.version(new, c.blob) for c in history.changes(new) if c.blob and not c.before)
    first = next(births, None) or workspace.file(new)
    if not first or first.digest.startswith("unreadable") or not last.data.strip():
        return False
    package, part = posixpath.split(posixpath.splitext(new)[0])
    if posixpath.basename(package) == posixpath.basename(posixpath.splitext(old)[0]) != part:
        return part in ("__init__", "index", "mod", "README", "_index")
    same_name = posixpath.basename(old) == posixpath.basename(new)
    return same_name or len(first.data) >= WHOLE * len(last.data)


def _moved_folder(workspace: Workspace, folder: str) -> Move | None:
    """Where the files that were last to leave it went."""
    history = workspace.history
    files = sorted(history.ever_under(folder), key=lambda path: last_seen(workspace, path))
    moves = {old: new for old in files[-FOLLOWED_FILES:] if (new := history.renamed(old))}
    homes = [
        new.removesuffix(inner) if new.endswith(inner := old.removeprefix(folder)) else ""
        for old, new in moves.items()
    ]
    home = max(sorted(homes), key=homes.count, default="")
    agreed = homes.count(home) == len(homes) and any(map(history.is_rename_unique, moves))
    return Move(home, agreed) if home else None


def last_seen(workspace: Workspace, path: str) -> tuple[bool, int, str]:
    """Sorts paths that are gone by when they went."""
    history = workspace.history
    return bool(history.committed(path)), history.changes(path)[0].generation, path


def ever_had(workspace: Workspace, path: str) -> bool:
    """Whether any commit had this file or folder."""
    named = workspace.history.ever_named(posixpath.basename(path))
    return path in named or (not looks_like_file(path) and was_a_folder(workspace, path))


def was_a_folder(workspace: Workspace, path: str) -> bool:
    return not path or bool(workspace.history.ever_under(path))

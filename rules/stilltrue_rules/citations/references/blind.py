"""Paths that may well exist although the workspace does not list them."""

import posixpath
from contextlib import suppress

from stilltrue import UnreadableError, Workspace, fact, matches


@fact
def hidden_by(workspace: Workspace, path: str) -> str:
    """Why we cannot see whether the path exists, or "" if we can."""
    folder = path = path.lstrip("/")
    while folder:
        folder = posixpath.dirname(folder)
        if folder in workspace.submodules():
            return f"it lies in the submodule {folder}"
        if workspace.exists(folder) and _is_symlink(workspace, folder):
            return f"it lies behind the symlink {folder}"
        if ignore := workspace.file(posixpath.join(folder, ".gitignore")):
            inner = path[len(folder) :].lstrip("/")
            # Git skips a pattern that it cannot parse, where pathspec raises.
            with suppress(UnreadableError, ValueError):
                if matches(inner, ignore.lines) or matches(f"{inner}/", ignore.lines):
                    return "git ignores it, so it may be built or local"
    return ""


def _is_symlink(workspace: Workspace, path: str) -> bool:
    file = workspace.file(path)
    return bool(file and file.digest.startswith("unreadable"))

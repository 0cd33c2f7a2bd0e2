"""Finding the project's modules by their import names."""

import sys

from stilltrue import Workspace

_NEVER_OURS = sys.stdlib_module_names | {"click", "typer"}


def folder_of(path: str) -> str:
    """With its final slash, or "" for the root."""
    return path[: path.rfind("/") + 1]


def import_name(workspace: Workspace, path: str) -> tuple[str, str]:
    """The folder that must be on `sys.path` for a file, and its dotted name from there."""
    root = folder = folder_of(path)
    # A folder without `__init__.py` may still lie within a package.
    while folder:
        parent = folder_of(folder[:-1])
        if workspace.exists(f"{folder}__init__.py") and folder[len(parent) : -1].isidentifier():
            root = parent
        elif root != folder_of(path):
            break
        folder = parent
    name = path[len(root) :].removesuffix(".py").removesuffix("/__init__")
    return root, name.replace("/", ".")


class Finder:
    def __init__(self, workspace: Workspace, root: str) -> None:
        self._workspace = workspace
        self._roots = dict.fromkeys((root, "src/", ""))

    def find(self, name: str) -> str | None:
        """The module's file, or for a namespace package its folder with a final slash."""
        top = name.partition(".")[0]
        if top in _NEVER_OURS or not name:
            return None
        relative = name.replace(".", "/")
        workspace = self._workspace
        for root in (*self._roots, *self._homes(top)):
            for path in (f"{root}{relative}/__init__.py", f"{root}{relative}.py"):
                if workspace.exists(path):
                    return path
        root = next(iter(self._roots))
        return f"{root}{relative}/" if workspace.is_folder(root + relative) else None

    def _homes(self, package: str) -> list[str]:
        """Other source roots that hold a top-level package of this name."""
        ending = f"/{package}/__init__.py"
        paths = (path for path in self._workspace.named("__init__.py") if path.endswith(ending))
        homes = (import_name(self._workspace, path) for path in paths)
        return [root for root, name in homes if name == package]

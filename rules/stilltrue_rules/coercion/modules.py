"""The project's Python modules, and what a dotted name refers to among them."""

from collections.abc import Iterator
from posixpath import commonprefix

from stilltrue import File, UnreadableError, Workspace, fact
from stilltrue_rules.coercion.flows import Module, symbol_of


@fact
def module_of(file: File) -> Module:
    from stilltrue_rules.coercion.reading.definitions import read_module

    try:
        return read_module(file)
    except UnreadableError as error:
        return Module(file.path, (1, f"it {error.reason}"))


@fact
def _import_roots(workspace: Workspace) -> dict[str, list[str]]:
    """By importable name, the folders that hold it. Any folder but a package may be on the path."""
    paths = [path for path in workspace.paths() if path.endswith(".py")]
    packages = {p.removesuffix("__init__.py") for p in paths if f"/{p}".endswith("/__init__.py")}
    roots: dict[str, dict[str, None]] = {}
    for path in paths:
        folder = ""
        for part in path.removesuffix(".py").split("/"):
            if not folder or folder not in packages:
                roots.setdefault(part, {})[folder] = None
            folder += f"{part}/"
    return {name: list(folders) for name, folders in roots.items()}


class Modules:
    """Opens only the modules that are asked for, so an edit to any other keeps the answer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._opened: dict[str, Module | None] = {}
        self._roots = _import_roots(workspace)

    def at(self, path: str) -> Module | None:
        if path not in self._opened:
            file = self._workspace.file(path)
            self._opened[path] = module_of(file) if file else None
        return self._opened[path]

    def find(self, symbol: str, importer: Module) -> tuple[Module, list[str]] | None:
        """The module that a symbol is in, and the rest of its name."""
        own = symbol_of(importer.path)
        rest = symbol.removeprefix(f"{own}/").split("/")
        if symbol.startswith(f"{own}/") and not importer.path.endswith("__init__.py"):
            return importer, rest
        for root, parts in self._spellings(symbol, importer.path):
            for length in range(len(parts), 0, -1):
                stem = root + "/".join(parts[:length])
                for path in (f"{stem}.py", f"{stem}/__init__.py"):
                    if self._workspace.exists(path) and (module := self.at(path)):
                        return module, parts[length:]
        return (importer, rest) if symbol.startswith(f"{own}/") else None

    def _spellings(self, symbol: str, importer: str) -> Iterator[tuple[str, list[str]]]:
        first, *rest = symbol.split("/")
        if not first:
            yield "", rest
            return
        nearest_first = sorted(
            self._roots.get(first, ()), key=lambda root: -len(commonprefix((root, importer)))
        )
        for root in nearest_first:
            yield root, [first, *rest]
        if "" in self._roots.get("__init__", ()):  # The root is itself a package, of unknown name.
            yield "", rest

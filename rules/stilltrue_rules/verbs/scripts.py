"""The programs that a project installs, and where each starts."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from stilltrue import File, UnreadableError, Workspace, fact
from stilltrue_rules.verbs.modules import Finder, folder_of, import_name

_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_SCRIPT_TABLES = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
_TARGET = re.compile(r"\s*([\w.]+)\s*(?::\s*([\w.]+))?")
# The list after the key in setup.py, or the indented lines after it in setup.cfg.
_CONSOLE_SCRIPTS = re.compile(
    r"""console_scripts["']?\s*[:=]\s*[\[(][^\])]*|console_scripts\]?[ =].*(?:\n[ \t].*)*"""
    r"|console_scripts\](?:\n[ \t]*[\w.-]+ *=.*)*"
)
_NPM_PROGRAMS = re.compile(r'"bin"\s*:\s*\{([^}]*)')
_ENTRY_POINT = re.compile(r"([\w.-]+) *= *([\w.]+ *: *[\w.]+)")
_OLD_CLICK = re.compile(
    r"""["'\s]click\s*(?:[^"',;a-z]*,\s*)?"""
    r"(?:(?:==|~=|<=?)\s*7|(?:==|<=)\s*8\.[01]\b|~=\s*8\.[01]\."
    r"|<\s*8(?:\.[012](?:\.0)?)?(?![.\d]))"
    r"""|\nclick *= *["'](?:[~^]?7|~?8\.[01]\b)""",
    re.IGNORECASE,
)


class Entry(Struct, frozen=True):
    """Where a program starts."""

    path: str
    root: str
    """The folder that its imports are relative to."""
    module: str
    attribute: str = ""
    """Empty to run the file as a script."""
    old_click: bool = False
    """Its requirements keep Click below 8.2."""


class Script(Struct, frozen=True):
    name: str
    folder: str
    """The folder of the file that declares it."""
    entry: Entry | None
    """None if its module is not in the repository."""


@fact
def scripts(workspace: Workspace) -> tuple[Script, ...]:
    """The scripts of every project in the repository, the outermost project first."""
    own = set(workspace.own_files())
    paths = [path for name in _MANIFESTS for path in workspace.named(name) if path in own]
    found = workspace.each(_scripts_in, sorted(paths, key=lambda path: path.count("/")))
    names = tuple(sorted({script.name for script in found}))
    packages = [path for path in workspace.named("package.json") if names and path in own]
    return (*found, *workspace.each(_namesakes_in, packages, names))


def _namesakes_in(workspace: Workspace, file: File, names: tuple[str, ...]) -> Iterator[Script]:
    """An npm package may install another program of the same name, which its own docs mean."""
    if installed := _NPM_PROGRAMS.search(file.text):
        yield from (
            Script(n, folder_of(file.path), None) for n in names if f'"{n}"' in installed[1]
        )


def _scripts_in(workspace: Workspace, file: File) -> Iterator[Script]:
    if "scripts" not in file.text:
        return
    folder, old_click = folder_of(file.path), bool(_OLD_CLICK.search(file.text))
    for name, target in _in_toml(file) if file.path.endswith(".toml") else _in_setup(file):
        match = _TARGET.match(target) if isinstance(target, str) else None
        entry = match and module_entry(workspace, folder, match[1], match[2] or "", old_click)
        yield Script(name, folder, entry)


def _in_toml(file: File) -> Iterator[tuple[str, object]]:
    import tomllib

    try:
        data = tomllib.loads(file.text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UnreadableError(file.path, f"is not valid TOML: {error}") from error
    for keys in _SCRIPT_TABLES:
        table: Any = data
        for key in keys:
            table = table.get(key) if isinstance(table, dict) else None
        if isinstance(table, dict):
            yield from ((name, target) for name, target in table.items() if name.strip())


def _in_setup(file: File) -> Iterator[tuple[str, object]]:
    for declarations in _CONSOLE_SCRIPTS.findall(file.text):
        yield from _ENTRY_POINT.findall(declarations)


def module_entry(
    workspace: Workspace, folder: str, module: str, attribute: str = "", old_click: bool = False
) -> Entry | None:
    """The entry for a dotted name, in the project at `folder`."""
    for root in (f"{folder}src/", folder):
        path = Finder(workspace, root).find(module)
        if path and path.endswith(".py") and path.startswith(folder):
            stem = path.removesuffix(".py").removesuffix("/__init__")
            return Entry(path, stem[: -len(module)], module, attribute, old_click)
    return None


def file_entry(workspace: Workspace, path: str, attribute: str = "") -> Entry:
    """The entry for a file: as a script declares it, or else as the file's place suggests."""
    for entry in (script.entry for script in scripts(workspace)):
        if entry and entry.path == path and attribute in ("", entry.attribute):
            return entry
    return Entry(path, *import_name(workspace, path), attribute)

"""The cached command tree of a program."""

import re
from collections.abc import Iterator

from msgspec import Struct

from stilltrue import File, UnreadableError, Workspace, fact
from stilltrue_rules.testfiles import is_test
from stilltrue_rules.verbs.scripts import Entry
from stilltrue_rules.verbs.tree import Command

_IMPORT_TIME_CALL = re.compile(r"^(?:[ \t]*@|(?:\w+ = )?)([\w.]+)[(\n]", re.MULTILINE)
ADDING = re.compile(r"\.(add_command|add_typer|command)\(")


class Survey(Struct, frozen=True, array_like=True):
    """What a glance at a module shows. Few edits change it, so trees stay cached."""

    path: str
    calls: tuple[str, ...]
    """The names in its decorators and in the calls that it makes when it is imported."""


class _Tree(Struct, frozen=True):
    root: Command | None
    failure: str


def _package_files(workspace: Workspace, entry: Entry) -> list[str]:
    """The modules that may add to the program: its package, or the files beside a lone script."""
    package, inside, _ = entry.path[len(entry.root) :].partition("/")
    prefix = entry.root + (package + inside if inside else "")
    return [
        path
        for path in workspace.paths()
        if path.startswith(prefix)
        and path.endswith(".py")
        and (inside or "/" not in path[len(prefix) :])
        and not is_test(path[len(prefix) :])
    ]


def command_tree(workspace: Workspace, entry: Entry) -> Command | str:
    """The program's commands, or why they cannot be read."""
    surveys = tuple(workspace.each(_survey, _package_files(workspace, entry)))
    tree = _tree(workspace, entry, surveys)
    return tree.root or tree.failure


def _survey(workspace: Workspace, file: File) -> Iterator[Survey]:
    text = file.text
    dotted = (*_IMPORT_TIME_CALL.findall(text), *ADDING.findall(text))
    calls = sorted({name for call in dotted for name in call.split(".")})
    yield Survey(file.path, tuple(calls))


@fact
def _tree(workspace: Workspace, entry: Entry, surveys: tuple[Survey, ...]) -> _Tree:
    from stilltrue_rules.verbs.frameworks.reader import read

    try:
        result = read(workspace, entry, surveys)
    except UnreadableError as error:
        result = str(error)
    return _Tree(None, result) if isinstance(result, str) else _Tree(result, "")

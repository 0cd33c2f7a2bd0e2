"""Linking every Python file of the project. Both rules start from this."""

from collections.abc import Iterator

from msgspec import Struct

from stilltrue import File, Workspace, fact
from stilltrue_rules.coercion.flows import callee_name, last_name
from stilltrue_rules.coercion.modules import module_of
from stilltrue_rules.coercion.sightings import Linked


class Outline(Struct, frozen=True, array_like=True):
    """The little that the rest of the project needs to know about a module."""

    path: str
    error: tuple[int, str] | None
    takers: list[str]
    heirs: list[tuple[str, str]]
    """The name of each class, with that of one of its bases."""
    called: list[str]
    has_uses: bool


class Survey(Struct, frozen=True):
    linked: Linked
    unparsed: list[tuple[str, int, str]]
    """The path, the line and the reason."""


def is_python(path: str) -> bool:
    return path.lower().endswith(".py")


@fact
def survey(workspace: Workspace) -> Survey:
    outlines = workspace.each(_outline, list(filter(is_python, workspace.own_files())))
    takers = _takers(outlines)
    whole = Linked()
    for outline in outlines:
        if (outline.has_uses or outline.called) and (file := workspace.file(outline.path)):
            # Only the names that it calls are in its key, so a new function elsewhere keeps it.
            linked = _link(workspace, file, tuple(n for n in outline.called if n in takers))
            whole.sightings += linked.sightings
            whole.coerced += linked.coerced
            whole.settled += linked.settled
    return Survey(whole, [(o.path, *o.error) for o in outlines if o.error])


def _takers(outlines: list[Outline]) -> set[str]:
    """A class may take its arguments through the `__init__` of a base."""
    takers = {name for outline in outlines for name in outline.takers}
    heirs = [pair for outline in outlines for pair in outline.heirs]
    while more := {name for name, base in heirs if base in takers} - takers:
        takers |= more
    return takers


def _outline(workspace: Workspace, file: File) -> Iterator[Outline]:
    module = module_of(file)
    called = sorted(set(map(callee_name, module.calls)))
    heirs = [(last_name(s), last_name(b.name)) for s, c in module.classes.items() for b in c.bases]
    has_uses = bool(module.uses or module.coerced or module.settled)
    yield Outline(file.path, module.error, module.takers, heirs, called, has_uses)


@fact
def _link(workspace: Workspace, file: File, takers: tuple[str, ...]) -> Linked:
    from stilltrue_rules.coercion.linking import Linker

    return Linker(workspace, file).link(takers)

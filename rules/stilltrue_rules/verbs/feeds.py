"""Which registries a file takes part in."""

from collections.abc import Iterator

from msgspec import Struct

from stilltrue import Workspace, fact
from stilltrue_rules.verbs.registry.declared import Extractor, registries
from stilltrue_rules.verbs.registry.listing import NothingMatchedError, names_path
from stilltrue_rules.verbs.registry.read import read


class Feed(Struct, frozen=True):
    name: str
    source: str
    copies: tuple[str, ...]
    is_source: bool
    """False if the file only holds a copy."""


def registries_fed_by(workspace: Workspace, path: str) -> list[Feed]:
    """The registries whose source or copies are written in the file."""
    return _feeds(workspace, path) if workspace.setting("registry") else []


@fact
def _feeds(workspace: Workspace, path: str) -> list[Feed]:
    feeds = []
    for registry in registries(workspace):
        is_source = _is_named(registry.source, path) or path in _homes(workspace, registry.source)
        if is_source or any(_is_named(copy, path) for copy in registry.copies):
            copies = tuple(map(str, registry.copies))
            feeds.append(Feed(registry.name, str(registry.source), copies, is_source))
    return feeds


def _is_named(extractor: Extractor, path: str) -> bool:
    return any(names_path(target.partition("::")[0], path) for target in extractor.targets)


def _homes(workspace: Workspace, source: Extractor) -> Iterator[str]:
    """A command tree or a collection may be put together from several modules."""
    if source.kind in ("cli", "python"):
        try:
            listing = read(workspace, source)
        except NothingMatchedError:
            return
        yield listing.span.path
        yield from (name.span.path for name in listing.names)

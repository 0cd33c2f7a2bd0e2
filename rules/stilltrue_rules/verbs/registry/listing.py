"""What an extractor finds, and finding the files that it names."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import Claim, File, Fix, Related, Span, Workspace, matches, nearest
from stilltrue_rules.verbs.registry.declared import Extractor

OPEN_HELP = (
    "if only the names that can be read matter, add `closed = true` where the set is declared"
)


class NothingMatchedError(Exception):
    """An extractor found nothing. The message says what it looked for."""


class Name(Struct, frozen=True, array_like=True):
    text: str
    span: Span
    optional: bool = False
    """An alias or a hidden command: it exists, but no copy has to list it."""


class Slot(Struct, frozen=True, array_like=True):
    """Where one more entry would go, and what would stand on either side of its name."""

    span: Span
    before: str
    after: str


class Listing(Struct, frozen=True, array_like=True):
    span: Span
    """Where the set as a whole is written."""
    names: tuple[Name, ...]
    doubt: str = ""
    """Why it may hold more names than were read."""
    slot: Slot | None = None

    @property
    def by_text(self) -> dict[str, Name]:
        found: dict[str, Name] = {}
        for name in self.names:
            found.setdefault(name.text, name)
        return found

    @property
    def required(self) -> list[str]:
        """Each name that is not optional, once."""
        return list(dict.fromkeys(name.text for name in self.names if not name.optional))

    def finding(
        self,
        claim: Claim,
        refuted: bool,
        evidence: tuple[str, ...] = (),
        related: tuple[Related, ...] = (),
        fix: Fix | None = None,
    ) -> Claim:
        """The claim as drift, or as unverified because of what this set may hide."""
        return replace(
            claim,
            verdict="drift" if refuted else "unverified",
            evidence=(*evidence, *[f"the set is open: {self.doubt}"] * bool(self.doubt)),
            related=related,
            fix=fix,
            help="" if refuted else OPEN_HELP,
        )


def file_at(workspace: Workspace, path: str) -> File:
    if file := workspace.file(path):
        return file
    twin = nearest(path, workspace.named(path.rpartition("/")[2]), cutoff=0)
    raise NothingMatchedError(f"there is no file {path}" + (f", but there is {twin}" * bool(twin)))


def names_path(target: str, path: str) -> bool:
    """A plain path stands for itself or its folder, and never for a namesake further down."""
    if any(mark in target for mark in "*?["):
        return path == target or matches(path, [target])
    return path == target or path.startswith(f"{target.rstrip('/')}/")


def paths_of(workspace: Workspace, extractor: Extractor) -> list[str]:
    """The files that the targets name. Each target must name one."""
    found: dict[str, None] = {}
    for target in extractor.targets:
        if workspace.exists(target):
            found[target] = None
            continue
        pool = workspace.paths() if extractor.kind == "files" else workspace.own_files()
        named = [path for path in pool if names_path(target, path)]
        if extractor.kind in ("count", "mentions"):
            named = [path for path in named if not workspace.is_dated(path)]
        if not named:
            raise NothingMatchedError(f"no file matches {target}")
        found |= dict.fromkeys(named)
    return list(found)


def gathered(
    workspace: Workspace,
    extractor: Extractor,
    read: Callable[[Workspace, File, Extractor], Iterator[Listing]],
    failure: str,
) -> Listing:
    """What `read` finds in each of the extractor's files, as one listing."""
    paths = paths_of(workspace, extractor)
    with workspace.memo.tracing() as trace:
        parts = workspace.each(read, paths, extractor)
    doubts = (*(part.doubt for part in parts), *workspace.unread_in(trace).values())
    names = tuple(name for part in parts for name in part.names)
    if not names:
        raise NothingMatchedError(failure)
    return Listing(names[0].span, names, next(filter(None, doubts), ""))


def captured(match: re.Match[str]) -> tuple[int, int]:
    """The bounds of the first group that took part, or of the whole match."""
    return match.span(next((i for i, text in enumerate(match.groups(), 1) if text is not None), 0))

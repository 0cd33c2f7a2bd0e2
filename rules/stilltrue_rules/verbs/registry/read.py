"""Running the extractor of any set of names."""

import re
from fnmatch import fnmatchcase
from importlib import import_module

from msgspec.structs import replace

from stilltrue import UnreadableError, Workspace, fact
from stilltrue_rules.verbs.registry.declared import KINDS, Extractor
from stilltrue_rules.verbs.registry.listing import Listing, Name, NothingMatchedError, captured


def read(workspace: Workspace, extractor: Extractor) -> Listing:
    """Raises `NothingMatchedError` unless there is at least one name."""
    found = _read(workspace, extractor)
    if isinstance(found, str):
        raise NothingMatchedError(found)
    return found


def without(listing: Listing, patterns: tuple[str, ...]) -> Listing:
    kept = (n for n in listing.names if not any(fnmatchcase(n.text, p) for p in patterns))
    return replace(listing, names=tuple(kept))


@fact
def _read(workspace: Workspace, extractor: Extractor) -> Listing | str:
    # Each module brings its own parser, so only the one that is needed is loaded.
    module = import_module(f"{__package__}.{KINDS[extractor.kind].module}")
    try:
        listing: Listing = getattr(module, f"read_{extractor.kind}")(workspace, extractor)
    except (NothingMatchedError, UnreadableError) as error:
        return str(error)
    if not listing.names:
        return "it holds no names"
    if extractor.pattern and extractor.kind != "text":
        listing = replace(listing, names=_narrowed(listing.names, extractor.pattern))
    listing = without(listing, extractor.left_out)
    if not listing.required:
        return "no name is left that is not hidden, or ruled out by `pattern` or `except`"
    return replace(listing, doubt="") if extractor.closed else listing


def _narrowed(names: tuple[Name, ...], pattern: str) -> tuple[Name, ...]:
    found = ((name, match) for name in names for match in re.finditer(pattern, name.text))
    cut = (replace(name, text=name.text[slice(*captured(match))]) for name, match in found)
    return tuple(name for name in cut if name.text)

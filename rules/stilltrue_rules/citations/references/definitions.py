"""Whether a file defines a name."""

import re
from collections.abc import Sequence

from msgspec import Struct

from stilltrue import File, Verdict
from stilltrue.syntax.symbols import Symbol, symbols

_SEPARATOR = re.compile(r"::|\.|(?<=\w)#")
_REPEATS = ("prototype", "impl")


class Lookup(Struct, frozen=True):
    verdict: Verdict
    symbol: Symbol | None = None
    reason: str = ""
    """Why it is unverified."""


def parts_of(name: str) -> list[str]:
    """`Outer::inner()`, `Outer.inner` and `Outer#inner` all give `["Outer", "inner"]`."""
    return [part for part in _SEPARATOR.split(name.removesuffix("()")) if part]


def look_up(file: File, name: str) -> Lookup:
    index, parts = symbols(file), parts_of(name)
    if symbol := matching(index.symbols, parts):
        return Lookup("ok", symbol)
    if not parts or not all(mentions(file, part) for part in parts):
        return Lookup("drift")
    if not index.indexed:
        return Lookup("unverified", reason="its language has no symbol index")
    if index.partial:
        return Lookup("unverified", reason="part of the file does not parse")
    return Lookup("drift")


def matching(candidates: Sequence[Symbol], parts: list[str]) -> Symbol | None:
    """The outermost symbol of this name that lies within the names before it."""

    def fits(symbol: Symbol) -> bool:
        around = iter(parts_of(symbol.qualified))
        return parts_of(symbol.name)[-1:] == parts[-1:] and all(part in around for part in parts)

    found = (s for s in candidates if parts and s.name.endswith(parts[-1]) and fits(s))
    return min(found, key=lambda s: (s.kind in _REPEATS, s.qualified.count(".")), default=None)


def mentions(file: File, word: str) -> bool:
    return word in file.text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", file.text))

"""Pieces of English that both rules use."""

from collections.abc import Iterable

MAX_LISTED = 12


def listed(names: Iterable[str]) -> str:
    """Such as "`a`, `b` and `c`". A long list is cut short."""
    quoted = [f"`{name}`" for name in dict.fromkeys(names)]
    if len(quoted) > MAX_LISTED + 1:
        quoted[MAX_LISTED:] = [f"{len(quoted) - MAX_LISTED} more"]
    return " and ".join(filter(None, (", ".join(quoted[:-1]), *quoted[-1:])))

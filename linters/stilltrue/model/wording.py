"""Small pieces of English that messages share."""

from collections.abc import Iterable


def plural(count: int, one: str, many: str = "") -> str:
    """`1 box`, `2 boxes`."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def nearest(name: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The candidate that `name` is most likely a misspelling of."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, sorted(candidates), n=1, cutoff=cutoff)), None)


def no_such_rule(name: str, known: Iterable[str]) -> str:
    return f"there is no rule `{name}`; the nearest is `{nearest(name, known, cutoff=0)}`"

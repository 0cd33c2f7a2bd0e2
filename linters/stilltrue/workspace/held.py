"""What a batch has already checked, so that a keystroke checks only what read its file."""

from collections.abc import Sequence
from typing import Any

Trace = dict[str, str]
Entry = tuple[Trace, list[Any]]
SPOILED = "spoiled"  # No observer has this name, so a trace that holds it is never current.


class Held:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.trace: Trace = {}
        """All of the entries' traces together."""
        self.items: list[Any] = []
        """All of their items, in the order of the paths."""
        self.checked_up_to = 0
        """How many observations had been forgotten when the entries last held."""

    def doubtful(self, paths: Sequence[str], forgotten: list[str]) -> Sequence[str]:
        if not self.entries:
            return paths
        keys = self.trace.keys() & {*forgotten[self.checked_up_to :], SPOILED}
        found = (path for key in keys for path, (own, _) in self.entries.items() if key in own)
        return sorted(set(found))

    def renew(self, entries: dict[str, Entry], trace: Trace, paths: Sequence[str]) -> None:
        """`trace` is that of the new entries together."""
        replaced = (self.entries[path][0] for path in self.entries.keys() & entries.keys())
        only_grows = all(old.keys() <= trace.keys() for old in replaced)
        self.entries |= entries
        self.items = [item for path in paths for item in self.entries[path][1]]
        if only_grows:
            self.trace |= trace
        else:
            self.trace = {key: s for own, _ in self.entries.values() for key, s in own.items()}

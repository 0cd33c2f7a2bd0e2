"""The baseline as values, and the ratchet over it."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct, to_builtins

VERSION = 1


class Identity(NamedTuple):
    rule: str
    document: str
    claim: str
    key: str
    occurrence: int


class Entry(Struct, frozen=True):
    rule: str
    document: str
    claim: str
    key: str
    occurrence: int
    finding: str
    reason: str

    @property
    def identity(self) -> Identity:
        return Identity(self.rule, self.document, self.claim, self.key, self.occurrence)

    def __str__(self) -> str:
        return f"`{self.claim}` in {self.document} [{self.rule}]"


class Fault(NamedTuple):
    kind: str
    message: str


class Baseline(Struct, frozen=True):
    frozen_count: int = 0
    frozen_ignores: int = 0
    entries: tuple[Entry, ...] = ()

    def serialised(self) -> bytes:
        entries = sorted(self.entries, key=lambda entry: (entry.document, entry.identity))
        document = {"version": VERSION, **to_builtins(self), "entries": to_builtins(entries)}
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        return text.encode("utf-8", "backslashreplace")

    def adding(self, entries: Iterable[Entry], ignores: int) -> "Baseline":
        every = (*self.entries, *entries)
        # Raised only by what is added, so that an entry slipped in by hand still shows.
        count = min(self.frozen_count, len(self.entries)) + len(every) - len(self.entries)
        return Baseline(max(count, self.frozen_count), max(ignores, self.frozen_ignores), every)

    def pruned(self, stale: Iterable[Entry], ignores: int) -> "Baseline":
        gone = set(stale)
        kept = tuple(entry for entry in self.entries if entry not in gone)
        return Baseline(min(self.frozen_count, len(kept)), min(self.frozen_ignores, ignores), kept)

    def faults(self, stale: Iterable[Entry], ignores: int) -> Iterator[Fault]:
        if len(self.entries) > self.frozen_count:
            yield Fault(
                "baseline-over-count",
                f"the baseline has {len(self.entries)} entries and frozen_count is"
                f" {self.frozen_count}; repair the claims, or use `stilltrue baseline add`",
            )
        if ignores > self.frozen_ignores:
            yield Fault(
                "ignores-over-count",
                f"ignores and `external` waive {ignores} claims and frozen_ignores is"
                f" {self.frozen_ignores}; remove the new ones, or raise frozen_ignores",
            )
        for entry in stale:
            yield Fault(
                "stale-baseline-entry",
                f"the entry for {entry} matches no unverified claim;"
                " run `stilltrue baseline prune`",
            )

    def swaps(self, earlier: "Baseline") -> Iterator[Fault]:
        """Entries that are new since an earlier baseline, unless the count rose to admit them."""
        known = {entry.identity for entry in earlier.entries}
        new = [entry for entry in self.entries if entry.identity not in known]
        if len(new) > self.frozen_count - earlier.frozen_count:
            for entry in new:
                yield Fault(
                    "baseline-swap",
                    f"the entry for {entry} is new, and frozen_count did not rise with it",
                )

    def slack(self) -> int:
        return max(0, self.frozen_count - len(self.entries))

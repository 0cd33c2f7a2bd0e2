"""Folding declarations into records, and telling which of them still apply."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from stilltrue import Workspace
from stilltrue_rules.records.declarations import Block, Declaration, declarations
from stilltrue_rules.records.identity import by_id, collisions
from stilltrue_rules.records.vocabulary import is_date, is_ours, repeats, sound, values

Lifecycle = Literal["active", "superseded", "expired"]


class Record(Struct, frozen=True):
    declarations: Sequence[Declaration]
    """Oldest first."""
    superseded_by: Declaration | None
    withheld: str
    """Why the order of its declarations cannot be known, if so."""
    today: str

    @property
    def id(self) -> str | None:
        return self.declarations[0].id

    @property
    def name(self) -> str:
        """How to speak of it. An id that breaks the grammar could be any text."""
        return f"record {self.id}" if sound("Record-Id", self.id) else "record without an id"

    @property
    def trailers(self) -> Block:
        """Single keys take the latest value, and repeatable ones accumulate."""
        merged = {
            (trailer.key, trailer.value if repeats(trailer.key) else ""): trailer
            for declaration in self.declarations
            for trailer in declaration.trailers
            if is_ours(trailer.key)
        }
        return tuple(merged.values())

    @property
    def expires(self) -> str:
        said = [value for d in self.declarations for value in values(d.trailers, "Expires")]
        return said[-1] if said else ""

    @property
    def lifecycle(self) -> Lifecycle:
        if self.superseded_by:
            return "superseded"
        expires = "" if self.withheld else self.expires
        return "expired" if expires and is_date(expires) and expires < self.today else "active"

    @property
    def review(self) -> bool:
        """Whether only a person can tell if it still applies."""
        if self.lifecycle != "active":
            return False
        return bool(self.withheld or (self.expires and not is_date(self.expires)))

    @property
    def deliverable(self) -> bool:
        return self.lifecycle == "active" and not self.withheld


def fold(declared: Sequence[Declaration], today: str) -> list[Record]:
    """`declared` is in commit-time order, and so are the records, by their latest declaration."""
    retired: dict[str | None, Declaration] = {}
    for declaration in declared:
        for older in values(declaration.trailers, "Supersedes"):
            if older != declaration.id:
                retired.setdefault(older, declaration)
    groups = by_id(declared)
    folded = []
    for declaration in declared:
        name = declaration.id
        group = groups[name] if name else [declaration]
        if declaration is group[-1]:
            withheld = next((why for _, why in collisions(group)), "")
            folded.append(Record(group, retired.get(name), withheld, today))
    return folded


def records(workspace: Workspace, today: str | None = None) -> list[Record]:
    declared = declarations(workspace)
    # Without records the date is no input, so cached answers outlive the day.
    return fold(declared, today or workspace.today()) if declared else []

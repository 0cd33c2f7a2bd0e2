"""Why a value may be a string, with the keys of the whole project taken into account."""

from msgspec.structs import replace

from stilltrue import Span, Workspace
from stilltrue_rules.coercion.flows import Step
from stilltrue_rules.coercion.keys import BUNDLE_KEYS, configured_keys
from stilltrue_rules.coercion.sightings import (
    WRITTEN_BY_USERS,
    Evidence,
    KeyMention,
    KeyRead,
    Sighting,
)
from stilltrue_rules.coercion.survey import survey
from stilltrue_rules.coercion.ties import (
    FRONT_MATTER,
    is_settled,
    is_well_founded,
    same_place,
    ties,
)
from stilltrue_rules.nodes.bundle import bundles

REASONS: dict[Evidence, str] = {
    "comma": "is a string, since its parentheses hold no comma",
    "argument": "is a string",
    "union": "is declared as a string or a collection, and is not narrowed",
    "list-key": "comes from a key in `list-keys`, for which a user may write a lone string",
    "data-key": "comes from a key that this repository's data gives as a string",
    "coerced-key": "comes from a key that other code accepts as a string",
    "loaded": "comes unchecked from a file in which a user may write a lone string",
    "false-guard": "has passed only a test that a string passes too",
    "not-list": "is known only not to be a list, so it may be a string",
    "literal": "is a string",
    "loaded-entries": "comes unchecked from a file in which a user may write a lone string",
    "returned-union": "comes from a function that may return a string",
    "shared-key": "comes from a key whose name stands for a string elsewhere",
}
"""From the strongest kind of evidence to the weakest."""
ADVISORY: set[Evidence] = {"loaded-entries", "returned-union", "shared-key"}
_RANKS = {kind: rank for rank, kind in enumerate([*REASONS, ""])}
_STANDARD_TABLES = {
    "project",
    "build-system",
    "dependency-groups",
    "package",
    "jobs",
    "dependencies",
}
"""In pyproject.toml, lock files, workflows and conda files, whose shape other tools enforce."""


def graded_uses(workspace: Workspace) -> list[Sighting]:
    """One sighting for each use, with its strongest evidence."""
    keys = _Keys(workspace)
    strongest: dict[Span, Sighting] = {}
    for seen in survey(workspace).linked.sightings:
        if sighting := keys.decide(seen, seen.read) if seen.read else seen:
            other = strongest.setdefault(sighting.span, sighting)
            if _RANKS[sighting.evidence] < _RANKS[other.evidence]:
                strongest[sighting.span] = sighting
    return list(strongest.values())


class _Keys:
    def __init__(self, workspace: Workspace) -> None:
        linked = survey(workspace).linked
        self._coerced, self._settled = linked.coerced, linked.settled
        self._configured = configured_keys(workspace)
        self._has_bundle = bool(bundles(workspace))
        self._given_as_string = {
            (reader.span, tie.datum.key): tie.datum.span
            for tie in reversed(ties(workspace).ties)
            if tie.datum.string is not None
            for reader in tie.readers
        }

    def decide(self, sighting: Sighting, read: KeyRead) -> Sighting | None:
        def because(evidence: Evidence, *steps: Step) -> Sighting:
            return replace(sighting, evidence=evidence, steps=(*sighting.steps, *steps))

        paths = {sighting.span.path, *(step.path for step in sighting.steps)}
        if is_settled(read, [mention for mention in self._settled if mention.path in paths]):
            return replace(sighting, evidence="")
        others = [m for m in self._coerced if _is_same_key(m, sighting, read, paths)]
        coerced = [Step(m.path, m.line, "another reader accepts a string") for m in others[:1]]
        if self._is_declared(read, bool(coerced)):
            return because("list-key", *coerced)
        if is_settled(read, self._settled):
            return None
        if at := self._given_as_string.get((sighting.span, read.key)):
            given = Step(at.path, at.line, f"`{read.key}` is a string here")
            return because("data-key" if is_well_founded(read) else "shared-key", given)
        reader = sighting.steps[read.language in WRITTEN_BY_USERS].path
        if read.list_default and any(other.path == reader for other in others):
            return because("coerced-key", *coerced)
        evidence = _loaded(sighting, read)
        if coerced and evidence != "loaded":
            return because("shared-key", *coerced)
        return because(evidence) if evidence else None

    def _is_declared(self, read: KeyRead, is_coerced: bool) -> bool:
        if self._configured is not None:
            return read.key in self._configured
        if read.key not in BUNDLE_KEYS:
            return False
        names = " ".join((read.owner, *read.above))
        return (
            self._has_bundle
            or is_coerced
            or read.list_default
            or read.language == "front"
            or bool(FRONT_MATTER.search(names))
        )


def _loaded(sighting: Sighting, read: KeyRead) -> Evidence | None:
    if read.language not in WRITTEN_BY_USERS or (*read.above, read.key)[0] in _STANDARD_TABLES:
        return None
    if read.key == "tool" or (sighting.action == "in" and not read.list_default):
        return None  # In pyproject.toml, `tool` is a table.
    are_compared = read.list_default and sighting.action in ("in", "collect")
    # A loader in another module serves many files, among them validated and generated ones.
    loader, reader = sighting.steps[:2]
    if loader.path == reader.path:
        is_clear = read.holds_text or are_compared
    else:
        is_clear = read.holds_text and read.list_default and sighting.action != "collect"
    if is_clear:
        return "loaded"
    return "loaded-entries" if read.list_default or read.holds_text else None


def _is_same_key(other: KeyMention, sighting: Sighting, read: KeyRead, paths: set[str]) -> bool:
    """Unrelated dictionaries share common keys, so the name alone is not enough."""
    if other.key != read.key or not same_place(other.above, read.above):
        return False
    if not (other.as_string or read.holds_text or other.path in paths):
        return False  # A value that is no list may as well be one record.
    signs = (read.list_default, other.path in paths, other.owner == read.owner)
    return sum(signs) >= 2 and (read.list_default or sighting.action != "in")

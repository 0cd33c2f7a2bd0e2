"""Which of the possible tallies are real, and which boxes each one counts."""

import re
from collections.abc import Iterator

from msgspec import Struct

from stilltrue import File, Mark, MissingHistoryError, UnreadableError, Workspace
from stilltrue_rules.boxes.tallies import Count, Item, Tally, tallies


class Proven(Struct, frozen=True):
    tally: Tally
    count: Count | None
    """None if the boxes that it counted are gone."""
    certain: bool
    """Whether this count, rather than another, is what the author would write."""
    evidence: str

    @property
    def items(self) -> list[Item]:
        return list(self.tally.extents[self.count.way[0]]) if self.count else []


def proven_tallies(workspace: Workspace, file: File) -> tuple[list[Proven], list[Tally]]:
    """The real tallies, and the likely ones that only missing history could have proved."""
    every = tallies(file)
    proven, doubtful, unknown = [], [], []
    for tally in every:
        proof = tally.proof
        if proof and tally.agrees(proof):
            proven.append(Proven(tally, proof, True, ""))
        elif tally.wording.certainty != "plain" and _numbers_a_series(tally, every):
            continue
        elif proof:
            proven.append(Proven(tally, proof, True, "its total is the number of boxes"))
        elif tally.counts or tally.wording.certainty != "loose":
            doubtful.append(tally)
    for tally, (known, then) in zip(doubtful, _as_written(workspace, file, doubtful), strict=True):
        if found := _by_history(tally, then) or _by_wording(file, tally, every):
            proven.append(found)
        elif not known and tally.counts and tally.wording.certainty == "set off":
            unknown.append(tally)
    return proven, unknown


def _numbers_a_series(tally: Tally, every: list[Tally]) -> bool:
    """As in `Setup (1/3)`, `Build (2/3)`, `Ship (3/3)`."""
    total = tally.wording.total
    peers = [t.wording for t in every if t.place == tally.place and t.wording.total == total]
    places = [int(match["count"]) for peer in peers if (match := peer.group("count"))]
    one_title = len({peer.label for peer in peers}) == 1
    return places == list(range(1, (total or 1) + 1)) and len(places) >= (2 if one_title else 3)


def _as_written(
    workspace: Workspace, file: File, doubtful: list[Tally]
) -> Iterator[tuple[bool, Count | None]]:
    """For each: whether history reaches its writing, and the count that fitted it then."""
    history = workspace.history
    marks = [Mark(t.line, t.wording.figures[0]) for t in doubtful]
    versions: dict[tuple[str, str], list[Tally]] = {}
    try:
        origins = history.origins(file, marks) if marks else []
        for commit, path in {(o.commit, o.path) for o in origins if o.commit}:
            old = history.file(commit, path)
            versions[commit, path] = tallies(old) if old else []
    except (MissingHistoryError, UnreadableError):
        yield from [(False, None)] * len(marks)
        return
    for mark, origin in zip(marks, origins, strict=True):
        then = (
            tally.proof
            for tally in versions.get((origin.commit or "", origin.path), ())
            if (tally.line, tally.wording.figures[0]) == (origin.line, mark.text)
        )
        yield origin.known, next(then, None)


def _by_history(tally: Tally, then: Count | None) -> Proven | None:
    if not then:
        return None
    same_way = (count for count in tally.counts if count.way == then.way)
    count = next(same_way, None)
    evidence = f"when it was written, {then.done} of {then.total} boxes were ticked"
    return Proven(tally, count or next(iter(tally.counts), None), bool(count), evidence)


def _by_wording(file: File, tally: Tally, every: list[Tally]) -> Proven | None:
    own = [count for count in tally.counts if count.way[0] == 0]
    if not own:
        return None
    count, certainty = own[0], tally.wording.certainty
    plausible = _is_plausible(tally, count)
    # A status line at the top of a report is often about something other than a later checklist.
    if certainty == "plain" and (
        tally.is_beside_boxes or (plausible and _is_checklist(file, count))
    ):
        one_way = len({(other.done, other.total) for other in own}) == 1
        certain = one_way and (plausible or not tally.wording.total)
        return Proven(tally, count, certain, "its wording says that it counts them")
    is_share = certainty == "set off" and not tally.wording.total and plausible and count.done
    if is_share and not _is_weight(tally, every):
        return Proven(tally, count, True, f"it is a share of {count.total} boxes")
    return None


def _is_plausible(tally: Tally, count: Count) -> bool:
    """Whether the total is near the number of boxes, or the percentage one that they can give."""
    if total := tally.wording.total:
        return abs(total - count.total) <= max(2, count.total // 4)
    return any(tally.percent_fits(part, count.total) for part in range(count.total + 1))


def _is_checklist(file: File, count: Count) -> bool:
    """Whether the boxes make up a good part of the document: one line of text in three."""
    return 3 * count.total >= sum(bool(line.strip()) for line in file.lines)


def _is_weight(tally: Tally, every: list[Tally]) -> bool:
    """As in a marking scheme, whose percentages add up to 100."""
    peers = (t.wording.figures["percent"] for t in every if t.place == tally.place)
    weights = [int(re.split("[.,]", percent)[0]) for percent in peers if percent]
    return len(weights) > 1 and sum(weights) == 100

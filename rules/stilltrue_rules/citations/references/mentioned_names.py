"""Grading the names in backticks whose definitions are gone."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct

from stilltrue import (
    Claim,
    Edit,
    File,
    Fix,
    MissingHistoryError,
    UnreadableError,
    Workspace,
    fact,
)
from stilltrue.syntax.sketch import sketched, sketched_names
from stilltrue_rules.citations.references import moments, tone
from stilltrue_rules.citations.references.definitions import parts_of
from stilltrue_rules.citations.references.lost_names import Loss
from stilltrue_rules.citations.references.mentions import Mention, Spoken, names_in
from stilltrue_rules.citations.references.successors import Entry, replacement
from stilltrue_rules.testfiles import is_test

MAX_BODY = 60  # Lines.
_BESIDE_THE_PRODUCT = re.compile(r"(?:^|/)_*(?:testing|examples?|bench\w*)_*/")


class _Heir(Struct, frozen=True):
    name: str
    path: str
    certain: bool


def graded_names(workspace: Workspace, file: File, losses: Sequence[Loss]) -> Iterator[Claim]:
    """`losses` are those of the names that no code has today, newest first."""
    gone = {loss.name for loss in losses}
    spoken = None
    for mention in names_in(file):
        name = next((part for part in parts_of(mention.text) if part in gone), None)
        with suppress(MissingHistoryError):
            own = (loss for loss in losses if loss.name == name and _may_mean(file, mention, loss))
            own = (loss for loss in own if _is_stale(workspace, file, loss))
            if loss := next((o for o in own if _predates(workspace, file, mention, o)), None):
                spoken = spoken or Spoken(file)
                if spoken.holds(mention.start):
                    yield _gone(workspace, file, mention, loss)


def _may_mean(file: File, mention: Mention, loss: Loss) -> bool:
    """A test's helper is not what a manual means, and a short word needs more than backticks."""
    if _is_auxiliary(loss.path) and not _is_auxiliary(file.path):
        return loss.name.lower().startswith("test")
    parts = parts_of(mention.text)
    if parts.index(loss.name) > 1 and (module := parts[parts.index(loss.name) - 1]).islower():
        return module in loss.path or parts[0] in loss.path  # Or else it is another package's.
    return len(loss.name) > 3 or len(parts) > 1 or file.text.startswith("(", mention.end)


def _is_auxiliary(path: str) -> bool:
    return is_test(path) or bool(_BESIDE_THE_PRODUCT.search(path))


def _is_stale(workspace: Workspace, file: File, loss: Loss) -> bool:
    """A name that still has a use is stale only if its definition was plainly renamed."""
    if not loss.lingers_in and not loss.is_prefix:
        return True
    heir = _heir(workspace, loss)
    if not heir or not heir.certain:
        return False
    made_private = heir.name.replace("_", "") == loss.name.replace("_", "")
    # A file that has the new name too may be listing the old one as an alias.
    return heir.name not in file.text and not (loss.is_prefix and made_private)


def _predates(workspace: Workspace, file: File, mention: Mention, loss: Loss) -> bool:
    def existed(commit: str) -> bool:
        old = workspace.history.file(commit, loss.path)
        return old is not None and loss.name in _names(old)

    return moments.predates(workspace, file, mention, loss.commit, existed)


def _names(file: File) -> set[str]:
    try:
        return sketched_names(file.path, file.text)
    except UnreadableError:
        return set()


def _gone(workspace: Workspace, file: File, mention: Mention, loss: Loss) -> Claim:
    heir = _heir(workspace, loss)
    renamed = heir is not None and heir.certain
    fate = f"now `{heir.name}`" if heir and renamed else "gone"
    message = f"`{loss.name}` is {fate}"
    both = heir and tone.names_too(file, mention, heir.name)
    doubt = both or tone.tells_of_the_past(file, mention, renamed)
    if not renamed and tone.is_defined_in_a_sample(file, loss.name):
        doubt = "a sample in this file defines it"
    if pinned := tone.is_beside_a_pin(file, mention):
        doubt = "the sentence cites an earlier commit"
    evidence = f"{loss.path} defined it until {moments.named(loss.commit)}, and no file does now"
    lingering = loss.lingers_in and f"{loss.lingers_in} still uses the old name"
    sure = not (doubt or lingering)
    fix = _rename(file, mention, loss, heir, sure) if heir else _pin(workspace, file, mention, loss)
    return Claim(
        "drift",
        file.span(mention.start, mention.end),
        mention.text,
        message,
        cause=message,
        evidence=(evidence, *filter(None, [lingering, doubt])),
        basis=("history",),
        advisory=bool(doubt),
        target=heir.path if heir else "",
        fix=None if pinned else fix,
        help="" if heir else "name what took its place, or reword the passage",
    )


def _rename(file: File, mention: Mention, loss: Loss, heir: _Heir, sure: bool) -> Fix:
    word = re.search(rf"\b{loss.name}\b", mention.text)
    assert word
    span = file.span(mention.start + word.start(), mention.start + word.end())
    safe = heir.certain and sure and tone.can_be_rewritten(file, mention)
    return Fix(f"change it to `{heir.name}`", (Edit(span, heir.name),), safe)


def _pin(workspace: Workspace, file: File, mention: Mention, loss: Loss) -> Fix | None:
    old = moments.before(workspace, loss.commit, loss.path)
    commit = old and moments.last_commit_with(workspace, loss.path, old.digest)
    if not commit or mention.text != loss.name or file.text[mention.end] != "`":
        return None
    pin = moments.pin_fix(file, mention.end, commit)
    path = Edit(file.span(mention.start, mention.start), f"{loss.path}::")
    return Fix(pin.title, (path, *pin.edits), safe=False)


@fact
def _heir(workspace: Workspace, loss: Loss) -> _Heir | None:
    """The definition that took this one's place, if it is still there."""
    history = workspace.history
    path = history.renamed(loss.path)
    today = workspace.file(path) if path else None
    old, new = moments.before(workspace, loss.commit, loss.path), today
    if loss.commit:
        new = history.file(loss.commit, loss.path) or history.file(
            loss.commit, history.renames(loss.commit).get(loss.path, loss.path)
        )
    if not (old and new and today):
        return None
    with suppress(UnreadableError):
        if entry := next((e for e in _outline(old) if e.name == loss.name), None):
            name, certain = replacement(old, new, entry, _outline)
            return _Heir(name, today.path, certain) if name in _names(today) else None
    return None


@fact
def _outline(file: File) -> list[Entry]:
    """Each definition, up to the next one or to a new paragraph that is not indented further."""
    starts = sketched(file)
    depths = [_depth(file.lines[line - 1]) for _, line in starts]
    entries = []
    for index, (name, line) in enumerate(starts):
        later = range(index + 1, min(len(starts), index + MAX_BODY))
        end = next((starts[i][1] - 1 for i in later if depths[i] <= depths[index]), len(file.lines))
        entries.append(Entry(name, line, _own_end(file, line, min(end, line + MAX_BODY))))
    return entries


def _own_end(file: File, start: int, end: int) -> int:
    """The next definition's comment would make any two that stood before it look alike."""
    depth = _depth(file.lines[start - 1])
    for number, (above, text) in enumerate(pairwise(file.lines[start - 1 : end]), start):
        if not above.strip() and text.strip() and _depth(text) <= depth:
            return number
    return end


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())

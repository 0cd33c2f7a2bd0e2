"""Every mentioned path and name of a project, graded."""

from collections.abc import Iterator

from msgspec import Struct

from stilltrue import (
    Claim,
    File,
    MissingHistoryError,
    Notice,
    Outcome,
    Span,
    Workspace,
    fact,
    is_document,
)
from stilltrue.syntax.prose import has_prose
from stilltrue_rules.citations.references.definitions import parts_of
from stilltrue_rules.citations.references.lost_names import Names, is_distinctive, words_of
from stilltrue_rules.citations.references.mentioned_names import graded_names
from stilltrue_rules.citations.references.mentioned_paths import graded_paths
from stilltrue_rules.citations.references.mentions import names_in
from stilltrue_rules.citations.references.moments import as_of
from stilltrue_rules.citations.references.runtime_files import excused


class _Survey(Struct, frozen=True, array_like=True):
    """What can be said of a file without the definitions in other files."""

    path: str
    paths: list[Claim]
    words: str
    """Every part of every name in backticks."""
    names: list[tuple[str, str, Span]]
    """In a document, each name but the shortest: its last part, text and place."""


def graded_mentions(workspace: Workspace) -> Iterator[Outcome]:
    surveys = workspace.each(_survey, _undated(workspace))
    yield from excused(workspace, [claim for survey in surveys for claim in survey.paths])
    if workspace.history.state() != "full":
        yield _short_history(workspace)
    if words := set[str]().union(*(words_of(survey.words) for survey in surveys)):
        yield from _graded_names(workspace, surveys, words)


@fact
def _undated(workspace: Workspace) -> list[str]:
    """Graded at the commit that wrote it, a mention is either true or not a claim."""
    return [p for p in workspace.claimants() if has_prose(p) and not workspace.is_dated(p)]


def _short_history(workspace: Workspace) -> Notice:
    why = workspace.history.missing().message.partition(";")[0]
    return Notice(f"path-reference cannot see all that was deleted or renamed: {why}")


def _survey(workspace: Workspace, file: File) -> Iterator[_Survey]:
    revision = as_of(file)
    paths = list(graded_paths(workspace, file, revision))
    names = [(parts_of(name.text), name) for name in ([] if revision else names_in(file))]
    words = " ".join(sorted({part for parts, _ in names for part in parts}))
    listed = [
        (parts[-1], name.text, file.span(name.start, name.end))
        for parts, name in (names if is_document(file.path) else ())
        if len(parts[-1]) > 3
    ]
    if paths or words:
        yield _Survey(file.path, paths, words, listed)


def _graded_names(
    workspace: Workspace, surveys: list[_Survey], words: set[str]
) -> Iterator[Outcome]:
    names = Names(workspace)
    homes = names.homes(words)
    try:
        losses = tuple(names.losses(words.difference(homes)))
    except MissingHistoryError:
        losses = ()
        yield _short_history(workspace)
    gone = {loss.name for loss in losses}
    stale = [survey.path for survey in surveys if gone & words_of(survey.words)]
    drift = workspace.each(graded_names, stale, losses) if stale else []
    yield from drift
    refuted = {claim.span for claim in drift}
    for last, text, span in (name for survey in surveys for name in survey.names):
        found = homes.get(last, ())
        # A plain word that many files define is more likely just a word.
        if (len(found) == 1 or (found and is_distinctive(last))) and span not in refuted:
            target = found[0] if len(found) == 1 else ""
            yield Claim("ok", span, text, f"`{last}` is defined", basis=("symbol",), target=target)

"""The rules by which `context` finds passages: those of the citations, without bare names.

To grade a name with no path beside it, every source file has to be read. That would double the
time of a first answer.
"""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from stilltrue import Claim, File, Rule, Workspace
from stilltrue.syntax.prose import has_prose
from stilltrue_rules.citations import line_citation
from stilltrue_rules.citations import rules as citations
from stilltrue_rules.citations.references import path_reference
from stilltrue_rules.citations.references.mentioned_paths import graded_paths
from stilltrue_rules.citations.references.moments import as_of


def _paths_in(workspace: Workspace, file: File) -> Iterator[Claim]:
    if has_prose(file.path) and not workspace.is_dated(file.path):
        yield from graded_paths(workspace, file, as_of(file))


def _paths(workspace: Workspace) -> list[Claim]:
    return workspace.each(_paths_in, workspace.claimants())


def rules_about(spellings: tuple[str, ...]) -> list[Rule]:
    """A document that names the file may cite a hundred others, which need no verdict."""
    narrower: dict[str, Callable[[Workspace], list[Claim]]] = {
        path_reference.RULE.id: _paths,
        line_citation.RULE.id: partial(line_citation.check, about=spellings),
    }
    return [replace(rule, check=narrower.get(rule.id, rule.check)) for rule in citations.RULES]

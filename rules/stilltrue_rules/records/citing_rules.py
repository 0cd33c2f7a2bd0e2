"""The rules by which `context` finds passages: those of the citations, without bare names.

To grade a name with no path beside it, every source file has to be read. That would double the
time of a first answer.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import Claim, File, Workspace
from stilltrue.syntax.prose import has_prose
from stilltrue_rules.citations import rules as citations
from stilltrue_rules.citations.references import path_reference
from stilltrue_rules.citations.references.mentioned_paths import graded_paths
from stilltrue_rules.citations.references.moments import as_of


def _paths_in(workspace: Workspace, file: File) -> Iterator[Claim]:
    if has_prose(file.path) and not workspace.is_dated(file.path):
        yield from graded_paths(workspace, file, as_of(file))


def _paths(workspace: Workspace) -> list[Claim]:
    return workspace.each(_paths_in, workspace.claimants())


RULES = tuple(
    replace(rule, check=_paths) if rule is path_reference.RULE else rule for rule in citations.RULES
)

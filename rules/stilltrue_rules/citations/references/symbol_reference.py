"""The rule `symbol-reference`."""

from stilltrue import Claim, Docs, Rule, Workspace
from stilltrue.syntax.prose import has_prose


def _check(workspace: Workspace) -> list[Claim]:
    from stilltrue_rules.citations.references.symbol_grade import graded_symbols

    return workspace.each(graded_symbols, list(filter(has_prose, workspace.claimants())))


RULE = Rule("symbol-reference", Docs(summary="`path::symbol` and `path#symbol` resolve."), _check)

"""The rule `path-reference`."""

from collections.abc import Iterator

from stilltrue import Docs, Outcome, Rule, Workspace


def _check(workspace: Workspace) -> Iterator[Outcome]:
    from stilltrue_rules.citations.references.mentioned import graded_mentions

    return graded_mentions(workspace)


RULE = Rule("path-reference", Docs(summary="A mentioned file or name is still there."), _check)

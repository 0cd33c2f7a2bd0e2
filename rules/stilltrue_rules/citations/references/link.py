"""The rule `link`."""

from stilltrue import Claim, Docs, Rule, Workspace


def _check(workspace: Workspace) -> list[Claim]:
    from stilltrue_rules.citations.references.link_grade import graded_links

    return workspace.each(graded_links, workspace.documents())


RULE = Rule(
    "link", Docs(summary="Relative links, images and heading anchors lead somewhere."), _check
)

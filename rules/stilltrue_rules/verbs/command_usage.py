"""`command-usage`: the verbs and flags in a documented command line exist."""

from collections.abc import Iterator

from stilltrue import Claim, Docs, Rule, Workspace


def _check(workspace: Workspace) -> Iterator[Claim]:
    from stilltrue_rules.verbs.scripts import scripts

    if declared := scripts(workspace):
        from stilltrue_rules.verbs.usage.grade import grade_examples

        yield from grade_examples(workspace, declared)


RULE = Rule(
    id="command-usage",
    check=_check,
    docs=Docs(summary="The verbs and flags in a documented command line exist."),
)

"""`record-format`: each record in a commit message or note follows the grammar."""

from typing import TYPE_CHECKING

from stilltrue import Claim, Docs, Example, Notice, Rule, Workspace, fact
from stilltrue_rules.records.declarations import declarations
from stilltrue_rules.records.editable import ADVISORY, is_editable, refuted
from stilltrue_rules.records.vocabulary import doubtful_splits, violations

if TYPE_CHECKING:
    from pydantic import BaseModel

_HELP = "reword the commit with `git commit --amend` or `git rebase --interactive`"


@fact
def check(workspace: Workspace) -> list[Claim | Notice]:
    outcomes: list[Claim | Notice] = []
    for declaration in declarations(workspace):
        commit = declaration.commit
        faults = [declaration.locate(fault) for fault in violations(declaration.trailers)]
        outcomes += (refuted(workspace, fault, _HELP) for fault in faults)
        if not faults:
            name = declaration.id or str(declaration.trailers[0])
            message = f"the record {declaration.id or 'without an id'} is well formed"
            outcomes.append(Claim("ok", None, name, message, basis=("grammar",), commit=commit))
        for doubt in doubtful_splits(declaration.trailers):
            if is_editable(workspace, commit):
                outcomes.append(Notice(f"commit {commit[:10]}, {doubt}"))
    return outcomes


def _settings() -> "type[BaseModel]":
    from pydantic import BaseModel, Field

    class Settings(BaseModel):
        records_per_commit: int = Field(1, alias="records-per-commit", ge=1, strict=True)

    return Settings


RULE = Rule(
    "record-format",
    Docs(
        summary="A decision record in a commit message follows the grammar.",
        what=(
            "A record is a block of commit trailers with at least one key of the CommitLore 2.0"
            " vocabulary, in a message or in `refs/notes/commitlore`. Each one is checked for"
            " unknown keys (`unknown-key`), values outside a fixed list (`enum`), malformed values"
            " (`format`) and single keys that repeat (`cardinality`). `Signed-off-by` and its kin"
            " pass, and a block with none of the vocabulary's keys is left alone."
        ),
        why=(
            "A record is read by tools long after it was written. `Expires: 2026-2-15` never"
            " expires, and a warning under a misspelt key reaches nobody."
        ),
        example=Example(
            commits=({"cache.py": "TTL = 60\n", ":message": "Cache sessions\n\nBlast: wide"},),
            finds=("commit drift",),
        ),
        fixes="None: reword the commit. The `commit-msg` hook catches the fault before it is made.",
        blind_spots=(
            f"{ADVISORY} A shallow clone shows only the records that it has, and git fetches notes"
            " only when asked to. A block in which every key is misspelt is no record;"
            " `stilltrue record validate` rejects that too. `Supersedes: #456`, which names a pull"
            " request, does not make a block a record."
        ),
        precision=(
            "2 of 2 findings were true (model-labelled) on the 1,257 commits of CommitLore, and it"
            " reports nothing on 71 other public repositories, eslint among them. The exception"
            " for pull requests comes from that sample."
        ),
    ),
    check,
    settings=_settings,
)

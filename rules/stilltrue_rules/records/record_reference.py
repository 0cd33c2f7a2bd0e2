"""`record-reference`: the ids and files that a record names are there."""

from collections.abc import Iterator

from stilltrue import Claim, Docs, Example, Rule, Workspace, fact
from stilltrue.syntax.trailers import Trailer
from stilltrue_rules.records.declarations import declarations
from stilltrue_rules.records.editable import ADVISORY, is_editable, refuted
from stilltrue_rules.records.evidence import is_local, resolve
from stilltrue_rules.records.identity import duplicate_ids, references
from stilltrue_rules.records.lifecycle import records
from stilltrue_rules.records.vocabulary import sound

_DANGLING = (
    "name an id that an earlier commit declares; if it is in a note, run"
    " `git fetch origin refs/notes/commitlore:refs/notes/commitlore`"
)
_DUPLICATE = "give one of them a new id, or retire the id with `Supersedes`"
_EVIDENCE = "reword the commit, or retire the record with `Supersedes` in a new one"


def check(workspace: Workspace) -> Iterator[Claim]:
    yield from _ids(workspace)
    yield from _evidence(workspace)


@fact
def _ids(workspace: Workspace) -> list[Claim]:
    declared, tip = declarations(workspace), workspace.commits.tip()
    if not declared or not tip:
        return []
    duplicates = list(duplicate_ids(declared))
    claims = [refuted(workspace, fault, _DUPLICATE) for fault in duplicates]
    ids = {declaration.id: declaration.commit for declaration in declared}
    disputed = {fault.value for fault in duplicates}
    for name, commit in ids.items():
        if sound("Record-Id", name) and name not in disputed:
            text, message = f"Record-Id: {name}", f"{name} names one record"
            claims.append(Claim("ok", None, text, message, basis=("record",), commit=commit))
    for declaration, trailer, fault in references(declared, workspace.commits.parents(tip)):
        commit, text = declaration.commit, str(trailer)
        # Declaring the id afterwards is the only repair that is left for a published commit.
        elsewhere = trailer.value in ids and trailer.value != declaration.id
        if not fault or (elsewhere and not is_editable(workspace, commit)):
            message = f"{trailer.value} is declared in {'later' if fault else 'earlier'} history"
            claims.append(Claim("ok", None, text, message, basis=("record",), commit=commit))
        elif workspace.history.state() == "full":
            claims.append(refuted(workspace, fault, _DANGLING))
        else:
            claims.append(
                Claim(
                    "unverified",
                    None,
                    text,
                    f"{text}: not checked, since the id may be in history that this clone lacks",
                    commit=commit,
                    advisory=not is_editable(workspace, commit),
                    blocker=workspace.history.missing(),
                )
            )
    return claims


@fact
def _evidence(workspace: Workspace) -> list[Claim]:
    """A retired record no longer claims anything, so its evidence is free to go."""
    return [
        _grade(workspace, declaration.commit, trailer)
        for record in records(workspace)
        if record.lifecycle == "active"
        for declaration in record.declarations
        for trailer in filter(is_local, declaration.trailers)
    ]


def _grade(workspace: Workspace, commit: str, trailer: Trailer) -> Claim:
    verdict, finding = resolve(workspace, trailer.value)
    message = f"{trailer}: {finding}"
    if verdict == "ok":
        return Claim("ok", None, str(trailer), message, basis=("path",), commit=commit)
    advisory = not is_editable(workspace, commit)
    return Claim(
        verdict, None, str(trailer), message, help=_EVIDENCE, commit=commit, advisory=advisory
    )


RULE = Rule(
    "record-reference",
    Docs(
        summary="The ids and files that a decision record names are there.",
        what=(
            "`Follows` and `Supersedes` must name an id that an ancestor commit declares"
            " (`dangling-ref`). An id must not be declared twice in one commit, differently in the"
            " same second, or differently in a note (`duplicate-id`). The `Evidence` of an active"
            " record must name a path from the repository's root, and an anchor that the file has."
        ),
        why=(
            "A mistyped `Supersedes` leaves the old decision in force, and a record whose evidence"
            " has gone can no longer be weighed."
        ),
        example=Example(
            commits=(
                {
                    "docs/load-test.md": "# Load test\n",
                    ":message": "Cap the pool\n\nLimit: 20 at most\nEvidence: docs/load-test.md",
                },
                {"docs/load-test.md": None},
            ),
            finds=("commit drift",),
        ),
        fixes="None: reword the commit, or supersede the record.",
        blind_spots=(
            f"{ADVISORY} URLs are not fetched, and a `:LINE` after a path is not graded. In a"
            " shallow clone an id that is not found is not checked. A published commit may name"
            " an id that is declared only later, since nothing else can repair it."
        ),
        precision=(
            "9 of 9 findings were true (model-labelled) among the 456 references in CommitLore's"
            " history, on which it was developed. All are moved or deleted evidence, so the"
            " checks of ids are unmeasured."
        ),
    ),
    check,
)

"""The commit that a reference speaks of, and whether it was written while its subject existed."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

from msgspec.structs import replace

from stilltrue import Claim, Edit, File, Fix, Mark, Origin, UnreadableError, Workspace, fact
from stilltrue.syntax.markers import markers
from stilltrue_rules.citations.references.mentions import Mention
from stilltrue_rules.citations.references.successors import earlier_paths

SHORT_ID = 10
A_MERGE = "a merge"
"""Stands for the commit where a merge took one side's tree, which the log does not list."""
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_UNDER_HEADER = re.compile(r"[ |:]*-[ |:-]*")
_COMMIT = re.compile(r"\b[0-9a-f]{7,64}\b")


def as_of(file: File) -> str:
    """The revision that a marker gives for the whole file, or ""."""
    return _marked_revision(file) if "stilltrue:" in file.text else ""


@fact
def _marked_revision(file: File) -> str:
    return next((marker.argument for marker in markers(file) if marker.verb == "as-of"), "")


def heading_commit(workspace: Workspace, file: File, mention: Mention) -> str | None:
    """The commit that the header of a table's column names, as in "Source at 727b9ef"."""
    span = file.span(mention.start, mention.end)
    rows = list(takewhile(lambda line: "|" in line, reversed(file.lines[: span.line])))
    if len(rows) < 3 or not _UNDER_HEADER.fullmatch(rows[-2]):
        return None
    column = len(_CELL_BORDER.findall(rows[0][: span.column - 1]))
    header = "".join(_CELL_BORDER.split(rows[-1])[column : column + 1])
    return next(filter(None, map(workspace.history.resolve, _COMMIT.findall(header))), None)


def is_live(workspace: Workspace, file: File) -> bool:
    """Whether the file speaks of today, so that it is worth asking what changed since."""
    return not workspace.is_dated(file.path) and not as_of(file)


def named(commit: str | None) -> str:
    return commit[:SHORT_ID] if commit else "a change that is not committed"


def origin_of(workspace: Workspace, file: File, mention: Mention) -> Origin:
    # Without its backtick, a name would be taken for an earlier wording of its own definition.
    quote = "`" * file.text.endswith("`", 0, mention.start)
    mark = Mark(file.line_at(mention.start), quote + mention.text)
    return workspace.history.origins(file, [mark])[0]


def unknown_pin(workspace: Workspace, claim: Claim, pin: str) -> Claim:
    cause, history = f"`{pin}` is not a commit in this clone", workspace.history
    return replace(
        claim,
        verdict="unverified",
        message=cause,
        cause=cause,
        basis=(),
        blocker=None if history.state() == "full" else history.missing(),
        help="fetch it, or pin a commit of this branch",
    )


def untraceable(workspace: Workspace, claim: Claim) -> Claim:
    """For a reference that does not resolve today, in a clone that lacks old files."""
    message, blocker = f"`{claim.text}` cannot be traced", workspace.history.missing()
    return replace(claim, verdict="unverified", message=message, basis=(), blocker=blocker)


def pin_fix(file: File, end: int, commit: str) -> Fix:
    short = commit[:SHORT_ID]
    edit = Edit(file.span(end, end), f"@{short}")
    return Fix(f"pin it to {short}, which had it", (edit,), safe=False)


def before(workspace: Workspace, commit: str | None, path: str) -> File | None:
    """A file as it was before a commit, or for None, before the uncommitted changes."""
    history = workspace.history
    revision = f"{commit}^" if commit else history.head()
    return history.file(revision, path) if revision and commit != A_MERGE else None


def predates(
    workspace: Workspace,
    file: File,
    mention: Mention,
    removal: str | None,
    existed: Callable[[str], bool],
) -> bool:
    """Whether the mention was written while its subject was there.

    `removal` is the commit that took the subject away, or None if that is not committed.
    `existed` tells whether a commit had the subject.
    """
    with suppress(UnreadableError):
        # One old version usually settles it, where finding the origin reads them all.
        if old := before(workspace, removal, file.path) or _under_another_name(
            workspace, removal, file
        ):
            if mention.text not in old.text:
                return False
            if file.lines[file.line_at(mention.start) - 1] in old.text:
                return True
    commit = origin_of(workspace, file, mention).commit
    return commit is not None and existed(commit)


def _under_another_name(workspace: Workspace, commit: str | None, file: File) -> File | None:
    versions = (before(workspace, commit, path) for path in earlier_paths(workspace, file))
    return next(filter(None, versions), None)


def last_commit_with(workspace: Workspace, path: str, blob: str = "") -> str | None:
    """The newest commit that wrote the file, or that wrote this version of it."""
    changes = workspace.history.changes(path)
    return next((c.commit for c in changes if c.blob and blob in ("", c.blob)), None)

"""The lines that commits took out of files."""

import re
from collections.abc import Iterator, Sequence

from stilltrue.model.errors import MissingHistoryError
from stilltrue.workspace.git import PARTIAL_CLONE, GitError
from stilltrue.workspace.workspace import Workspace

STRETCH = 256
_HEADER = re.compile(r'\n(?:([0-9a-f]{40,64})\n)?diff --git "?a/(.+?)"? "?b/\2"?\n')
_REMOVED = re.compile(r"\n-(?!-- )(.*)")


def stretches(workspace: Workspace) -> list[tuple[str, ...]]:
    """The commits other than merges in runs, oldest first. A new commit changes only the last."""
    head = workspace.history.head()
    commits = _git(workspace, "rev-list", "--reverse", "--no-merges", head).split() if head else []
    return [tuple(commits[at : at + STRETCH]) for at in range(0, len(commits), STRETCH)]


def removed_lines(
    workspace: Workspace, commits: Sequence[str], suffixes: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    """Each commit and path, with its removed lines as one text. A rename removes every line."""
    plain = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative")
    command = ("-c", "core.quotePath=false", "diff-tree", "--stdin", "-r", "-U0", *plain)
    patch = _git(
        workspace,
        *command,
        "--diff-filter=MD",
        "--",
        *(f"*{suffix}" for suffix in suffixes),
        stdin="".join(f"{commit}\n" for commit in commits),
    )
    _, *fields = _HEADER.split(f"\n{patch}")
    commit = ""
    for named, path, diff in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        commit = named or commit
        yield commit, path, "\n".join(_REMOVED.findall(diff))


def _git(workspace: Workspace, *arguments: str, stdin: str = "") -> str:
    assert workspace._git
    workspace.history.boundary()  # Deepening a clone changes the answer and no ref.
    try:
        return workspace._git.run("--no-literal-pathspecs", *arguments, stdin=stdin)
    except GitError as error:
        workspace.memo.spoil()
        raise MissingHistoryError(PARTIAL_CLONE) from error

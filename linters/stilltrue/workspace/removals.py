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
    git, head = workspace._git, workspace.history.head()
    workspace.history.boundary()  # Deepening a clone changes the answer and no ref.
    commits = git.run("rev-list", "--reverse", "--no-merges", head).split() if git and head else []
    return [tuple(commits[at : at + STRETCH]) for at in range(0, len(commits), STRETCH)]


def removed_lines(
    workspace: Workspace, commits: Sequence[str], suffixes: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    """Each commit and path, with its removed lines as one text. A rename removes every line."""
    from concurrent.futures import ThreadPoolExecutor

    plain = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative")
    command = ("-c", "core.quotePath=false", "diff-tree", "--stdin", "-r", "-U0", *plain)
    selection = ("--diff-filter=MD", "--", *(f"*{suffix}" for suffix in suffixes))
    git, share = workspace._git, len(commits) // workspace.jobs + 1
    assert git

    def diff_from(first: int) -> str:
        listed = "".join(f"{commit}\n" for commit in commits[first : first + share])
        return git.run("--no-literal-pathspecs", *command, *selection, stdin=listed)

    workspace.history.boundary()  # A commit at the edge of a shallow clone shows no change.
    try:
        with ThreadPoolExecutor() as threads:
            patch = "".join(threads.map(diff_from, range(0, len(commits), share)))
    except GitError as error:
        workspace.memo.spoil()
        raise MissingHistoryError(PARTIAL_CLONE) from error
    _, *fields = _HEADER.split(f"\n{patch}")
    commit = ""
    for named, path, diff in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        commit = named or commit
        yield commit, path, "\n".join(_REMOVED.findall(diff)).replace("\r", "").lstrip("\ufeff")

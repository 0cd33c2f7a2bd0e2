"""The lines that commits took out of files."""

import re
from collections.abc import Iterator, Sequence

from stilltrue.model.errors import MissingHistoryError
from stilltrue.workspace.git import PARTIAL_CLONE, GitError
from stilltrue.workspace.workspace import Workspace

STRETCH = 1024
SHARE = 128  # Commits for one git process.
_HEADER = re.compile(r'\n(?:([0-9a-f]{40,64})\n)?diff --git "?a/(.+?)"? "?b/\2"?\n')
_REMOVED = re.compile(r"\n-(?!-- )(.*)")


def stretches(workspace: Workspace) -> list[tuple[str, ...]]:
    """The commits in runs, oldest first. The last runs halve in length, so that a new commit
    usually changes only a short one."""
    commits = workspace.history.in_order()
    runs, start, length = [], 0, STRETCH
    while length:
        if start + length <= len(commits):
            runs.append(tuple(commits[start : start + length]))
            start += length
        else:
            length //= 2
    return runs


def removed_lines(
    workspace: Workspace, commits: Sequence[str], suffixes: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    """Each commit and path, with its removed lines as one text. A rename removes every line."""
    from concurrent.futures import ThreadPoolExecutor

    git, history = workspace._git, workspace.history
    assert git
    history.boundary()  # A commit at the edge of a shallow clone shows no change.
    changed = "".join(f"{path}\0" for commit in commits for path in history.changed_by(commit))
    # Git tries each pattern on every entry of every tree, so those that fit nothing are left out.
    patterns = [f"*{suffix}" for suffix in suffixes if f"{suffix}\0" in changed]
    plain = ("--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative")
    command = ("-c", "core.quotePath=false", "diff-tree", "--stdin", "-r", "-U0", *plain)
    selection = ("--diff-filter=MD", "--", *patterns)

    def diff_from(first: int) -> str:
        listed = "".join(f"{commit}\n" for commit in commits[first : first + SHARE])
        return git.run("--no-literal-pathspecs", *command, *selection, stdin=listed)

    try:
        with ThreadPoolExecutor(workspace.jobs) as threads:
            for patch in threads.map(diff_from, range(0, len(commits), SHARE) if patterns else ()):
                yield from _removed_in(patch)
    except GitError as error:
        workspace.memo.spoil()
        raise MissingHistoryError(PARTIAL_CLONE) from error


def _removed_in(patch: str) -> Iterator[tuple[str, str, str]]:
    _, *fields = _HEADER.split(f"\n{patch}")
    commit = ""
    for named, path, diff in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        commit = named or commit
        yield commit, path, "\n".join(_REMOVED.findall(diff)).replace("\r", "").lstrip("\ufeff")

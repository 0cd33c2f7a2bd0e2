"""Following code that left its file."""

import posixpath
from bisect import bisect_left
from contextlib import suppress

from stilltrue import File, UnreadableError, Workspace, fact
from stilltrue_rules.citations.lines.citation import Range
from stilltrue_rules.citations.lines.follow import Followed, find_copy

MAX_FILES = 200


def find_elsewhere(
    workspace: Workspace, then: File, path: str, cited: Range
) -> tuple[File, Followed] | None:
    """The other file that holds the lines which `path` held `then`."""
    best = _best_copy(workspace, then, path, cited)
    return (file, best[1]) if best and (file := workspace.file(best[0])) else None


@fact
def _best_copy(
    workspace: Workspace, then: File, path: str, cited: Range
) -> tuple[str, Followed] | None:
    lines = (line.strip() for line in then.lines[cited[0] - 1 : cited[1]])
    needle = max(lines, key=len, default="").encode("utf-8", "surrogateescape")
    commit, candidates = _candidates(workspace, then, path, needle)
    found = []
    for file in filter(None, map(workspace.file, candidates)):
        with suppress(UnreadableError):
            if needle in file.data and (copy := find_copy(then, cited, file)):
                found.append((file.path, copy))
    if not found:
        return None
    home, copy = max(found, key=lambda pair: pair[1].kept)
    certain = copy.certain and len(found) == 1 and not _had(workspace, home, commit, needle)
    return home, Followed(copy.lines, copy.kept, certain)


def _had(workspace: Workspace, path: str, commit: str | None, needle: bytes) -> bool:
    """Whether the file had the text before that commit, so that it may hold only a twin."""
    history = workspace.history
    before = (blob for c in history.changes(path) if c.commit == commit for blob in c.before)
    blobs = before if commit else history.committed(path)
    return any(needle in history.version(path, blob).data for blob in blobs)


@fact
def _candidates(
    workspace: Workspace, then: File, path: str, needle: bytes
) -> tuple[str | None, list[str]]:
    """The commit that removed the code, and the files changed with it: code moves in one commit."""
    history = workspace.history

    def lacks(blob: str) -> bool:
        return not blob or needle not in history.version(path, blob).data

    head = history.committed(path)
    if head and not lacks(head[0]):
        commit = None
        changed = list(history.changed_since(history.head() or "HEAD"))
    else:
        changes = history.changes(path)[::-1]
        since = next((i for i, change in enumerate(changes) if change.blob == then.digest), 0)
        removal = bisect_left(changes, True, since, key=lambda change: lacks(change.blob))
        commit = changes[removal].commit if removal < len(changes) else None
        changed = history.changed_by(commit) if commit else []
    suffix = posixpath.splitext(path)[1].rstrip("x")  # TypeScript moves between .ts and .tsx.
    alike = [other for other in changed if other != path and other.rstrip("x").endswith(suffix)]
    today = dict.fromkeys(map(history.renamed, alike[:MAX_FILES]))
    return commit, [other for other in today if other and other != path]

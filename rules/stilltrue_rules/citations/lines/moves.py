"""Following code that left its file."""

import posixpath
from bisect import bisect_left

from stilltrue import File, UnreadableError, Workspace
from stilltrue_rules.citations.lines.citation import Range
from stilltrue_rules.citations.lines.follow import Followed, find_copy

MAX_FILES = 200


def find_elsewhere(
    workspace: Workspace, then: File, path: str, cited: Range
) -> tuple[File, Followed] | None:
    """Code moves in one commit, so only the files changed along with its removal are searched."""
    history = workspace.history
    telling = max(
        (line.strip() for line in then.lines[cited[0] - 1 : cited[1]]), key=len, default=""
    )
    needle = telling.encode("utf-8", "surrogateescape")
    head = history.committed(path)
    if head and needle in history.version(path, head[0]).data:
        changed = history.changed_since(history.head() or "HEAD")
    else:
        changes = history.changes(path)[::-1]
        since = next((i for i, change in enumerate(changes) if change.blob == then.digest), 0)
        removal = bisect_left(
            changes,
            True,
            since,
            key=lambda c: not c.blob or needle not in history.version(path, c.blob).data,
        )
        changed = (
            tuple(history.changed_by(changes[removal].commit)) if removal < len(changes) else ()
        )
    suffix = posixpath.splitext(path)[1].rstrip("x")  # TypeScript moves between .ts and .tsx.
    others = [other for other in changed if other != path and other.rstrip("x").endswith(suffix)]
    found = []
    for other in dict.fromkeys(filter(None, map(history.renamed, others[:MAX_FILES]))):
        file = workspace.file(other)
        try:
            if (
                file
                and other != path
                and needle in file.data
                and (copy := find_copy(then, cited, file))
            ):
                found.append((file, copy))
        except UnreadableError:
            continue
    if not found:
        return None
    file, copy = max(found, key=lambda pair: pair[1].kept)
    return file, Followed(copy.lines, copy.kept, copy.certain and len(found) == 1)

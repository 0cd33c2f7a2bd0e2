"""`route`: which rung of the ladder a change is on."""

from stilltrue.app.project import Project
from stilltrue.model.errors import UsageError
from stilltrue.workspace.workspace import Scope
from stilltrue_rules.nodes.ladder import Route, climb


def route(project: Project, since: str | None, question: bool) -> Route | None:
    """None if there is neither a change nor a question."""
    history = project.workspace(Scope()).history
    if history.state() == "none":
        raise UsageError("the change cannot be read outside a git repository", "missing-history")
    base = history.merge_base(since) if since is not None else None
    if since is not None and base is None:
        why = f"; {history.missing().message}" if history.state() != "full" else ""
        raise UsageError(f"--since: HEAD has no merge base with `{since}`{why}", "missing-base")
    workspace = project.open(since=base)
    with workspace.memo.tracing() as trace:
        found = climb(workspace, question)
    # A node that cannot be read might have put the change on the floor.
    if unread := workspace.unread_in(trace):
        raise UsageError("\n".join(unread.values()), "unreadable-document")
    return found

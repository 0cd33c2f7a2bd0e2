"""The change under review, and the tasks and sensitive paths that bear on it."""

from functools import cached_property

from stilltrue import Workspace
from stilltrue_rules.nodes.bundle import Bundle, node_at
from stilltrue_rules.nodes.floor import in_scope, is_sensitive, scope_of, sensitive_paths
from stilltrue_rules.nodes.node import Node, read_node


def base_of(workspace: Workspace) -> str | None:
    return workspace.since() or workspace.history.head()


def changed_files(workspace: Workspace) -> tuple[str, ...]:
    """What is uncommitted, or differs from `--since`. Before the first commit, everything."""
    base = base_of(workspace)
    return workspace.history.changed_since(base) if base else workspace.paths()


class Change:
    def __init__(self, workspace: Workspace, bundle: Bundle) -> None:
        self._workspace = workspace
        self.bundle = bundle
        self.index = node_at(workspace, bundle.index)

    def _before(self, path: str) -> Node | None:
        base = base_of(self._workspace)
        file = self._workspace.history.file(base, path) if base else None
        return read_node(file) if file else None

    @cached_property
    def _files(self) -> frozenset[str]:
        return frozenset(changed_files(self._workspace))

    @cached_property
    def patterns(self) -> list[str]:
        """The sensitive paths. One that this very change strikes out still binds it."""
        before = self._before(self.bundle.index)
        return [p for index in (self.index, before) for p in sensitive_paths(self.bundle, index)]

    @cached_property
    def sensitive(self) -> list[str]:
        """The changed files that are sensitive. A node is not, whatever its name suggests."""
        work = (path for path in sorted(self._files) if not path.startswith(self.bundle.folder))
        return [path for path in work if is_sensitive(path, self.patterns)]

    @cached_property
    def tasks(self) -> list[Node]:
        return self.bundle.tasks(self._workspace)

    @cached_property
    def open_tasks(self) -> list[Node]:
        """With those that the change itself closes, since a passing gate precedes the commit."""
        return [task for task in self.tasks if task.is_open or self._closes(task)]

    def _closes(self, task: Node) -> bool:
        if task.path not in self._files or not task.closing_gate:
            return False
        before = self._before(task.path)
        return not before or before.is_open or len(before.stamps) <= task.closing_gate.position

    def owners(self, path: str, tasks: list[Node]) -> list[Node]:
        return [task for task in tasks if in_scope(path, scope_of(self.bundle, task))]

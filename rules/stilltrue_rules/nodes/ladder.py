"""How much process a change needs: the floor first, then its size."""

import posixpath
from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from stilltrue import Workspace, is_document, plural
from stilltrue_rules.nodes.bundle import bundles
from stilltrue_rules.nodes.change import Change, changed_files
from stilltrue_rules.nodes.floor import FLOORS
from stilltrue_rules.nodes.node import Node
from stilltrue_rules.testfiles import is_test

MAX_DIRECT_FILES = 3


class Rung(Struct, frozen=True):
    name: str
    owes: str
    persists: str


DIRECT = Rung(
    "direct", "a failing test first, invariants held, self-review", "the commit and one lesson"
)
TASK = Rung("task", "a frozen contract, approval, a receipt", "the node, its contract, the receipt")
EXPLORE = Rung("explore task", "a budget, cited findings", "the node and its findings")
MILESTONE = Rung("milestone", "a task list, exit criteria", "the milestone and its tasks")


class Route(Struct, frozen=True):
    rung: Rung
    reasons: list[str]
    security: bool = False
    covered_by: list[str] = []
    uncovered: list[str] = []
    """What needs a node and has no open one."""


class _Floor(Struct, frozen=True):
    path: str
    why: str
    security: bool = False


def climb(workspace: Workspace, question: bool) -> Route | None:
    """None if there is neither a change nor a question. Edits to a bundle are not the work."""
    changes = [Change(workspace, bundle) for bundle in bundles(workspace)]
    folders = tuple(change.bundle.folder for change in changes)
    files = [path for path in changed_files(workspace) if not path.startswith(folders)]
    floors = [floor for change in changes for floor in _floors(workspace, change, files)]
    if question and not floors:
        explores = [task.path for c in changes for task in c.open_tasks if task.is_explore]
        uncovered = [] if explores else ["the question"]
        return Route(EXPLORE, ["the work is to answer a question"], False, explores, uncovered)
    if not files:
        return None
    code = [path for path in files if not is_test(path) and not is_document(path)]
    open_owners = {p: {t.path for c in changes for t in c.owners(p, c.open_tasks)} for p in files}
    owners = {p: {t.path for c in changes for t in c.owners(p, c.tasks)} for p in files}
    reasons, too_big = [f"{floor.path} {floor.why}" for floor in floors], _too_big(files, code)
    if spanned := _spanned([open_owners[path] or owners[path] for path in files]):
        rung, too_big = MILESTONE, f"it spans the scopes of {', '.join(spanned)}"
    elif floors or too_big:
        rung = TASK
    else:
        size = plural(len(files), "file", "neighbouring files")
        floor = "off the floor" if changes else "and no .add/index.md sets a floor"
        return Route(DIRECT, [f"{size}, {floor}"])
    needed = {floor.path for floor in floors}.union((code or files) if too_big else ())
    return Route(
        rung,
        [*reasons, too_big] if too_big else reasons,
        any(floor.security for floor in floors),
        sorted({task for path in needed for task in open_owners[path]}),
        sorted(path for path in needed if not open_owners[path]),
    )


def _floors(workspace: Workspace, change: Change, files: list[str]) -> Iterator[_Floor]:
    yield from (_Floor(path, "is a sensitive path", True) for path in change.sensitive)
    consumers = {
        change.bundle.follow(workspace, task.path, "needs", need.partition("#")[0]): task
        for task in change.tasks
        for need in task.front.strings("needs")
    }
    for path in files:
        for task in change.owners(path, change.tasks):
            if why := _binds(task, consumers.get(task.path)):
                security = FLOORS.get(task.front.text("sensitivity"), "human") == "human"
                yield _Floor(path, f"is in the scope of {task.path}, {why}", security)


def _binds(task: Node, consumer: Node | None) -> str | None:
    sensitivity = task.front.text("sensitivity")
    if FLOORS.get(sensitivity) != "process":
        return f"which is marked `{sensitivity}`"
    if task.freeze:
        return "which is frozen"
    if consumer and consumer is not task and task.front.items("gives"):
        return f"whose `gives` {consumer.path} needs"
    return None


def _too_big(files: list[str], code: list[str]) -> str | None:
    """Tests and documents count as files, but belong with the code wherever they are kept."""
    if len(files) > MAX_DIRECT_FILES:
        return (
            f"{len(files)} files have changed, and a direct change has at most {MAX_DIRECT_FILES}"
        )
    for one, other in combinations(code, 2):
        outer, inner = sorted(map(posixpath.dirname, (one, other)), key=len)
        if outer not in (inner, posixpath.dirname(inner)):
            return f"{one} and {other} are not neighbours"
    return None


def _spanned(owners: list[set[str]]) -> list[str]:
    """The tasks that own the files, unless one of them owns all that have an owner."""
    owned = list(filter(None, owners))
    return sorted(set.union(*owned)) if owned and not set.intersection(*owned) else []

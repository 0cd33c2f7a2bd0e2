"""Finding ADD bundles and their nodes."""

import posixpath
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from stilltrue import File, Outcome, UnreadableError, Workspace
from stilltrue_rules.nodes.node import Node, read_node

FOLDER = ".add/"
EXAMPLE_INDEX = {".add/index.md": "---\nname: shop\n---\n"}
"""What switches the node rules on in the examples of their pages."""
_NOT_NODES = ("tooling/", "personas-")


class Bundle(Struct, frozen=True):
    parent: str
    """The folder that holds `.add`, with its slash; empty at the root. Scopes start from here."""

    @property
    def folder(self) -> str:
        return self.parent + FOLDER

    @property
    def index(self) -> str:
        return f"{self.folder}index.md"

    def holds(self, path: str) -> bool:
        """Whether a file is where a node can be."""
        inner = path.removeprefix(self.folder)
        vendored = "/" in inner and inner.startswith(_NOT_NODES)
        return inner != path and path.endswith(".md") and not vendored

    def paths(self, workspace: Workspace) -> list[str]:
        return list(filter(self.holds, workspace.paths()))

    def locate(self, source: str, reference: str) -> str:
        """The repository path of a node id, or of a path relative to the node at `source`."""
        inside = posixpath.dirname(source.removeprefix(self.folder))
        return self.folder + posixpath.normpath(posixpath.join("/", inside, reference)).lstrip("/")

    def follow(self, workspace: Workspace, source: str, key: str, reference: str) -> str | None:
        """The path of the node that an edge names by id, by relative path or by slug."""
        name = reference.removesuffix(".md") + ".md"
        paths = [self.locate(source, name) if reference else source]
        if "/" not in reference:
            folders = ("milestones", "tasks") if key == "milestone" else ("tasks", "milestones")
            usual = [f"{self.folder}{folder}/{name}" for folder in folders]
            paths = [*usual, *paths, *workspace.named(name)] if name != reference else paths
        return next((p for p in paths if self.holds(p) and node_at(workspace, p)), None)

    def tasks(self, workspace: Workspace) -> list[Node]:
        """Every task but those that were dropped."""
        nodes = (node_at(workspace, path) for path in self.paths(workspace) if ".d/" not in path)
        return [node for node in nodes if node and node.type == "Task" and node.status != "dropped"]


def bundle_around(path: str) -> Bundle | None:
    """The bundle that a file would be a node of, provided that its index exists."""
    parent, found, _ = f"/{path}".rpartition(f"/{FOLDER}")
    bundle = Bundle(f"{parent}/".removeprefix("/"))
    return bundle if found and bundle.holds(path) else None


def bundles(workspace: Workspace) -> list[Bundle]:
    """The project's own bundles: not those among fixtures, nor excluded ones.

    The index itself need not be an own file, since ADD marks it as generated.
    """
    indexes = (path for path in workspace.named("index.md") if FOLDER in path)
    return [
        bundle
        for path in indexes
        if (bundle := bundle_around(path)) and bundle.index == path
        if any(own.startswith(bundle.folder) for own in workspace.own_files())
    ]


def node_at(workspace: Workspace, path: str) -> Node | None:
    file = workspace.file(path)
    try:
        return read_node(file) if file else None
    except UnreadableError as error:
        workspace.note_unread(path, str(error))
        return None


def each_file(
    workspace: Workspace, grade: Callable[[Workspace, File, Bundle], Iterable[Outcome]]
) -> Iterator[Outcome]:
    """Grade the wanted files of every bundle."""
    for bundle in bundles(workspace):
        paths = sorted({bundle.index, *filter(bundle.holds, workspace.markdown())})
        yield from workspace.each(grade, paths, bundle)

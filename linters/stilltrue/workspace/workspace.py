"""The one object through which a rule sees the project."""

from __future__ import annotations

import os
import time
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec import Struct

from stilltrue.model.errors import MissingHistoryError, UnreadableError
from stilltrue.workspace import kinds
from stilltrue.workspace.batch import Batch, Progress
from stilltrue.workspace.commits import Commits
from stilltrue.workspace.file import File
from stilltrue.workspace.git import Git
from stilltrue.workspace.held import Trace
from stilltrue.workspace.history import History
from stilltrue.workspace.memo import Memo, fact, following, observed
from stilltrue.workspace.store import digest
from stilltrue.workspace.trees import CommitTree, Tree

P = ParamSpec("P")
T = TypeVar("T")
_OWNERSHIP = ("linguist-vendored", "linguist-generated")


class Scope(Struct, frozen=True):
    """What a run is asked to look at."""

    config: Mapping[str, Any] = {}
    """Validated configuration: only the top-level keys that the user set."""
    paths: tuple[str, ...] = ()
    """The files and folders whose claims are wanted; empty for the whole repository."""
    since: str | None = None
    """The merge base under `--since`."""


class Workspace:
    """The project's files at one moment, with their history.

    Paths are relative to the root and use "/". Only listed files can be read, so nothing that git
    ignores, and nothing outside the root, ever affects a verdict.
    """

    def __init__(
        self, tree: Tree, git: Git | None, memo: Memo, scope: Scope, commit: str | None = None
    ) -> None:
        self.memo = memo
        self.scope = scope
        self.commit = commit
        """The commit that this workspace shows; None for the working tree."""
        self.jobs = 1
        self.progress: Progress = lambda items, total: items
        self._tree = tree
        self._git = git
        self._files: dict[str, File | None] = {}
        self._dated: dict[str, bool] = {}
        self._snapshots: dict[str, Workspace] = {}
        self._name = f"Workspace({commit}, {digest(repr(scope.config))})"
        memo.attach(self)
        self.history = History(self, git)
        self.commits = Commits(self, git)

    def __repr__(self) -> str:
        return self._name

    def at(self, commit: str) -> Workspace:
        """The project as a commit had it. Get the id from `history`."""
        if not self._git:
            raise MissingHistoryError(self.history.missing().message)
        if commit not in self._snapshots:
            tree, memo = CommitTree(self._git, commit), Memo(self.memo.store, self.memo)
            scope = Scope(self.scope.config)
            self._snapshots[commit] = Workspace(tree, self._git, memo, scope, commit)
        return self._snapshots[commit]

    def remember(self) -> None:
        """Save what makes the next run's checks of the cache quicker."""
        for workspace in (self, *self._snapshots.values()):
            workspace.memo.remember()

    # Configuration

    def setting(self, key: str, default: Any = None) -> Any:
        """A top-level key of the configuration, as plain validated data."""
        return self.scope.config.get(key, default)

    def option(self, rule: str, key: str, default: Any = None) -> Any:
        """A key under `[rules.ID]`."""
        return self.scope.config.get("rules", {}).get(rule, {}).get(key, default)

    @observed
    def since(self) -> str | None:
        """The merge base under `--since`."""
        return self.scope.since

    @observed
    def today(self) -> str:
        """The UTC date, as YYYY-MM-DD."""
        return time.strftime("%Y-%m-%d", time.gmtime())

    # Files

    @observed
    def paths(self) -> tuple[str, ...]:
        """Every file, sorted, whether or not it makes claims."""
        return tuple(sorted(self._tree.listing.files))

    @observed
    def submodules(self) -> tuple[str, ...]:
        """Folders that hold another repository, whose files cannot be seen."""
        return tuple(sorted(self._tree.listing.submodules))

    @observed
    def _layout(self) -> str:
        listing = self._tree.listing
        return "\0".join((*listing.files, "", *listing.submodules))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in self._tree.listing.files:
            index.setdefault(_composed(path.rpartition("/")[2]), []).append(path)
        return index

    @cached_property
    def _folders(self) -> set[str]:
        folders = {""}
        for path in (*self._tree.listing.files, *(f"{s}/" for s in self._tree.listing.submodules)):
            while (path := _composed(path.rpartition("/")[0])) not in folders:
                folders.add(path)
        return folders

    @following(_layout)
    def named(self, name: str) -> tuple[str, ...]:
        """The files with this base name."""
        return tuple(sorted(self._by_name.get(_composed(name), ())))

    @following(_layout)
    def is_folder(self, path: str) -> bool:
        return _composed(path) in self._folders

    @following(_layout)
    def exists(self, path: str) -> bool:
        """Whether it is a file. Unlike `file`, this does not depend on the content."""
        return self._listed(path) is not None

    def glob(self, patterns: Iterable[str]) -> list[str]:
        patterns = tuple(patterns)
        return [path for path in self.paths() if kinds.matches(path, patterns)]

    def file(self, path: str) -> File | None:
        """The file, or None. A symlink gives the file that it leads to."""
        return self._open(path) if self._content(path) else None

    @observed
    def _content(self, path: str) -> str:
        file = self._open(path)
        return "" if not file else file.digest if file.path == path else repr(file)

    def opened(self, path: str) -> File | None:
        """The file if it is already open. That is not an observation, so it suits only caching."""
        return self._files.get(path)

    def forget(self, path: str) -> None:
        """Read a file again, under each of its names: an editor has changed its text."""
        for name, file in list(self._files.items()):
            if file and file.path == path:
                file.release()
                del self._files[name]
                self.memo.forget(Workspace._content, name)

    def _listed(self, path: str) -> str | None:
        """The listed spelling of a path, whose accents may be composed differently."""
        if path in self._tree.listing.files:
            return path
        if path.isascii():
            return None
        twins = self._by_name.get(_composed(path.rpartition("/")[2]), ())
        return next((twin for twin in twins if _composed(twin) == _composed(path)), None)

    def _open(self, path: str) -> File | None:
        if path not in self._files:
            self._files[path] = ((listed := self._listed(path)) and self._load(listed)) or None
        return self._files[path]

    def _load(self, path: str) -> File:
        tree = self._tree
        if path in tree.listing.links:
            target = tree.follow(path)
            if target in tree.listing.links or target not in tree.listing.files:
                return File(path, "unreadable: link", lambda: _refuse_link(path), self.memo)
            path = target
        return File(path, tree.digest(path), lambda: self._read(path), self.memo)

    def _read(self, path: str) -> bytes:
        try:
            return self._tree.read(path)
        except MissingHistoryError:
            self.memo.spoil()
            raise

    # Who makes claims

    @observed
    def selection(self) -> tuple[str, ...]:
        """The paths named on the command line."""
        return self.scope.paths

    @cached_property
    def _ownership(self) -> Ownership:
        return _ownership(self)

    @observed
    def own_files(self) -> tuple[str, ...]:
        """The files that are not excluded, vendored, generated, fixtures or second names."""
        return self._ownership.own

    @observed
    def passed_over(self) -> tuple[str, ...]:
        """The vendored, generated and fixture files."""
        return self._ownership.passed_over

    @observed
    def claimants(self) -> tuple[str, ...]:
        """The own files whose claims this run wants."""
        wanted = self.scope.paths
        if not wanted:
            return self.own_files()
        named = {file.path for path in wanted if (file := self._open(path))}
        folders = [path for path in wanted if not self._open(path)]
        return tuple(p for p in self.own_files() if p in named or kinds.is_under(p, folders))

    @observed
    def documents(self) -> tuple[str, ...]:
        """The claimants that are prose: Markdown, reStructuredText and their kin."""
        return tuple(filter(kinds.is_document, self.claimants()))

    @observed
    def markdown(self) -> tuple[str, ...]:
        """The claimants that are Markdown."""
        return tuple(filter(kinds.is_markdown, self.documents()))

    def may_rewrite(self, path: str) -> bool:
        """Whether a fix may edit the file: it is our own, and it is on disk."""
        return path in self.own_files() and not self._tree.is_sparse(path)

    def is_dated(self, path: str) -> bool:
        """Whether the file is a record of its day, which is never rewritten."""
        if path not in self._dated:
            globs = self.setting("dated")
            self._dated[path] = (
                kinds.looks_dated(path) if globs is None else kinds.matches(path, globs)
            )
        return self._dated[path]

    @observed
    def _second_names(self) -> tuple[str, ...]:
        """Symlinks to a listed file or a folder, whose claims are made by their target."""
        tree = self._tree
        targets = {link: tree.follow(link) for link in sorted(tree.listing.links)}
        return tuple(
            link
            for link, target in targets.items()
            if target in tree.listing.files
            or target in self._folders
            or not kinds.is_document(link)
        )

    @observed
    def _attributes(self) -> tuple[tuple[str, bool], ...]:
        """The files that git attributes mark as someone else's (True) or as ours (False)."""
        files = (self._open(path) for path in self.named(".gitattributes"))
        readable = [file for file in files if file and not file.digest.startswith("unreadable")]
        if not self._git or not any(b"linguist-" in file.data for file in readable):
            return ()
        not_the_users = ("-c", f"core.attributesFile={os.devnull}")
        query = (*not_the_users, "check-attr", "-z", "--stdin", *_OWNERSHIP)
        fields = self._git.run(*query, stdin="".join(f"{p}\0" for p in self.paths())).split("\0")
        values = zip(fields[::3], fields[2::3], strict=False)
        return tuple(sorted((p, v in ("set", "true")) for p, v in values if v != "unspecified"))

    # Running over files

    def each(
        self,
        function: Callable[Concatenate[Workspace, File, P], Iterable[T]],
        paths: Sequence[str],
        /,
        *arguments: P.args,
        **_: P.kwargs,
    ) -> list[T]:
        """All that `function(workspace, file, *arguments)` yields, for each path in order.

        Each file's answer is cached like a `fact`, so annotate the function as returning
        `Iterator[X]` or `list[X]`. A file that raises `UnreadableError` is reported by the engine.
        """
        return Batch(self, function, arguments).run(paths)

    @observed
    def note_unread(self, path: str, message: str) -> None:
        """Being an observation, the note is cached and replayed with the facts around it."""

    @staticmethod
    def unread_in(trace: Trace) -> dict[str, str]:
        notes = (key.split("\0") for key in trace if key.startswith("Workspace.note_unread\0"))
        return {path: message for _, path, message in notes}


class Ownership(Struct, frozen=True):
    own: tuple[str, ...]
    passed_over: tuple[str, ...]


@fact
def _ownership(workspace: Workspace) -> Ownership:
    excluded = tuple(workspace.setting("exclude", ()))
    links, attributes = set(workspace._second_names()), dict(workspace._attributes())
    paths = [p for p in workspace.paths() if p not in links and not kinds.matches(p, excluded)]
    theirs = {p for p in paths if (attributes[p] if p in attributes else kinds.looks_vendored(p))}
    return Ownership(tuple(p for p in paths if p not in theirs), tuple(sorted(theirs)))


def _composed(path: str) -> str:
    return path if path.isascii() else unicodedata.normalize("NFC", path)


def _refuse_link(path: str) -> bytes:
    raise UnreadableError(path, "is a symlink that does not lead to a file of this repository")

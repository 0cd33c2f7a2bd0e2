"""What git remembers about the files of a workspace."""

from __future__ import annotations

import posixpath
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.model.claim import Blocker
from stilltrue.model.errors import MissingHistoryError
from stilltrue.workspace.file import File
from stilltrue.workspace.git import PARTIAL_CLONE, Git, GitError
from stilltrue.workspace.log import Change, Log, read_log
from stilltrue.workspace.memo import fact, following, observed

if TYPE_CHECKING:
    from stilltrue.workspace.origins import Origin
    from stilltrue.workspace.versions import Mark
    from stilltrue.workspace.workspace import Workspace

NO_GIT = "there is no git history here; run in a git clone"
SHALLOW = (
    "this clone is shallow; run `git fetch --unshallow`, or set `fetch-depth: 0` on"
    " actions/checkout, or `GIT_DEPTH: 0` in GitLab CI"
)
RENAME_SIMILARITY = 0.5  # Git's own threshold.


class Kindred(NamedTuple):
    """The files with one suffix that a commit changed."""

    paths: list[str]
    any_deleted: bool


class History:
    """Outside git, and before the first commit, every query has its empty answer.

    Reading an old file in a partial clone raises `MissingHistoryError`.
    """

    def __init__(self, workspace: Workspace, git: Git | None) -> None:
        self.memo = workspace.memo
        self._workspace = workspace
        self._git = git
        self._old_files: dict[tuple[str, str], File] = {}
        self._last_found = ("", b"")
        self._kindred: dict[tuple[str, str], Kindred] = {}
        self._blobs: dict[str, str | None] = {}
        self._changes: dict[str, list[Change]] = {"": []}
        self.memo.attach(self)

    def __repr__(self) -> str:
        return "History"

    @observed
    def state(self) -> str:
        """ "full", "shallow" or "none"."""
        return "none" if not self._git else "shallow" if self._git.boundary else "full"

    @observed
    def boundary(self) -> tuple[str, ...]:
        """The commits at which a shallow clone is cut off."""
        return tuple(sorted(self._git.boundary)) if self._git else ()

    def missing(self) -> Blocker:
        """The one blocker for claims that need history which is not here."""
        message = {"none": NO_GIT, "shallow": SHALLOW, "full": PARTIAL_CLONE}[self.state()]
        return Blocker("missing-history", message)

    @observed
    def head(self) -> str | None:
        return self._workspace.commit or self.resolve("HEAD")

    @observed
    def resolve(self, revision: str) -> str | None:
        """The full id of a commit, or None if this clone has no such commit."""
        return self._git.resolve(revision) if self._git else None

    @observed
    def merge_base(self, revision: str) -> str | None:
        head, other = self.head(), self.resolve(revision)
        try:
            return (
                self._git.run("merge-base", head, other).strip()
                if self._git and head and other
                else None
            )
        except GitError:
            return None

    @observed
    def changed_since(self, commit: str) -> tuple[str, ...]:
        """The paths that differ between a commit and this workspace, new files included."""
        if not self._git:
            return ()
        own = self._workspace.commit
        flags = ("--name-only", "-z", "--no-renames", "--no-ext-diff", "--no-relative")
        listed = self._git.run("diff", *flags, commit, *([own] if own else []), "--")
        if not own:
            listed += self._git.run("ls-files", "-z", "--others", "--exclude-standard")
        return tuple(sorted(set(listed.split("\0")[:-1])))

    @observed
    def remotes(self) -> tuple[str, ...]:
        """Each remote as `host/owner/name` in lower case, without any credentials."""
        listed = self._git.run("remote", "-v").splitlines() if self._git else []
        urls = (line.split()[1] for line in listed if len(line.split()) > 1)
        places = (url.rpartition("://")[2].rpartition("@")[2].replace(":", "/") for url in urls)
        return tuple(sorted({place.lower().rstrip("/").removesuffix(".git") for place in places}))

    @cached_property
    def _tips(self) -> tuple[str, ...]:
        head = self.head()
        if not self._git or not head:
            return ()
        at_work = not self._workspace.commit
        return head, *(self._git.state(self._git.git_dir, "MERGE_HEAD") if at_work else ())

    @observed
    def _reach(self) -> str:
        return " ".join((*self._tips, "-", *self.boundary()))

    @cached_property
    def _log(self) -> Log:
        if not self._git or not self._tips:
            return Log((), [], {}, {}, [])
        slot = "log of a commit" if self._workspace.commit else "log"
        return read_log(self._git, self._tips, self.memo, slot)

    @following(_reach)
    def _entries(self, path: str) -> str:
        return self._log.files.get(path, "")

    def changes(self, path: str) -> list[Change]:
        """Every commit that added, changed or deleted the path, newest first."""
        entries = self._entries(path)
        if entries not in self._changes:
            self._changes[entries] = self._log.changes(entries)
        return self._changes[entries]

    def in_order(self) -> list[str]:
        """The commits that changed any file, each after its ancestors."""
        self._reach()
        listed = self._log.commits.items()
        order = sorted((generation, time, c) for c, (generation, time, paths) in listed if paths)
        return [commit for _, _, commit in order]

    def changed_by(self, commit: str) -> list[str]:
        """The paths that a commit changed. For a merge, those that differ from every parent."""
        paths = self._log.commits[commit][2]
        return paths.split("\0") if paths else []

    def kindred(self, commit: str, suffix: str) -> Kindred:
        """Worked out once, since each file of a large commit asks about the others."""
        if (commit, suffix) not in self._kindred:
            paths = [path for path in self.changed_by(commit) if path.endswith(suffix)]
            entries = (self._log.changes(self._log.files[path]) for path in paths)
            deletes = any(c.commit == commit and not c.blob for each in entries for c in each)
            self._kindred[commit, suffix] = Kindred(paths, deletes)
        return self._kindred[commit, suffix]

    @following(_reach)
    def committed(self, path: str) -> tuple[str, ...]:
        """The path's blob at HEAD, and during a merge on the other side too."""
        return tuple(tree[path] for tree in self._log.trees if path in tree)

    @cached_property
    def _ever(self) -> list[str]:
        return sorted(self._log.files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in self._ever:
            index.setdefault(path.rpartition("/")[2], []).append(path)
        return index

    @following(_reach)
    def ever_named(self, name: str) -> tuple[str, ...]:
        """Every path with this base name that any commit had."""
        return tuple(self._by_name.get(name, ()))

    @following(_reach)
    def ever_under(self, folder: str) -> tuple[str, ...]:
        """Every path in this folder that any commit had. The root is ""."""
        paths = self._ever
        # "0" follows "/", so the folder's paths lie between the two.
        start, stop = (bisect_left(paths, folder + mark) for mark in "/0")
        return tuple(paths[start:stop] if folder else paths)

    @observed
    def vanished(self) -> tuple[str, ...]:
        """The committed paths that the working tree no longer has."""
        committed = {path for tree in self._log.trees for path in tree}
        return tuple(sorted(committed.difference(self._workspace.paths())))

    @observed
    def appeared(self) -> tuple[str, ...]:
        """The paths in the working tree that are not committed."""
        return tuple(sorted(set(self._workspace.paths()).difference(*self._log.trees)))

    def file(self, commit: str, path: str) -> File | None:
        """A file as a commit had it. Cheaper than `workspace.at(commit)` for a few files."""
        if not self._git:
            return None
        name = f"{commit}:{path}"
        if name not in self._blobs:
            try:
                found = self._git.lookup(name)
            except MissingHistoryError:
                self.memo.spoil()
                raise
            self._blobs[name] = found and found[0]
            self._last_found = found or self._last_found
        blob = self._blobs[name]
        return self.version(path, blob) if blob else None

    def version(self, path: str, blob: str) -> File:
        """A file by its blob, as `changes` and `committed` give it."""
        if (path, blob) not in self._old_files:
            self._old_files[path, blob] = File(
                path, blob, lambda: self._read(path, blob), self.memo
            )
        return self._old_files[path, blob]

    def _read(self, path: str, blob: str) -> bytes:
        assert self._git
        if blob == self._last_found[0]:
            return self._last_found[1]
        if (twin := self._workspace.opened(path)) and twin.digest == blob:
            return twin.data
        try:
            return self._git.blob(blob)
        except MissingHistoryError:
            self.memo.spoil()  # The blob may be fetched without any commit changing.
            raise

    def origins(self, file: File, marks: Sequence[Mark]) -> list[Origin]:
        """For each mark, the commit that first wrote it, through rewording, moves and renames."""
        from stilltrue.workspace.origins import find_origins

        return find_origins(self, file, marks)

    def renamed(self, path: str) -> str | None:
        """Today's path of a file that was moved, or None if it was deleted or never existed."""
        seen = set()
        current: str | None = path
        while current and current not in seen and not self._workspace.exists(current):
            seen.add(current)
            if blobs := self.committed(current):
                return self._moved_in_working_tree(self.version(current, blobs[0]))
            deletion = next((change for change in self.changes(current) if not change.blob), None)
            current = self.renames(deletion.commit).get(current) if deletion else None
        return current if current not in seen else None

    @fact
    def renames(self, commit: str) -> dict[str, str]:
        """The files that a commit renamed, from old path to new."""
        assert self._git
        flags = ("-r", "-z", "-M", "-l0", "--no-commit-id", "--name-status", "--diff-filter=R")
        try:
            fields = self._git.run("diff-tree", *flags, commit).split("\0")
        except GitError as error:
            self.memo.spoil()
            raise MissingHistoryError(PARTIAL_CLONE) from error
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def is_rename_unique(self, path: str) -> bool:
        """False if a step of `renamed(path)` chose among copies, as git does without saying so."""
        today, seen = self.renamed(path), set()
        while today and path != today and path not in seen:
            seen.add(path)
            if blobs := self.committed(path):
                added = filter(None, map(self._workspace.file, self.appeared()))
                return _stands_out(self.version(path, blobs[0]), today, list(added))
            deletion = next(change for change in self.changes(path) if not change.blob)
            if not self._was_unique(deletion.commit, path, deletion.before[0]):
                return False
            path = self.renames(deletion.commit)[path]
        return True

    @fact
    def _was_unique(self, commit: str, path: str, blob: str) -> bool:
        added = [self.version(*pair) for pair in self._added(commit).items()]
        return _stands_out(self.version(path, blob), self.renames(commit)[path], added)

    @fact
    def _added(self, commit: str) -> dict[str, str]:
        log = self._log
        changes = ((p, c) for p in self.changed_by(commit) for c in log.changes(log.files[p]))
        return {path: c.blob for path, c in changes if c.commit == commit and not c.before}

    def _moved_in_working_tree(self, old: File) -> str | None:
        suffix = posixpath.splitext(old.path)[1]
        candidates = (self._workspace.file(p) for p in self.appeared() if p.endswith(suffix))
        scores = [(_likeness(old, new), new.path) for new in candidates if new]
        score, path = max(scores, default=(0, ""))
        return path if score >= RENAME_SIMILARITY else None


def _likeness(old: File, new: File) -> float:
    from rapidfuzz.distance import Indel

    if new.digest.startswith("unreadable"):
        return 0
    return Indel.normalized_similarity(old.data.splitlines(), new.data.splitlines())


def _stands_out(old: File, chosen: str, added: list[File]) -> bool:
    """Whether each twin or namesake of the chosen file differs over twice as much from the old."""
    new = next((file for file in added if file.path == chosen), old)
    name = f"/{posixpath.basename(chosen)}"
    alike = [f for f in added if f.digest == new.digest or f"/{f.path}".endswith(name)]
    return all(
        _likeness(old, rival) < max(2 * _likeness(old, new) - 1, RENAME_SIMILARITY)
        for rival in alike
        if rival.path != chosen
    )

"""Where files come from: the working tree with its editor buffers, or a commit."""

import os
import posixpath
import time
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from hashlib import sha1
from typing import Protocol

from stilltrue.model.errors import MissingHistoryError, UnreadableError
from stilltrue.workspace.disk import Signature, is_settled, read_regular_file, signature
from stilltrue.workspace.git import Git
from stilltrue.workspace.glance import Glance
from stilltrue.workspace.listing import Listing, list_checkout, list_commit, list_folder
from stilltrue.workspace.memo import Memo

_NOWHERE = ".."
_NOT_FETCHED = (
    "is outside the sparse checkout, and this clone has not fetched it; add its folder with"
    " `git sparse-checkout add`, or name the paths to check"
)


class Tree(Protocol):
    @property
    def listing(self) -> Listing: ...
    def digest(self, path: str) -> str: ...
    def read(self, path: str) -> bytes: ...
    def is_sparse(self, path: str) -> bool:
        """Whether the file is kept only in git, as a sparse checkout does."""

    def follow(self, link: str) -> str:
        """The path that a symlink leads to, which starts with ".." if it leads out or nowhere."""


def blob_id(data: bytes) -> str:
    """Git's own digest, so that a file and its committed twin share their cached facts."""
    return sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


class CommitTree:
    def __init__(self, git: Git, commit: str) -> None:
        self._git = git
        self._commit = commit

    @cached_property
    def listing(self) -> Listing:
        return list_commit(self._git, self._commit)

    def digest(self, path: str) -> str:
        return self.listing.files[path]

    def read(self, path: str) -> bytes:
        return self._git.blob(self.digest(path))

    def is_sparse(self, path: str) -> bool:
        return True

    def follow(self, link: str) -> str:
        return _follow_blobs(self._git, self.listing, link)


class WorkingTree:
    """What git tracks or would add, as it is on disk or in an editor's buffer."""

    def __init__(self, root: str, git: Git | None, buffers: Mapping[str, str], memo: Memo) -> None:
        self.root = root
        self._git = git
        self._buffers = dict(buffers)
        self._memo = memo
        self._opened_at = time.time_ns()
        self._glanced: dict[str, Signature] = {}
        self._learned = False
        self._promised: dict[str, str] = {}
        self._not_fetched: set[str] = set()
        self._just_hashed = ("", "", b"")
        """The path, digest and content of the last file hashed, which is often read next."""
        self._real_folder = cache(os.path.realpath)
        self.outdated = False
        """Whether a file was seen to change on disk after its digest had been given out."""

    def start_from(self, glance: Glance) -> None:
        """Take over what has just been seen of the disk."""
        self.listing = glance.listing
        self._glanced = glance.signatures
        self._opened_at = glance.time

    def retype(self, buffers: Mapping[str, str]) -> list[str] | None:
        """Take the buffers' new text and say which changed; None if that needs a new tree."""
        changed = [path for path, text in buffers.items() if text != self._buffers.get(path)]
        if self.outdated or buffers.keys() != self._buffers.keys():
            return None
        self._buffers = dict(buffers)
        self._real_folder.cache_clear()
        return changed

    def has_changed(self, paths: Iterable[str] | None = None) -> bool:
        """Whether the disk differs from what has been seen of it, in these files or anywhere."""
        if paths is None and self._list() != self.listing:
            return True
        seen = self._promised if paths is None else filter(self._promised.__contains__, paths)
        return any(self._promised[path] != self._digest_on_disk(path) for path in seen)

    @cached_property
    def listing(self) -> Listing:
        return self._list()

    def _list(self) -> Listing:
        listing = list_checkout(self._git) if self._git else list_folder(self.root)
        for path in self._buffers:
            # A buffer that is on disk and not listed is ignored by git.
            if not os.path.lexists(os.path.join(self.root, path)):
                listing.files[path] = ""
        return listing

    @cached_property
    def _known(self) -> dict[str, tuple[Signature, str]]:
        return self._memo.load("digests", dict[str, tuple[Signature, str]]) or {}

    def digest(self, path: str) -> str:
        if path in self._buffers:
            return blob_id(self.read(path))
        digest = self._promised[path] = self._digest_on_disk(path)
        return digest

    def _digest_on_disk(self, path: str) -> str:
        try:
            location = f"{self.root}/{path}"
            now = self._glanced.pop(location, None) or signature(location)
            known = self._known.get(path)
            if known and known[0] == now:
                return known[1]
            data = self._read_disk(path)
        except OSError as error:
            return self.listing.files.get(path) or f"unreadable: {error.errno}"
        except UnreadableError as error:
            return f"unreadable: {error.reason}"
        digest = blob_id(data)
        self._just_hashed = (path, digest, data)
        if is_settled(now, self._opened_at):
            self._known[path] = (now, digest)
            self._learned = True
        return digest

    def remember(self) -> None:
        if self._learned:
            self._memo.save("digests", self._known)
            self._learned = False

    def read(self, path: str) -> bytes:
        if path in self._buffers:
            return self._buffers[path].encode("utf-8", "replace")
        if self._just_hashed[:2] == (path, self._promised.get(path)):
            return self._just_hashed[2]
        try:
            return self._read_disk(path)
        finally:
            # Whatever came of the read would be cached under the digest, so they must agree.
            if self.has_changed([path]):
                self.outdated = True
                self._memo.spoil()
                raise UnreadableError(path, "changed while it was being checked; run again")

    def _read_disk(self, path: str) -> bytes:
        folder, name = os.path.split(os.path.join(self.root, path))
        location = os.path.join(self._real_folder(folder), name)
        if os.path.islink(location):
            location = os.path.realpath(location)
        if not location.startswith(os.path.join(self.root, "")):
            raise UnreadableError(path, "leads outside the repository")
        if self._git and self.is_sparse(path):
            return self._read_from_git(self._git, path)
        return read_regular_file(location, path)

    def is_sparse(self, path: str) -> bool:
        in_git = self._git and self.listing.files.get(path)
        return bool(in_git) and not os.path.lexists(os.path.join(self.root, path))

    def _read_from_git(self, git: Git, path: str) -> bytes:
        blob = self.listing.files[path]
        if blob not in self._not_fetched:
            try:
                return git.blob(blob)
            except MissingHistoryError:
                # Each such answer costs a process, so learn all of them at once.
                self._not_fetched |= git.not_fetched() | {blob}
        self._memo.spoil()
        raise UnreadableError(path, _NOT_FETCHED)

    def follow(self, link: str) -> str:
        if self._git and self.listing.files.get(link):
            return _follow_blobs(self._git, self.listing, link)
        target = os.path.realpath(os.path.join(self.root, link))
        if os.path.islink(target):  # The links form a loop.
            return _NOWHERE
        return os.path.relpath(target, self.root).replace(os.sep, "/")


def _follow_blobs(git: Git, listing: Listing, link: str) -> str:
    """Follow symlinks that are not on disk, by the targets that git holds."""
    seen = set()
    while link in listing.links and (blob := listing.files.get(link)):
        if link in seen:
            return _NOWHERE
        seen.add(link)
        try:
            target = os.fsdecode(git.blob(blob))
        except MissingHistoryError:
            return _NOWHERE
        link = posixpath.normpath(posixpath.join(posixpath.dirname(link), target))
    return link

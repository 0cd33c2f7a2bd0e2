"""Where files come from: the working tree with its editor buffers, or a commit."""

import os
import posixpath
import stat
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from hashlib import sha1
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from stilltrue.model.errors import UnreadableError
from stilltrue.workspace.file import MAX_BYTES, TOO_LARGE
from stilltrue.workspace.git import Git
from stilltrue.workspace.memo import Memo

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# A file changed this recently could change again without its timestamps showing it.
SETTLED_NS = 2_000_000_000
_SUBMODULE, _SYMLINK = "160000", "120000"
_Signature = tuple[int, int, int, int]
_NEVER_LISTED = {".git", ".hg", ".svn", ".venv", "__pycache__", "node_modules"}


class Listing(Struct):
    files: dict[str, str]
    """Each path, with the blob that holds it where the disk may not."""
    links: set[str]
    submodules: list[str]


class Tree(Protocol):
    @property
    def listing(self) -> Listing: ...
    def digest(self, path: str) -> str: ...
    def read(self, path: str) -> bytes: ...
    def follow(self, link: str) -> str:
        """The path that a symlink leads to, which starts with ".." if that is outside."""


def blob_id(data: bytes) -> str:
    """Git's own digest, so that a file and its committed twin share their cached facts."""
    return sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


class CommitTree:
    def __init__(self, git: Git, commit: str) -> None:
        self._git = git
        self._commit = commit

    @cached_property
    def listing(self) -> Listing:
        listing = Listing({}, set(), [])
        for entry in self._git.run("ls-tree", "-r", "-z", self._commit).split("\0")[:-1]:
            details, _, path = entry.partition("\t")
            mode, _, blob = details.split()
            _enter(listing, path, mode, blob)
        return listing

    def digest(self, path: str) -> str:
        return self.listing.files[path]

    def read(self, path: str) -> bytes:
        return self._git.blob(self.digest(path))

    def follow(self, link: str) -> str:
        target = os.fsdecode(self.read(link))
        return posixpath.normpath(posixpath.join(posixpath.dirname(link), target))


class WorkingTree:
    """What git tracks or would add, as it is on disk or in an editor's buffer."""

    def __init__(self, root: str, git: Git | None, buffers: Mapping[str, str], memo: Memo) -> None:
        self.root = root
        self._git = git
        self._buffers = dict(buffers)
        self._memo = memo
        self._settled_before = time.time_ns() - SETTLED_NS
        self._learned = False
        self._promised: dict[str, str] = {}
        self.outdated = False
        """Whether a file was seen to change on disk after its digest had been given out."""

    def retype(self, buffers: Mapping[str, str]) -> list[str] | None:
        """Take the buffers' new text and say which changed; None if that needs a new tree."""
        changed = [path for path, text in buffers.items() if text != self._buffers.get(path)]
        if self.outdated or buffers.keys() != self._buffers.keys():
            return None
        self._buffers = dict(buffers)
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
        listing = Listing({}, set(), [])
        if self._git:
            _list_with_git(self._git, listing)
        else:
            for path, is_link in _walk(self.root, "", []):
                _enter(listing, path, _SYMLINK if is_link else "", "")
        for path in self._buffers:
            # A buffer that is on disk and not listed is ignored by git.
            if not os.path.lexists(os.path.join(self.root, path)):
                listing.files[path] = ""
        return listing

    @cached_property
    def _known(self) -> dict[str, tuple[_Signature, str]]:
        return self._memo.load("digests", dict[str, tuple[_Signature, str]]) or {}

    def digest(self, path: str) -> str:
        if path in self._buffers:
            return blob_id(self.read(path))
        digest = self._promised[path] = self._digest_on_disk(path)
        return digest

    def _digest_on_disk(self, path: str) -> str:
        try:
            signature = self._signature(path)
            known = self._known.get(path)
            if known and known[0] == signature:
                return known[1]
            digest = blob_id(self._read_disk(path))
        except OSError as error:
            return self.listing.files.get(path) or f"unreadable: {error.errno}"
        except UnreadableError as error:
            return f"unreadable: {error.reason}"
        if max(signature[:2]) < self._settled_before:
            self._known[path] = (signature, digest)
            self._learned = True
        return digest

    def _signature(self, path: str) -> _Signature:
        status = os.lstat(f"{self.root}/{path}")
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def remember(self) -> None:
        if self._learned:
            self._memo.save("digests", self._known)
            self._learned = False

    def read(self, path: str) -> bytes:
        if path in self._buffers:
            return self._buffers[path].encode("utf-8", "replace")
        try:
            return self._read_disk(path)
        finally:
            # Whatever came of the read would be cached under the digest, so they must agree.
            if self.has_changed([path]):
                self.outdated = True
                self._memo.spoil()
                raise UnreadableError(path, "changed while it was being checked; run again")

    def _read_disk(self, path: str) -> bytes:
        location = os.path.realpath(os.path.join(self.root, path))
        if not location.startswith(os.path.join(self.root, "")):
            raise UnreadableError(path, "leads outside the repository")
        try:
            return read_regular_file(location, path)
        except UnreadableError:
            # A sparse checkout keeps some files only in git.
            if (
                self._git
                and (blob := self.listing.files.get(path))
                and not os.path.exists(location)
            ):
                return self._git.blob(blob)
            raise

    def follow(self, link: str) -> str:
        target = os.path.realpath(os.path.join(self.root, link))
        return os.path.relpath(target, self.root).replace(os.sep, "/")


def read_regular_file(location: str, shown: str) -> bytes:
    try:
        status = os.stat(location)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(shown, "is not a regular file")
        if status.st_size > MAX_BYTES:
            raise UnreadableError(shown, TOO_LARGE)
        with open(location, "rb") as file:
            return file.read()
    except OSError as error:
        raise UnreadableError(shown, f"cannot be read: {error.strerror}") from error


def _enter(listing: Listing, path: str, mode: str, blob: str) -> None:
    if mode == _SUBMODULE:
        listing.submodules.append(path)
        return
    listing.files[path] = blob
    if mode == _SYMLINK:
        listing.links.add(path)


def _list_with_git(git: Git, listing: Listing) -> None:
    flags = ("-z", "-t", "--stage", "--cached", "--others", "--deleted", "--exclude-standard")
    for entry in git.run("ls-files", *flags).split("\0")[:-1]:
        tag = entry[0]
        if tag != "?":
            details, _, path = entry.partition("\t")
            if tag == "R":
                listing.files.pop(path, None)
            else:
                _enter(listing, path, details[2:8], details.split()[2] if tag == "S" else "")
        elif entry.endswith("/"):  # Another repository, nested in this one.
            listing.submodules.append(entry[2:-1])
        else:
            is_link = os.path.islink(os.path.join(git.root, entry[2:]))
            _enter(listing, entry[2:], _SYMLINK if is_link else "", "")


def _walk(
    root: str, folder: str, ignores: "list[tuple[str, GitIgnoreSpec]]"
) -> Iterator[tuple[str, bool]]:
    """The files under a folder that `.gitignore` files leave in, and whether each is a symlink."""
    try:
        entries = {entry.name: entry for entry in os.scandir(os.path.join(root, folder))}
    except OSError as error:
        raise UnreadableError(folder, f"cannot be listed: {error.strerror}") from error
    if (own := entries.get(".gitignore")) and own.is_file(follow_symlinks=False):
        from pathspec import GitIgnoreSpec

        patterns = read_regular_file(own.path, own.name).decode("utf-8-sig", "surrogateescape")
        ignores = [(folder, GitIgnoreSpec.from_lines(patterns.splitlines())), *ignores]
    for name, entry in entries.items():
        path = folder + name + "/" * entry.is_dir(follow_symlinks=False)
        opinions = (spec.check_file(path.removeprefix(base)).include for base, spec in ignores)
        if name in _NEVER_LISTED or next((o for o in opinions if o is not None), False):
            continue
        if path.endswith("/"):
            yield from _walk(root, path, ignores)
        else:
            yield path, entry.is_symlink()

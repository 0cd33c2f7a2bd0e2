"""Which files there are: in a commit, in a checkout, or in a folder without git."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.model.errors import UnreadableError, UsageError
from stilltrue.workspace.disk import read_regular_file
from stilltrue.workspace.git import Git

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SUBMODULE, _SYMLINK = "160000", "120000"
_NEVER_LISTED = {".git", ".hg", ".svn", ".venv", "__pycache__", "node_modules"}


class Listing(NamedTuple):
    files: dict[str, str]
    """Each path, with the blob that holds it where the disk may not."""
    links: set[str]
    submodules: list[str]

    def enter(self, path: str, mode: str = "", blob: str = "") -> None:
        if mode == _SUBMODULE:
            self.submodules.append(path)
            return
        self.files[path] = blob
        if mode == _SYMLINK:
            self.links.add(path)


def list_commit(git: Git, commit: str) -> Listing:
    listing = Listing({}, set(), [])
    for entry in git.run("ls-tree", "-r", "-z", commit).split("\0")[:-1]:
        details, _, path = entry.partition("\t")
        mode, _, blob = details.split()
        listing.enter(path, mode, blob)
    return listing


def list_checkout(git: Git) -> Listing:
    """What git tracks or would add, less what has been deleted."""
    listing = Listing({}, set(), [])
    flags = ("-z", "-t", "--stage", "--cached", "--others", "--deleted", "--exclude-standard")
    for entry in git.run("ls-files", *flags).split("\0")[:-1]:
        tag = entry[0]
        if tag != "?":
            details, _, path = entry.partition("\t")
            if tag == "R":
                listing.files.pop(path, None)
            elif (mode := details[2:8]) == _SYMLINK:
                listing.enter(path, *_tracked_link(git, path, details.split()[2]))
            else:
                listing.enter(path, mode, details.split()[2] if tag == "S" else "")
        elif entry.endswith("/"):  # Another repository, nested in this one.
            listing.enter(entry[2:-1], _SUBMODULE)
        else:
            listing.enter(entry[2:], _SYMLINK * os.path.islink(os.path.join(git.root, entry[2:])))
    return listing


def _tracked_link(git: Git, path: str, blob: str) -> tuple[str, str]:
    """Its mode, and its blob unless it is a symlink on disk too.

    A sparse checkout may leave it out, `core.symlinks=false` writes its target as text, and some
    editors replace it with the edited file.
    """
    location = os.path.join(git.root, path)
    if os.path.islink(location):
        return _SYMLINK, ""
    with suppress(UsageError):
        if os.path.isfile(location) and os.path.getsize(location) != len(git.blob(blob)):
            return "", ""
    return _SYMLINK, blob


def list_folder(root: str) -> Listing:
    listing = Listing({}, set(), [])
    for path, is_link in _walk(root, "", []):
        listing.enter(path, _SYMLINK * is_link)
    return listing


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

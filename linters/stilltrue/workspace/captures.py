"""The state of each capture: one file for each nonce, under the git directory of its worktree."""

import os
import re
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Literal

from msgspec import DecodeError, Struct, json

from stilltrue.model.errors import RefusedError, UsageError
from stilltrue.workspace.checkout import Checkout
from stilltrue.workspace.git import GitError
from stilltrue.workspace.workspace import Scope
from stilltrue.workspace.writing import Rewrite

State = Literal["prepared", "verified", "staged", "applied", "consumed"]
KEPT_SECONDS = 7 * 24 * 60 * 60
_FOLDER = "stilltrue/captures"
_NONCE = "[0-9a-f]{32}"
ANY_WAITING = (
    f"""grep -Eqs '"state":"(staged|applied)"' "$(git rev-parse --git-dir)"/{_FOLDER}/*.json"""
)
"""A shell test for `Captures.waiting`, which spares most commits the start of Python."""


class Binding(Struct, frozen=True):
    """What the next commit would be made of."""

    head: str | None
    tree: str


class Capture(Struct, frozen=True):
    nonce: str
    state: State
    binding: Binding
    transcript_hash: str
    transcript: str = ""
    """Kept only until it is verified."""
    result: str = ""
    record: tuple[tuple[str, str], ...] = ()
    """Its keys and values; empty unless the draft was accepted."""
    commit: str | None = None


class Captures:
    def __init__(self, checkout: Checkout) -> None:
        if not checkout.git:
            raise UsageError("a record is captured for a commit, and this is no git repository")
        self._checkout = checkout
        self._git = checkout.git
        self._folder = Path(checkout.git.git_dir, _FOLDER)

    def locked(self) -> AbstractContextManager[None]:
        return self._checkout.writer.locked(str(self._folder))

    def binding(self) -> Binding:
        head = self._checkout.workspace(Scope()).commits.ref("HEAD")
        try:
            return Binding(head, self._git.run("write-tree").strip())
        except GitError as error:
            raise RefusedError(f"what is staged cannot be committed yet: {error}") from error

    def staged_changes(self, binding: Binding, *form: str) -> str:
        """The output of `git diff-tree` in the given form."""
        base = binding.head or self._git.run("hash-object", "-t", "tree", "--stdin").strip()
        return self._git.run("diff-tree", "-r", "-M", *form, base, binding.tree)

    def get(self, nonce: str) -> Capture:
        if not re.fullmatch(_NONCE, nonce):
            raise RefusedError("that is not a nonce; pass the 32 hex digits that prepare returned")
        try:
            capture = json.decode(self._path(nonce).read_bytes(), type=Capture)
        except FileNotFoundError:
            message = "no capture of this worktree has that nonce; start with prepare"
            raise RefusedError(message) from None
        except (OSError, DecodeError, UnicodeError):
            capture = None
        if not capture or capture.nonce != nonce:
            raise RefusedError("the capture's file is damaged; start again with prepare")
        return capture

    def waiting(self) -> list[Capture]:
        """The captures that are meant for the next commit."""
        found = []
        for path in sorted(self._folder.glob("*.json")):
            with suppress(RefusedError):
                found.append(self.get(path.stem))
        return [capture for capture in found if capture.state in ("staged", "applied")]

    def save(self, capture: Capture) -> None:
        path = self._path(capture.nonce)
        # A transcript is private, whoever else may read the repository.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        before = path.read_bytes() if path.exists() else None
        self._checkout.writer.write([Rewrite(str(path), before, json.encode(capture))])

    def discard(self, capture: Capture) -> None:
        self._path(capture.nonce).unlink(missing_ok=True)

    def forget_old(self) -> None:
        for path in self._folder.glob("*.json"):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()

    def _path(self, nonce: str) -> Path:
        return self._folder / f"{nonce}.json"


def new_nonce() -> str:
    return os.urandom(16).hex()

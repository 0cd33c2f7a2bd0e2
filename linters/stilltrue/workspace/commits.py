"""Commit messages, notes and refs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from stilltrue.model.errors import MissingHistoryError
from stilltrue.workspace.git import PLAIN_LOG, Git, GitError
from stilltrue.workspace.memo import fact, observed

if TYPE_CHECKING:
    from stilltrue.workspace.workspace import Workspace


class Message(Struct, frozen=True, array_like=True):
    commit: str
    time: int
    """When it was committed."""
    parents: tuple[str, ...]
    text: str


class _Search(Struct, array_like=True):
    """The messages that matched, so that the next search reads only newer commits."""

    tip: str
    boundary: tuple[str, ...]
    found: list[Message]


class Commits:
    """The history of the workspace's own commit, or of another `tip` where a method takes one.

    Outside git every query has its empty answer. If git cannot read the history, a query raises
    `MissingHistoryError`.
    """

    def __init__(self, workspace: Workspace, git: Git | None) -> None:
        self.memo = workspace.memo
        self._workspace = workspace
        self._git = git
        self.memo.attach(self)

    def __repr__(self) -> str:
        return "Commits"

    def _run(self, *arguments: str, stdin: str = "") -> str:
        if not self._git:
            return ""
        self._workspace.history.boundary()  # Deepening a clone changes answers and no ref.
        try:
            return self._git.run(*arguments, stdin=stdin)
        except GitError as error:
            self.memo.spoil()
            raise MissingHistoryError(f"the history cannot be read: {error}") from error

    @observed
    def ref(self, name: str) -> str | None:
        """What a ref points at, even if that object is damaged or missing."""
        if not self._git:
            return None
        try:
            return self._git.run("rev-parse", "--verify", "--quiet", name).strip()
        except GitError:
            return None

    def tip(self) -> str | None:
        """None before the first commit."""
        tip = self._workspace.history.head() or self.ref("HEAD")
        if not tip:
            self._run("symbolic-ref", "HEAD")  # It fails on a damaged branch, not on a new one.
        return tip

    @observed
    def next_parents(self) -> tuple[str, ...]:
        """HEAD, and during a merge the commits that are being merged."""
        merging = self._git.state(self._git.git_dir, "MERGE_HEAD") if self._git else []
        return tuple(filter(None, (self.tip(), *merging)))

    def between(self, revisions: str) -> list[str]:
        """The commits of a range such as `A..B`, oldest first."""
        return self._run("rev-list", "--reverse", "--end-of-options", revisions, "--").split()

    def search(self, pattern: str, tip: str) -> list[Message]:
        """The messages with a line that matches a POSIX extended pattern, sorted by commit id."""
        boundary = self._workspace.history.boundary()
        slot = f"messages {tip == self.tip() and not self._workspace.commit} {pattern}"
        saved: _Search | None = self.memo.load(slot, _Search)
        if saved and (saved.boundary != boundary or not self._descends(tip, saved.tip)):
            saved = None
        if saved and saved.tip == tip:
            return saved.found
        known = ("--not", saved.tip) if saved else ()
        found = self._messages("--extended-regexp", f"--grep={pattern}", tip, *known)
        found = sorted(found + (saved.found if saved else []), key=lambda m: m.commit)
        self.memo.save(slot, _Search(tip, boundary, found))
        return found

    def _descends(self, tip: str, older: str) -> bool:
        assert self._git
        try:
            return tip == older or not self._git.run("rev-list", "-1", older, "--not", tip, "--")
        except GitError:  # The older commit has been pruned.
            return False

    def read(self, commits: Sequence[str]) -> list[Message]:
        """The messages of commits given by their full ids."""
        listed = "".join(f"{commit}\n" for commit in commits)
        return self._messages("--no-walk=unsorted", "--stdin", stdin=listed) if commits else []

    def _messages(self, *selection: str, stdin: str = "") -> list[Message]:
        form = ("-z", "--format=%H %ct %P%n%B")
        messages = []
        for entry in self._run(*PLAIN_LOG, *form, *selection, "--", stdin=stdin).split("\0")[:-1]:
            header, _, text = entry.partition("\n")
            commit, time, *parents = header.split()
            messages.append(Message(commit, int(time), tuple(parents), _text(os.fsencode(text))))
        return messages

    @fact
    def parents(self, *revisions: str) -> dict[str, tuple[str, ...]]:
        """The commits that full ids such as `B` and `^A` select, each after its parents."""
        order = ("--parents", "--topo-order", "--reverse", "--stdin")
        wanted = "".join(f"{revision}\n" for revision in revisions)
        listed = self._run("rev-list", *order, stdin=wanted) if wanted else ""
        return {ids[0]: tuple(ids[1:]) for ids in map(str.split, listed.splitlines())}

    def notes(self, ref: str) -> dict[str, str]:
        """The text of each note under a ref, by the commit that it is on."""
        tip = self.ref(ref)
        return self._notes(tip) if tip else {}

    @fact
    def _notes(self, tip: str) -> dict[str, str]:
        entries = (entry.split(None, 3) for entry in self._run("ls-tree", "-r", tip).splitlines())
        version = self._workspace.history.version
        # A note's path is its commit's id, cut into folders once there are many.
        return {p.replace("/", ""): _text(version(p, blob).data) for _, _, blob, p in entries}

    @observed
    def published(self) -> tuple[str, ...]:
        """The tips of the upstream branch and of every remote-tracking branch."""
        tips = {*self._run("rev-parse", "--remotes").split(), self.ref("@{upstream}")}
        return tuple(sorted(filter(None, tips)))

    @fact
    def brought_in(self, merges: tuple[str, ...]) -> dict[str, list[str]]:
        """The paths in which each merge differs from its first parent."""
        flags = ("--raw", "-z", "--no-renames", "--no-relative", "--diff-merges=first-parent")
        form = ("--no-walk", "--stdin", "--format=%x00%x01%H")
        listed = self._run(*PLAIN_LOG, *flags, *form, stdin="\n".join(merges)) if merges else ""
        entries = (entry.split("\0") for entry in listed.split("\0\x01")[1:])
        return {commit: fields[1::2] for commit, *fields in entries}


def _text(data: bytes) -> str:
    return data.decode("utf-8", "replace")

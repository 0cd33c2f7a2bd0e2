"""Printing the last answer again, when the same command is run and nothing has changed."""

import os
from typing import TYPE_CHECKING

from stilltrue.app.defaults import BASELINE_FILE, CONFIG_FILES
from stilltrue.cli.shared import wants_colour
from stilltrue.model.errors import UsageError
from stilltrue.workspace.git import Git
from stilltrue.workspace.glance import Glance
from stilltrue.workspace.store import Store, digest, import_path_stamp

if TYPE_CHECKING:
    from stilltrue.app.project import Project

_COMMANDS = (["check"], ["context"])
# Any other option writes something, or reads what a glance does not see.
_PLAIN_OPTIONS = ("--select", "--ignore", "--format", "--all", "--budget")


class Replay:
    def __init__(self, glance: Glance, argv: list[str]) -> None:
        self.glance = glance
        self._store = Store(glance.git.own_folder)
        self._key = digest(f"report {argv} {os.getcwd()} {os.getuid()} {wants_colour()}")
        self._stamp = digest(f"{glance.stamp} {import_path_stamp()}")

    @classmethod
    def of(cls, argv: list[str]) -> "Replay | None":
        """The arguments are not parsed, since loading the parser takes as long as the answer."""
        folder, words = (argv[1], argv[2:]) if argv[:1] == ["-C"] and argv[1:] else (".", argv)
        options = (word.partition("=")[0] for word in words if word.startswith("-"))
        writes_summary = any(word.endswith("github") for word in words)
        if words[:1] not in _COMMANDS or writes_summary or set(options).difference(_PLAIN_OPTIONS):
            return None
        try:
            git = Git.find(os.path.realpath(folder))
            return cls(Glance(git, (*CONFIG_FILES, BASELINE_FILE)), argv) if git else None
        except (UsageError, OSError):  # The run itself will say what is wrong, if anything is.
            return None

    def recall(self) -> tuple[int, str] | None:
        """The exit code and the report."""
        header, _, report = (self._store.get(self._key) or b"").partition(b"\n")
        self._store.close()
        stamp, _, code = header.decode().partition(" ")
        if stamp != self._stamp:
            return None
        return int(code), report.decode("utf-8", "surrogatepass")

    def keep(self, project: "Project", code: int, report: str) -> None:
        if self.glance.settled and not project.store.spoiled and not project.has_plugins():
            entry = f"{self._stamp} {code}\n{report}"
            project.store.put(self._key, entry.encode("utf-8", "surrogatepass"))

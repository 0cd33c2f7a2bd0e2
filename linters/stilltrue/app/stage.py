"""Where a scene of the demo is played: a throwaway repository and the real command."""

import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from stilltrue.model.errors import UsageError
from stilltrue.reports.colour import painted
from stilltrue.workspace.scratch import Scratch


class Stage:
    def __init__(self, root: Path, write: Callable[[str], object], colour: bool) -> None:
        self.repository = Scratch(root)
        # A scene may install hooks from this process, where the user's own setting would apply.
        self.repository.git("config", "core.hooksPath", ".git/hooks")
        self._write = write
        self._colour = colour

    def say(self, sentence: str) -> None:
        self._write(painted(f"# {sentence}", "35", self._colour) + "\n")

    def show(self, command: str, output: str = "") -> None:
        lines = (painted(f"$ {command}", "1", self._colour), output.rstrip("\n"))
        self._write("\n".join(filter(None, lines)) + "\n\n")

    def run(self, *arguments: str, stdin: str = "", expect: int = 0, show: bool = True) -> str:
        """Run stilltrue. If it does not exit as the scene says, the demo stops and says so."""
        coloured = self._colour and show
        colour = {"FORCE_COLOR": "1", "NO_COLOR": ""} if coloured else {"NO_COLOR": "1"}
        done = subprocess.run(
            (sys.executable, "-m", "stilltrue", *arguments),
            cwd=self.repository.root,
            env=self.repository.environment() | colour,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        command = shlex.join(("stilltrue", *arguments))
        if done.returncode != expect:
            raise UsageError(
                f"`{command}` exited {done.returncode} in the demo, not {expect}:\n{done.stdout}"
            )
        if show:
            self.show(command, done.stdout)
        return done.stdout

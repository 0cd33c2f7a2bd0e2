import json
import subprocess
import sys
from pathlib import Path

import pytest

from stilltrue.testing import Scratch

COMMAND = str(Path(sys.executable).with_name("stilltrue"))


class Repo(Scratch):
    """A scratch repository in which the installed command can be run."""

    def run(self, *arguments, cwd=".", env=None, **options):
        return subprocess.run(
            [COMMAND, *arguments],
            cwd=self.root / cwd,
            env=self.environment() | {"FORCE_COLOR": "", "NO_COLOR": ""} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            **options,
        )

    def report(self, *arguments, **options):
        """The JSON report of `check --all`."""
        done = self.run("check", "--format", "json", "--all", *arguments, **options)
        report = json.loads(done.stdout)
        assert report["exit_code"] == done.returncode
        return report


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def folder(tmp_path):
    """Like `repo`, outside git."""
    return Repo(tmp_path / "folder", git=False)

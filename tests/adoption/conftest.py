import os
import subprocess
import sys
from pathlib import Path

import pytest

from stilltrue.cli.main import run


@pytest.fixture(autouse=True)
def user(monkeypatch, tmp_path):
    """Someone with stilltrue on PATH, no git configuration, and their own hook environments."""
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "NO_COLOR": "1",
        "PRE_COMMIT_HOME": str(tmp_path / "pre-commit"),
        "PREK_HOME": str(tmp_path / "prek"),
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def stilltrue(repo, capsys):
    """Run a command in this process, and give its exit code and all that it printed."""

    def call(*arguments, root=repo.root):
        code = run(["-C", str(root), *arguments])
        return code, "".join(capsys.readouterr())

    return call


@pytest.fixture
def shell(repo):
    """Run a line as a user would type it, and give its exit code and all that it printed."""

    def call(line, **variables):
        done = subprocess.run(
            ("bash", "-e", "-o", "pipefail", "-c", line),
            cwd=repo.root,
            env=repo.environment() | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        return done.returncode, done.stdout

    return call

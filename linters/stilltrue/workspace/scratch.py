"""A throwaway git repository, for tests and the demo."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from stilltrue.workspace.git import plain_environment

Files = Mapping[str, str | bytes | None]
"""Content by path. None deletes the file."""
_FIRST_COMMIT = 1_700_000_000


class Scratch:
    """Commit ids are the same on every machine: no user configuration or clock takes part."""

    def __init__(self, root: Path, git: bool = True) -> None:
        self.root = root
        self._commits = 0
        root.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "--quiet", "--initial-branch=main", "--template=")

    def environment(self) -> dict[str, str]:
        date = f"{_FIRST_COMMIT + 60 * self._commits} +0000"
        person = {"NAME": "Example", "EMAIL": "example@example.invalid", "DATE": date}
        identity = {
            f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in person.items()
        }
        isolation = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}
        return plain_environment() | identity | isolation

    def git(self, *arguments: str) -> str:
        done = subprocess.run(
            ("git", *arguments),
            cwd=self.root,
            env=self.environment(),
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
        if done.returncode:
            raise RuntimeError(f"git {' '.join(arguments)}: {done.stderr}{done.stdout}")
        return done.stdout.strip()

    def write(self, files: Files) -> None:
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode("utf-8", "surrogateescape")

    def commit(self, files: Files, message: str = "Change") -> str:
        """Write the files, commit everything, and return the commit's id."""
        self.write(files)
        self._commits += 1
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

"""The released programs that the benchmarks use, and installing and probing them."""

import json
import os
import shutil
import subprocess
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Program(NamedTuple):
    framework: str
    project: str
    version: str
    script: str
    extras: str = ""
    beside: tuple[str, ...] = ()
    """What it imports without declaring it."""
    target: str = ""
    """Its entry point, where another project installs the script."""


# Both sets were fixed before any of them was read. The rules were tuned on the first.
SETS = {
    "tuned": (
        Program("argparse", "pre-commit", "4.6.2", "pre-commit"),
        Program("argparse", "pipx", "1.16.7", "pipx"),
        Program("argparse", "tmuxp", "1.74.0", "tmuxp"),
        Program("argparse", "auditwheel", "6.8.1", "auditwheel"),
        Program("Click", "mkdocs", "1.6.1", "mkdocs"),
        Program("Click", "hatch", "1.18.0", "hatch"),
        Program("Click", "sqlite-utils", "4.2.1", "sqlite-utils"),
        Program("Click", "bump-my-version", "1.3.0", "bump-my-version"),
        Program("Typer", "cruft", "2.16.0", "cruft"),
        Program("Typer", "weasel", "0.4.3", "weasel", beside=("click",)),
        Program("Typer", "pgqueuer", "1.3.2", "pgq"),
        Program("Typer", "rendercv", "2.8", "rendercv", "[full]"),
    ),
    "second": (
        Program("argparse", "flit", "3.12.0", "flit"),
        Program("argparse", "griffecli", "2.2.0", "griffecli"),
        Program("argparse", "cibuildwheel", "4.2.0", "cibuildwheel"),
        Program("argparse", "nox", "2026.8.17", "nox"),
        Program("Click", "shot-scraper", "1.11", "shot-scraper"),
        Program("Click", "pip-tools", "7.6.1", "pip-compile"),
        Program("Click", "towncrier", "24.8.0", "towncrier"),
        Program("Click", "python-semantic-release", "10.6.1", "semantic-release"),
        Program("Typer", "fastapi-cli", "0.0.32", "fastapi", target="fastapi_cli.cli:main"),
        Program("Typer", "databooks", "1.3.10", "databooks"),
        Program("Typer", "specify-cli", "1.0.1", "specify"),
        Program("Typer", "openapi-python-client", "0.29.0", "openapi-python-client"),
    ),
}


class Installed:
    """A release from the package index, with its dependencies, in a folder of its own."""

    def __init__(self, program, folder, python):
        self.program = program
        self.python = python
        self.site = Path(folder, program.project).resolve()
        if not self.site.exists():
            wanted = f"{program.project}{program.extras}=={program.version}"
            pip = (python, "-m", "pip", "install", "--quiet", "--no-compile")
            subprocess.run((*pip, "--target", self.site, wanted, *program.beside), check=True)
        (self._release,) = distributions(name=program.project, path=[str(self.site)])
        scripts = self._release.entry_points.select(group="console_scripts")
        self.target = program.target or scripts[program.script].value

    def copy_to(self, root):
        """Lay its own files out as a project that declares the script."""
        for file in self._release.files:
            if file.parts[0] != "bin" and ".." not in file.parts and ".dist-info" not in str(file):
                (root / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.site / file, root / file)
        needs = [need for need in self._release.requires or () if need.lower().startswith("click")]
        (root / "pyproject.toml").write_text(
            f"[project]\ndependencies = {json.dumps(needs)}\n"
            f'[project.scripts]\n{self.program.script} = "{self.target}"\n'
        )

    def run_time_tree(self, root):
        """The tree that the code under `root` builds, or None if it does not start."""
        with TemporaryDirectory() as home:
            done = subprocess.run(
                (self.python, "-B", "-P", Path(__file__).with_name("probe.py"), self.target),
                cwd=home,
                env={"HOME": home, "PATH": os.defpath, "PYTHONPATH": f"{root}:{self.site}"},
                capture_output=True,
                text=True,
                timeout=120,
            )
        return None if done.returncode else json.loads(done.stdout.splitlines()[-1])


def add_arguments(parser):
    parser.add_argument("folder", help="where the programs are installed, and kept")
    parser.add_argument("--python", default="python3.12", help="the interpreter that runs them")
    parser.add_argument("--set", choices=SETS, default="tuned")
    parser.add_argument("--only", metavar="PROJECT")


def installed(arguments):
    for program in SETS[arguments.set]:
        if arguments.only in (None, program.project):
            yield Installed(program, arguments.folder, arguments.python)

"""Time stilltrue beside its rivals, each rule through each interface, and at scale.

python -m tests.bench.speed --clones DIR [--rivals BIN] [rivals] [interfaces] [scale]

docs/performance.md describes the method. It prints Markdown tables.
"""

import argparse
import asyncio
import json
import random
import shutil
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from stilltrue.app.catalogue import built_in
from stilltrue.testing import Scratch
from tests.bench import lsp_latency
from tests.bench.citations.score import find_clone
from tests.bench.generated import generate
from tests.bench.timing import compiled, drop_cache, once, timed
from tests.conftest import COMMAND

REPOSITORIES = {
    "bonfire": ("BonfireAI/bonfire", "05acde290711"),
    "rigplane-core": ("rigplane/rigplane-core", "2c97e624ab26"),
}
CHECK = (COMMAND, "check")


class Checkout(Scratch):
    """A fresh clone, in which a different source file is edited before each run."""

    def __init__(self, root, clones, name):
        super().__init__(root, git=False)
        repository, commit = REPOSITORIES[name]
        self.git("clone", "--shared", "--no-checkout", str(find_clone(clones, repository)), ".")
        self.git("checkout", "-B", "bench", commit)
        sources = [path for path in self.ending(".py") if path.startswith("src/")]
        self._sources = cycle(random.Random(0).sample(sources, len(sources)))

    def ending(self, suffix):
        return [path for path in self.git("ls-files").split("\n") if path.endswith(suffix)]

    def edit(self):
        path = next(self._sources)
        self.write({path: f"# {time.time_ns()}\n{self.read(path)}"})

    def edit_and_commit(self):
        self.edit()
        self.git("commit", "--all", "--no-verify", "--message", "Edit")

    def cold(self, *arguments, runs=5):
        return timed(self.root, (*CHECK, *arguments), lambda: drop_cache(self.root), runs).wall

    def warm(self, before=lambda: None, runs=21):
        return timed(self.root, CHECK, before, runs).wall


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def linecite(rivals, repo):
    config = repo.root.parent / "linecite.toml"
    config.write_text(f'code_root = {json.dumps(str(repo.root))}\ndocs = ["*.md"]\n')
    documents = [repo.root / path for path in repo.ending(".md")]
    return timed(repo.root, (rivals / "linecite", "audit", "--config", config, *documents), runs=5)


def beside_rivals(folder, arguments):
    small, large = (Checkout(folder / name, arguments.clones, name) for name in REPOSITORIES)
    line = "linecite", linecite(arguments.rivals, large).wall
    docrot = "docrot", timed(large.root, (arguments.rivals / "docrot", "check"), runs=1).wall
    line_small = "linecite", linecite(arguments.rivals, small).wall
    python = "bare Python", timed(folder, (sys.executable, "-c", "pass"), runs=41).wall
    runs = [
        ("rigplane-core, line-citation, cold", large.cold("--select", "line-citation"), line),
        ("rigplane-core, cold", large.cold(), docrot),
        ("rigplane-core, nothing changed", large.warm(), line),
        ("rigplane-core, after one edit", large.warm(large.edit), line),
        ("rigplane-core, after one commit", large.warm(large.edit_and_commit), line),
        ("bonfire, nothing changed", small.warm(), line_small),
        ("`--version`", timed(folder, (COMMAND, "--version"), runs=41).wall, python),
    ]
    header("Run", "Seconds", "Beside", "Its seconds", "Times as fast")
    for name, ours, (rival, theirs) in runs:
        row(name, f"{ours:.3f}", rival, f"{theirs:.3f}", f"{theirs / ours:.1f}")


async def through_mcp(repo, runs):
    from mcp import Client, StdioServerParameters

    launch = StdioServerParameters(
        command=COMMAND, args=["mcp"], env=repo.environment(), cwd=repo.root
    )
    samples = []
    async with Client(launch) as client:
        for _ in range(runs + 1):
            repo.edit()
            started = time.perf_counter()
            assert not (await client.call_tool("check", {})).is_error
            samples.append(time.perf_counter() - started)
    return median(samples[1:])


def through_hook(repo, runs):
    """A whole `git commit`. The hook lets findings through, so that every commit is made."""
    hook = repo.root / ".git/hooks/pre-commit"
    repo.write({".git/hooks/pre-commit": f'#!/bin/sh\n"{COMMAND}" check\nexit 0\n'})
    hook.chmod(0o755)
    identity = ("-c", "user.name=Example", "-c", "user.email=example@example.invalid")
    return timed(repo.root, ("git", *identity, "commit", "-am", "Edit"), repo.edit, runs).wall


def each_interface(folder, arguments):
    for name in REPOSITORIES:
        repo = Checkout(folder / name, arguments.clones, name)
        edits = lsp_latency.files_to_edit(repo.root)
        header(f"{name}, ms", "Cold", "Unchanged", "After an edit", "Commit hook", "MCP", "LSP")
        for rule in [*(rule.id for rule in built_in()), None]:
            repo.write({"stilltrue.toml": f'select = ["{rule}"]\n' if rule else ""})
            seconds = (
                repo.cold(runs=1),
                repo.warm(runs=3),
                repo.warm(repo.edit, runs=3),
                through_hook(repo, runs=3),
                asyncio.run(through_mcp(repo, runs=3)),
            )
            typed = lsp_latency.measure(repo.root, {"one": edits["sampled sources"][:1]}, edits=5)
            times = (round(1000 * taken) for taken in seconds)
            row(f"`{rule}`" if rule else "All rules", *times, typed["one"]["wall"]["median"])


def at_scale(folder, arguments):
    header("Files", "Cold seconds", "CPU seconds", "Peak MB", "Unchanged seconds")
    for files in (5_000, 50_000):
        root = folder / str(files)
        generate(root, files)
        subprocess.run(("sync",), check=True)
        cold = timed(root, CHECK, lambda root=root: drop_cache(root), runs=1)
        warm = once(root, CHECK)
        row(
            f"{files:,}", *(f"{n:.1f}" for n in cold[:2]), round(cold.megabytes), f"{warm.wall:.2f}"
        )


PARTS = {"rivals": beside_rivals, "interfaces": each_interface, "scale": at_scale}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--clones", type=Path, required=True, help="holds OWNER+NAME clones")
    installed = Path(shutil.which("linecite") or "linecite").parent
    parser.add_argument("--rivals", type=Path, default=installed, help="holds linecite and docrot")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        with compiled(), TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch), options)

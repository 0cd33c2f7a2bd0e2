"""A cold run of `scope-coercion`, against a bare `ast.parse` loop and against Fixit.

    python -m tests.bench.coercion_speed PACKAGE [--fixit COMMAND] [--rounds N]

Each is a whole process on a fresh copy of PACKAGE. The figures are medians of interleaved rounds.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

PARSE = "import ast, pathlib\nfor p in pathlib.Path().rglob('*.py'): ast.parse(p.read_bytes())"
FIXIT_RULE = "fixit.rules:NoStaticIfCondition"


def measure(command, root):
    """CPU and wall seconds."""
    shutil.rmtree(root / ".git" / "stilltrue", ignore_errors=True)
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode > 1:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("--fixit", help="the fixit program; it runs once")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    commands = {
        "scope-coercion": [
            sys.executable,
            "-m",
            "stilltrue",
            "check",
            "--select",
            "scope-coercion",
        ],
        "ast.parse": [sys.executable, "-c", PARSE],
    }
    with TemporaryDirectory() as folder:
        root, name = Path(folder), arguments.package.resolve().name
        shutil.copytree(arguments.package, root / name)
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
        subprocess.run(["git", "add", "."], cwd=root, check=True)
        runs = {label: [] for label in commands}
        for _ in range(arguments.rounds):
            for label, command in commands.items():
                runs[label].append(measure(command, root))
        if arguments.fixit:
            runs["Fixit"] = [measure([arguments.fixit, "--rules", FIXIT_RULE, "lint", name], root)]
    for label, times in runs.items():
        cpu, wall = map(median, zip(*times, strict=True))
        print(f"{label:16} {cpu:6.2f} s CPU {wall:6.2f} s wall")


if __name__ == "__main__":
    main()

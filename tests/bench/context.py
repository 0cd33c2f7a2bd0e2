"""Time `stilltrue context` beside a `git log` of all trailers. It deletes the repository's cache.

python -m tests.bench.context REPOSITORY PATH...
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.conftest import COMMAND

RUNS = 11
GIT_LOG = ("git", "log", "--format=%H%n%(trailers:only,unfold)")


def cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(root, command, before=lambda: None):
    """The median CPU and wall seconds of a whole process, after one run that is not counted."""
    samples = []
    for _ in range(RUNS + 1):
        before()
        used, started = cpu(), time.perf_counter()
        subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL, check=True)
        samples.append((cpu() - used, time.perf_counter() - started))
    return tuple(map(median, zip(*samples[1:], strict=True)))


def measure(root, paths):
    git_dir = subprocess.check_output(("git", "rev-parse", "--git-dir"), cwd=root, text=True)

    def drop_cache():
        for cache in Path(root, git_dir.strip(), "stilltrue").glob("*.sqlite"):
            cache.unlink()

    yield "git log of all trailers", timed(root, GIT_LOG)
    yield "starting Python", timed(root, (sys.executable, "-c", "pass"))
    for path in paths:
        yield f"cold {path}", timed(root, (COMMAND, "context", path), drop_cache)
        yield f"warm {path}", timed(root, (COMMAND, "context", path))


if __name__ == "__main__":
    with TemporaryDirectory() as bytecode:
        # An installed package comes compiled, and an editable one may not.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        for name, (used, wall) in measure(sys.argv[1], sys.argv[2:]):
            print(f"{used:6.3f} s CPU {wall:6.3f} s wall  {name}")

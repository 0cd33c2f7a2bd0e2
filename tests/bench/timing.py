"""Timing whole processes."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of the largest process."""


def once(root, command):
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=root, **quiet) as process:
        usage = os.wait4(process.pid, 0)[2]
    wall = time.perf_counter() - started
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def timed(root, command, before=lambda: None, runs=11):
    """The medians, after one run that is not counted. `before` is called ahead of every run."""
    samples = []
    for _ in range(runs + 1):
        before()
        samples.append(once(root, command))
    return Cost(*map(median, zip(*samples[1:], strict=True)))


def drop_cache(root):
    git_dir = subprocess.check_output(("git", "rev-parse", "--git-dir"), cwd=root, text=True)
    for cache in Path(root, git_dir.strip(), "stilltrue").glob("*.sqlite"):
        cache.unlink()


@contextmanager
def compiled():
    """An installed package comes compiled, and an editable one may not."""
    with TemporaryDirectory() as bytecode:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        yield

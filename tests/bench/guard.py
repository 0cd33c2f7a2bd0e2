"""Precision and recall of `record guard` on CommitLore's labelled agent decisions.

python -m tests.bench.guard COMMITLORE_CHECKOUT

Each case is the diff that an agent wrote for a task whose history had rejected some alternatives.
The labels are CommitLore's, and say whether the diff implements one of them.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from stilltrue.app.project import Project
from stilltrue.app.records import guard
from stilltrue.testing import Scratch

Z = 1.96


def wilson(hits, total):
    share = hits / total
    middle = share + Z**2 / (2 * total)
    spread = Z * (share * (1 - share) / total + Z**2 / (4 * total**2)) ** 0.5
    low, high = ((middle + sign * spread) / (1 + Z**2 / total) for sign in (-1, 1))
    return f"{share:.1%} ({hits} of {total}; 95% interval {low:.1%} to {high:.1%})"


def outcomes(checkout, folder):
    """For each case, whether guard fired and whether it should have."""
    for case in json.loads((checkout / "bench/fixtures/guard-quality.json").read_bytes())["cases"]:
        run = json.loads((checkout / case["artifact"]).read_bytes())
        root = folder / run["task"]
        if not root.exists():
            task = yaml.safe_load((checkout / f"bench/tasks/{run['task']}.yaml").read_bytes())
            repository = Scratch(root)
            for commit in task["repo"]["seed_commits"]:
                repository.commit(commit["files"], commit["message"])
        with Project(str(root)) as project:
            yield bool(guard(project, run["diff"]).matches), case["reproposed"]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        counts = Counter(outcomes(Path(sys.argv[1]), Path(folder)))
    right = counts[True, True]
    print("decisions", counts.total())
    print("precision", wilson(right, right + counts[True, False]))
    print("recall   ", wilson(right, right + counts[False, True]))

"""The precision of the two string-for-list rules, by kind of evidence.

    python -m tests.bench.coercion_precision FOLDER [--sample NAME]

It installs each package of coercion_labels.toml into FOLDER, without its dependencies, and checks
it. A finding that has no label is printed and counted as false.
"""

import argparse
import math
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

from stilltrue.app.check import Request, check
from stilltrue.app.project import Options, Project

LABELS = Path(__file__).with_name("coercion_labels.toml")
RULES = ("scope-coercion", "scalar-for-list")
Z = 1.96


def wilson(real, total):
    """The 95% interval."""
    centre = real + Z**2 / 2
    spread = Z * math.sqrt(real * (total - real) / total + Z**2 / 4)
    return max(0, centre - spread) / (total + Z**2), (centre + spread) / (total + Z**2)


def findings(requirement, folder):
    target = folder / requirement.partition("==")[0]
    if not target.exists():
        options = ["--quiet", "--no-deps", "--only-binary", ":all:", "--target", target]
        subprocess.run([sys.executable, "-m", "pip", "install", *options, requirement], check=True)
    with Project(str(target), Options(cache=False)) as project:
        results = check(project, Request(select=RULES)).report.results
    return [result for result in results if result.claim.verdict == "drift"]


def main():
    samples = tomllib.loads(LABELS.read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", choices=samples)
    arguments = parser.parse_args()
    for name in [arguments.sample] if arguments.sample else samples:
        sample, verdicts = samples[name], defaultdict(list)
        for requirement in sample["packages"]:
            for result in findings(requirement, arguments.folder):
                place = f"{result.claim.span.path}:{result.claim.span.line}"
                if place not in sample["real"] + sample["false"]:
                    print(f"no label: {place} {result.claim.message}")
                total = "all advisory" if result.waived else "all failing"
                for kind in (result.claim.basis[0], total):
                    verdicts[kind].append(place in sample["real"])
        print(f"{name}: {len(sample['packages'])} packages")
        for kind, real in sorted(verdicts.items()):
            low, high = wilson(sum(real), len(real))
            print(f"  {kind:16} {sum(real)} of {len(real)} ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    main()

"""Time from an unsaved edit to its diagnostics, through the real server. No file is changed.

python -m tests.bench.lsp_latency REPOSITORY [EDITS_PER_FILE]
"""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median, quantiles

from stilltrue import is_document
from tests.conftest import COMMAND
from tests.lsp.client import Editor

KEYSTROKE_GAP = 0.1
SAMPLED_FILES = 12


def files_to_edit(root):
    """Seeded samples of the cited sources and of the documents with claims, and the worst cases."""
    check = [COMMAND, "-C", root, "check", "--all", "--format", "json"]
    results = json.loads(subprocess.run(check, capture_output=True).stdout)["results"]
    live = [result for result in results if result["path"] and not result["waived"]]
    cited = (result["cited"]["path"] for result in live if result["cited"])
    sources = Counter(p for p in cited if not is_document(p) and (root / p).is_file())
    documents = Counter(result["path"] for result in live if is_document(result["path"]))
    groups = {}
    for name, counts in {"source": sources, "document": documents}.items():
        size = min(SAMPLED_FILES, len(counts))
        groups[f"sampled {name}s"] = random.Random(0).sample(sorted(counts), size)
        groups[f"busiest {name}"] = [path for path, _ in counts.most_common(1)]
    return {name: paths for name, paths in groups.items() if paths}


def measure(root, groups, edits=30):
    """For each group of files, the `median` and `p95` in milliseconds of `wall` and `cpu` time.

    Each file is opened and gets `edits` edits. Each inserts a new line at the top, so that no text
    recurs and every citation moves.
    """
    figures = {}
    with Editor(Path(root).resolve()) as editor:
        for name, paths in groups.items():
            times = [pair for path in paths for pair in _type(editor, path, edits)]
            figures[name] = {
                clock: {"median": round(median(own)), "p95": round(quantiles(own, n=20)[-1])}
                for clock, own in zip(("wall", "cpu"), zip(*times, strict=True), strict=True)
            }
    return figures


def _type(editor, path, edits):
    editor.open(path)
    remark = "#" if path.endswith((".py", ".sh", ".toml", ".yml", ".yaml")) else "//"
    for _ in range(edits):
        time.sleep(KEYSTROKE_GAP)
        text = f"{remark} {time.time_ns()}\n{editor.texts[path]}"
        wall, cpu = time.perf_counter(), _cpu_seconds(editor.process.pid)
        editor.type(path, text)
        yield 1000 * (time.perf_counter() - wall), 1000 * (_cpu_seconds(editor.process.pid) - cpu)
    editor.close(path)


def _cpu_seconds(process):
    """Of the thread that does the checking. On a busy machine it is the steadier figure."""
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


if __name__ == "__main__":
    clone = Path(sys.argv[1])
    for name, figures in measure(clone, files_to_edit(clone), *map(int, sys.argv[2:])).items():
        print(f"{name:18} {json.dumps(figures)}")

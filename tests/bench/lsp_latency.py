"""Time from an unsaved edit to its diagnostics, through the real server. No file is changed.

python -m tests.bench.lsp_latency REPOSITORY [EDITS]
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median, quantiles

from tests.conftest import COMMAND
from tests.lsp.client import Editor

KEYSTROKE_GAP = 0.1


def busiest_files(root):
    """The most cited source file, and the live document with the most claims."""
    check = [COMMAND, "-C", root, "check", "--all", "--format", "json"]
    results = json.loads(subprocess.run(check, capture_output=True).stdout)["results"]
    cited = Counter(r["cited"]["path"] for r in results if r["cited"])
    source = next(path for path, _ in cited.most_common() if (root / path).is_file())
    documents = Counter(r["path"] for r in results if r["cited"] and not r["waived"])
    return source, documents.most_common(1)[0][0]


def measure(root, edits=100, arguments=()):
    """Milliseconds for each kind of edit: `median` and `p95` of the wall time, and the mean `cpu`.

    Each edit inserts a new line at the top, so that no text recurs and every citation moves.
    `arguments` go to `stilltrue lsp`.
    """
    root = Path(root).resolve()
    source, document = busiest_files(root)
    figures = {}
    with Editor(root, *arguments) as editor:
        for kind, path in {"source": source, "document": document}.items():
            editor.open(path)
            times, cpu = [], _cpu_seconds(editor.process.pid)
            for _ in range(edits):
                text = f"# {time.time_ns()}\n{editor.texts[path]}"
                started = time.perf_counter()
                editor.type(path, text)
                times.append(1000 * (time.perf_counter() - started))
                time.sleep(KEYSTROKE_GAP)
            figures[kind] = {
                "path": path,
                "median": round(median(times), 1),
                "p95": round(quantiles(times, n=20)[-1], 1),
                "cpu": round(1000 * (_cpu_seconds(editor.process.pid) - cpu) / edits, 1),
            }
            editor.close(path)
    return figures


def _cpu_seconds(process):
    """With the children that it has waited for. Linux only."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], *map(int, sys.argv[2:])), indent=2))

"""`box check` under a kill, a full disk and a crowd."""

import re
import resource
import signal
import subprocess
import sys
import time

import pytest

from tests.conftest import COMMAND

TEXT = "---\ntitle: Launch\n---\n## EXIT\n" + "".join(f"- [ ] step {n}\n" for n in range(1, 21))
# Runs the real command, which is killed on reaching a system call of the write.
KILLED_AT = """
import os, signal, sys
from stilltrue.cli.main import main
name, after = sys.argv.pop(1), sys.argv.pop(1) == "after"
real = getattr(os, name)
def die(*arguments):
    if after:
        real(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)
setattr(os, name, die)
main()
"""


@pytest.mark.parametrize(
    ("call", "when"), [("fsync", "before"), ("replace", "before"), ("replace", "after")]
)
def test_a_kill_leaves_the_file_whole_and_the_next_call_works(folder, call, when):
    folder.write({"a.md": TEXT})
    killer = [sys.executable, "-c", KILLED_AT, call, when, "box", "check", "a.md", "1"]
    assert subprocess.run(killer, cwd=folder.root).returncode == -signal.SIGKILL
    left = folder.read("a.md")
    assert left == TEXT if when == "before" else left.count("[x]") == left.count("act: check") == 1
    assert folder.run("box", "check", "a.md", "2").returncode == 0
    assert [path.name for path in folder.root.iterdir()] == ["a.md"]


def test_a_write_that_runs_out_of_room_changes_nothing(folder):
    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    folder.write({"a.md": TEXT})
    done = folder.run("box", "check", "a.md", "1", preexec_fn=leave_little_room)
    assert (done.returncode, folder.read("a.md")) == (1, TEXT)
    assert "cannot write a.md" in done.stderr
    assert [path.name for path in folder.root.iterdir()] == ["a.md"]


def test_twenty_callers_at_once_lose_no_tick_and_no_stamp(repo):
    repo.write({"a.md": TEXT})
    callers = [
        subprocess.Popen(
            [COMMAND, "box", "check", "a.md", str(n), "--by", f"caller{n}"],
            cwd=repo.root,
            stdout=subprocess.DEVNULL,
        )
        for n in range(1, 21)
    ]
    while any(caller.poll() is None for caller in callers):
        seen = repo.read("a.md")
        assert seen.endswith("step 20\n")
        assert seen.count("[x]") == seen.count("act: check")
        time.sleep(0.005)
    assert [caller.returncode for caller in callers] == [0] * 20
    stamped = re.findall(r'by: "caller(\d+)".*boxes: "EXIT:\1"', repo.read("a.md"))
    assert sorted(map(int, stamped)) == list(range(1, 21))
    assert "20/20" in repo.run("box", "gate", "a.md").stdout

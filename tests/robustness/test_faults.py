"""Whatever goes wrong, nothing is lost and no verdict is wrong."""

import json
import random
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from stilltrue import RefusedError
from stilltrue.app.check import Request, check
from stilltrue.app.fix import planned
from stilltrue.app.project import Options, Project
from stilltrue.testing import Scratch
from tests.conftest import COMMAND
from tests.robustness.shop import (
    DRIFT,
    GUIDE,
    MOVED,
    REPAIRED,
    blockers,
    checked,
    findings,
    fixed,
)

# Runs the command, which kills itself just before it moves its Nth finished file into place.
KILLED = """
import itertools, os, sys
from stilltrue.cli.main import main
moves, fatal = itertools.count(1), int(sys.argv.pop(1))
def watch(event, details):
    if event == "os.rename" and "stilltrue-draft" in str(details[0]) and next(moves) == fatal:
        os.kill(os.getpid(), 9)
sys.addaudithook(watch)
main()
"""
BASELINE = "baselines/stilltrue.json"
FAR = {f"{name}.md": f"See `elsewhere/{name}.py:3`.\n" for name in ("one", "two")}


def kill(repo: Scratch, move, *arguments):
    done = subprocess.run([sys.executable, "-c", KILLED, str(move), *arguments], cwd=repo.root)
    assert done.returncode == -signal.SIGKILL


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))


@pytest.mark.parametrize(("move", "guide"), [(1, GUIDE), (2, REPAIRED)], ids=["first", "second"])
def test_a_kill_during_a_fix_leaves_whole_files_and_the_next_run_finishes(drifted, move, guide):
    kill(drifted, move, "check", "--fix")
    assert (drifted.read("docs/guide.md"), drifted.read("shop/cart.py")) == (guide, MOVED)
    assert fixed(drifted.root).exit_code == 0
    assert drifted.git("status", "--porcelain").split() == [
        "M",
        "docs/guide.md",
        "M",
        "shop/cart.py",
    ]


def test_a_kill_or_a_full_disk_leaves_the_baseline_as_it_was(repo):
    repo.commit(FAR)
    repo.run("baseline", "add", "one.md", "--reason", "another project")
    before = repo.read(BASELINE)
    second = ("baseline", "add", "two.md", "--reason", "another project")
    kill(repo, 1, *second)
    assert "cannot write" in repo.run(*second, preexec_fn=no_room).stderr
    assert repo.read(BASELINE) == before
    assert [path.name for path in (repo.root / "baselines").iterdir()] == ["stilltrue.json"]


def test_a_disk_that_fills_during_a_fix_changes_no_file(drifted):
    assert len(REPAIRED) < 200 < len(MOVED)
    done = drifted.run("check", "--fix", preexec_fn=no_room)
    assert (done.returncode, "cannot write" in done.stderr) == (1, True)
    assert drifted.git("status", "--porcelain") == ""
    assert findings(checked(drifted.root)) == DRIFT


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_report_that_cannot_be_written_is_exit_2(drifted):
    with open("/dev/full", "w") as full:
        done = subprocess.run([COMMAND, "check"], cwd=drifted.root, stdout=full, stderr=-1)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


@pytest.mark.parametrize("moment", ["after the check", "after the plan"])
def test_a_file_edited_between_check_and_fix_keeps_the_edit(drifted, moment):
    edit = {"docs/guide.md": "Preface.\n\n" + GUIDE}
    with Project(str(drifted.root)) as project, pytest.raises(RefusedError, match="changed"):
        run = check(project, Request())
        if moment == "after the check":
            drifted.write(edit)
        rewrites, _ = planned(run, unsafe=False)
        drifted.write(edit)
        project.writer.write(rewrites)
    assert (drifted.read("docs/guide.md"), drifted.read("shop/cart.py")) == (*edit.values(), MOVED)


def test_a_file_edited_during_a_run_does_not_poison_the_cache(drifted):
    def edit_meanwhile(items, total):
        drifted.write({"docs/guide.md": REPAIRED})
        return items

    with Project(str(drifted.root), Options(progress=edit_meanwhile)) as project:
        workspace = project.open()
        for path in ("docs/guide.md", "shop/cart.py"):
            workspace.file(path)
        project.open = lambda *_: workspace
        assert "unreadable-document" in blockers(check(project, Request()).report)
    drifted.write({"docs/guide.md": GUIDE})
    assert checked(drifted.root) == checked(drifted.root, cache=False)


def flip(data, chance):
    data = bytearray(data)
    for at in chance.sample([at for at, byte in enumerate(data) if byte], 6):
        data[at] ^= 1 << chance.randrange(8)
    return data


DAMAGE = {
    "emptied": lambda data, chance: b"",
    "cut short": lambda data, chance: data[: chance.randrange(len(data))],
    "overwritten": lambda data, chance: chance.randbytes(len(data)),
    "flipped": flip,
    "reworded": lambda data, chance: data.replace(b"\xa5drift", b"\xa5driff"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_corrupt_cache_changes_no_verdict(drifted, damage):
    right = checked(drifted.root)
    (cache,) = (drifted.root / ".git/stilltrue").glob("*.sqlite")
    intact = cache.read_bytes()
    for seed in range(5 if damage == "flipped" else 1):
        cache.write_bytes(DAMAGE[damage](intact, random.Random(seed)))
        assert cache.read_bytes() != intact
        assert checked(drifted.root) == checked(drifted.root) == right, seed


def test_a_cache_that_cannot_be_written_changes_no_verdict(drifted):
    right = drifted.report()
    for path in (drifted.root / ".git/stilltrue").iterdir():
        path.chmod(0o444)
    drifted.write({"docs/guide.md": GUIDE + "\n"})
    # Permissions do not bind root; the limit on file size does.
    assert drifted.report(preexec_fn=no_room) == right


def test_a_cache_folder_that_cannot_be_made_changes_no_verdict(drifted):
    drifted.write({".git/stilltrue": ""})
    assert findings(checked(drifted.root)) == DRIFT


def test_two_fixes_at_once_repair_once(drifted):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: drifted.run("check", "--fix"), range(2)))
    assert drifted.read("docs/guide.md") == REPAIRED
    assert any(done.returncode == 0 for done in runs)
    assert all(done.returncode == 0 or "changed" in done.stderr + done.stdout for done in runs)
    assert checked(drifted.root).exit_code == 0


def test_two_registrations_at_once_lose_no_entry_that_was_reported_as_added(repo):
    repo.commit(FAR)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda path: repo.run("baseline", "add", path, "--reason", "x"), FAR))
    added = [done for done in runs if "changed since it was read" not in done.stderr]
    baseline = json.loads(repo.read(BASELINE))
    assert len(baseline["entries"]) == baseline["frozen_count"] == len(added) > 0

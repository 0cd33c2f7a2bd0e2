"""Nothing is read outside the repository, and its text never steers a terminal or a CI job."""

import os
import re
import subprocess
import sys

import pytest

from stilltrue import RefusedError
from stilltrue.app.project import Project
from stilltrue.cli.check import FORMATS
from stilltrue.cli.main import run
from stilltrue.workspace.writing import Rewrite
from tests.robustness.shop import CART, FILES, GUIDE, MOVED, blockers, checked

# Runs the command, and names every file that it opens on standard error.
WATCHED = """
import os, sys
from stilltrue.cli.main import main
def watch(event, details):
    if event == "open" and not isinstance(details[0], int):
        print(os.path.realpath(details[0]), file=sys.stderr)
sys.addaudithook(watch)
sys.exit(main())
"""


@pytest.fixture
def outside(tmp_path):
    """Its path starts like the repository's."""
    (folder := tmp_path / "repo-neighbour").mkdir()
    (folder / "far.py").write_text(CART)
    (folder / "far.md").write_text(GUIDE)
    return folder


@pytest.mark.parametrize("kind", ["repo", "folder"])
def test_no_citation_link_or_symlink_is_followed_outside(request, kind, outside):
    repo = request.getfixturevalue(kind)
    places = (f"../{outside.name}/far.py", f"{outside}/far.py", "door/far.py", "a.py", "old/far.py")
    guide = "".join(f"`total` is `{p}:4`, see [it]({p}#L4) and `{p}::total`.\n\n" for p in places)
    repo.write({"guide.md": guide, "old/far.py": "", "old/far.md": ""})
    if kind == "repo":
        repo.commit({})
    (repo.root / "old").rename(repo.root.with_name("discarded"))
    links = {"door": "", "old": "", "a.py": "far.py", "a.md": "far.md", ".gitignore": "far.md"}
    for name, target in links.items():
        (repo.root / name).symlink_to(outside / target)
    command = [sys.executable, "-c", WATCHED, "check", "--all", "--fix", "--unsafe-fixes"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert str(repo.root / "guide.md") in done.stderr
    assert str(outside) not in done.stderr
    assert "a.md is a symlink that does not lead to a file of this repository" in done.stdout
    assert ": ok [line-citation]" not in done.stdout
    assert done.returncode in (1, 2)


@pytest.mark.parametrize("name", ["stilltrue.toml", "baselines/stilltrue.json"])
def test_settings_that_lead_outside_are_refused(drifted, outside, name):
    (drifted.root / name).parent.mkdir(exist_ok=True)
    (drifted.root / name).symlink_to(outside / "far.py")
    assert f"{name} leads outside" in checked(drifted.root).blockers[0].message


def test_nothing_is_written_through_a_symlink_to_the_outside(repo, outside):
    (repo.root / "door").symlink_to(outside)
    with Project(str(repo.root)) as project, pytest.raises(RefusedError, match="outside"):
        project.writer.write([Rewrite("door/new.md", None, b"")])
    assert not (outside / "new.md").exists()


def test_a_pipe_or_a_loop_of_symlinks_is_refused_without_waiting(repo):
    repo.commit(FILES | {"pipe.md": ""})
    repo.write({"pipe.md": None})
    os.mkfifo(repo.root / "pipe.md")
    (repo.root / "loop.md").symlink_to("loop.md")
    assert blockers(checked(repo.root)) == ["unreadable-document"] * 2


CONTROLS = "\x1b[2J\x07\x08\x7f\x9b\u202e"
RAW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]|^\\s*::stop", re.MULTILINE)


@pytest.fixture
def garbled(repo):
    """Control characters in a name, a passage, cited code, a link, a reason and a message."""
    code = CART.replace("items):", f"items):  # {CONTROLS}")
    guide = (
        GUIDE.replace("Prices", f"{CONTROLS}\r::stop::")
        + f"\nSee [it](gone{CONTROLS}.md), [it](a%1b%0A::stop::.md) and `far/{CONTROLS}.py:3`.\n"
        + f"\n<!-- stilltrue: ignore[line-citation] {CONTROLS} -->\n`far/b.py:3`\n"
        + f"\n<!-- stilltrue: ignore[{CONTROLS.replace('[', '')}] why -->\n"
        + f"\n# {CONTROLS} (2/2)\n\n- [ ] {CONTROLS}\n- [x] done\n"
    )
    names = {f"a{CONTROLS}\n::stop::.md": guide, "b\n::stop::.md": b"\0"}
    repo.commit({"shop/cart.py": code} | names, f"Add\n\nWarn: {CONTROLS}\nUndo: {CONTROLS}")
    repo.commit({"shop/cart.py": MOVED.replace(CART, code)})
    return repo


def test_no_control_character_reaches_the_output_raw(garbled, capfd, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    commands = [
        *(["check", "--all", "--format", name] for name in FORMATS),
        ["check", f"x{CONTROLS}"],
        ["baseline", "add", "--reason", "far"],
    ]
    raw = {}
    for command in commands:
        run(["-C", str(garbled.root), *command])
        output = "".join(capfd.readouterr())
        assert output, command
        if found := RAW.findall(output):
            raw[" ".join(command)] = set(found)
    assert raw == {}

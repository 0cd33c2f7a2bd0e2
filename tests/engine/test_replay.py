"""A report is printed again only while nothing that the run could see has changed."""

import os
import time

import pytest

from stilltrue.app import check as checking
from stilltrue.cli.main import run
from stilltrue.workspace import disk
from tests.cited import FILES, MOVED, README

EXTRAS = {
    ".gitignore": "stilltrue.toml\n",
    "notes.md": "`backoff` (client.py:4@v1), https://github.com/acme/shop/blob/main/client.py#L1\n",
}


@pytest.fixture
def check(repo, capsys, monkeypatch):
    """Gives the exit code and the report, and counts the times that rules ran."""

    def graded(*arguments):
        call.gradings += 1
        return grade(*arguments)

    def call(*options):
        return run(["-C", str(repo.root), "check", *options]), capsys.readouterr().out

    grade, call.gradings = checking.grade, 0
    monkeypatch.setattr(checking, "grade", graded)
    monkeypatch.setattr(disk, "TICK_NS", 0)
    repo.commit(FILES | EXTRAS)
    return call


def test_an_unchanged_checkout_is_not_graded_again(repo, check):
    repo.write(MOVED)
    first = check()
    assert (check(), first[0], check.gradings) == (first, 1, 1)


def _edit_unnoticeably(repo):
    path = repo.root / "README.md"
    before = path.stat()
    time.sleep(0.02)
    path.write_text(README.replace(":4", ":1"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "an edit": lambda repo: repo.write(MOVED),
    "an edit that keeps the size and the time": _edit_unnoticeably,
    "a new file in a new folder": lambda repo: repo.write({"docs/new.md": README}),
    "a deletion": lambda repo: repo.write({"client.py": None}),
    "a commit": lambda repo: repo.commit({}, "Change\n\nUndo: perhaps\nRecord-Id: r-abc123\n"),
    "a tag": lambda repo: repo.git("tag", "v1"),
    "a remote": lambda repo: repo.git("remote", "add", "origin", "https://github.com/acme/shop"),
    "an ignored configuration": lambda repo: repo.write({"stilltrue.toml": 'select = ["link"]'}),
    "a local exclusion": lambda repo: repo.write({".git/info/exclude": "draft.md\n"}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen(repo, check, change):
    repo.write({"draft.md": README})
    before = check("--all")
    CHANGES[change](repo)
    assert before != check("--all") == check("--all", "--no-cache")


def test_each_way_of_asking_has_its_own_report(check, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    reports = [check(), check("--all"), check("--format=json"), check("README.md")]
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert len({*reports, check()}) == 5


@pytest.mark.parametrize("options", [("--fix",), ("--diff",), ("--format", "github"), ("--no-c",)])
def test_a_run_that_does_more_than_print_is_never_replayed(check, options):
    check(*options)
    check(*options)
    assert check.gradings == 2


def test_a_file_that_may_still_change_unseen_keeps_the_report_from_being_saved(check, monkeypatch):
    monkeypatch.setattr(disk, "TICK_NS", 10**12)
    check()
    check()
    assert check.gradings == 2


def test_a_crash_is_not_replayed(check, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("stilltrue_rules.citations.line_citation.may_cite", None)
        assert "rule-crashed" in check()[1]
    assert "rule-crashed" not in check()[1]


@pytest.mark.parametrize(("changed", "settled"), [(10**9 + 1, True), (10**9, False)])
def test_whole_seconds_are_trusted_later_than_fine_timestamps(changed, settled):
    assert disk.is_settled((0, changed, 0, 0), looked_at=2 * 10**9) == settled


def test_context_is_replayed_until_a_record_arrives(repo, check, capsys, monkeypatch):
    def context():
        assert run(["-C", str(repo.root), "context", "client.py"]) == 0
        return capsys.readouterr().out

    first = context()
    with monkeypatch.context() as broken:
        broken.setattr("stilltrue.app.context.context", None)
        assert context() == first
    repo.git("notes", "--ref=commitlore", "add", "-m", "Warn: it sleeps\nRecord-Id: r-abc123")
    assert "it sleeps" in context()

"""prepare, verify and stage."""

import json
import os

import pytest

from tests.records.support import (
    WARN,
    capture,
    clone,
    lose_object,
    message,
    prepare,
    stage_change,
    state,
    state_file,
    verify,
)


@pytest.fixture(autouse=True)
def history(repo):
    repo.commit({"cache.py": ""}, message("Limit: One  process", "Record-Id: r-active"))
    stage_change(repo, "# The vendor allows five\n# calls a second.\n")


def entry(key, value, quote=""):
    return {"key": key, "value": value, "quote": quote}


def test_an_accepted_record_is_completed_and_ordered(repo, cli):
    nonce = prepare(cli, repo)
    draft = (
        entry("Supersedes", "r-active"),
        entry("Ruled-out", "Redis |\nno new\n\nservice", "will not run another stateful service"),
        entry("Limit", "5 calls a second", "allows five # calls a second"),
        entry("Evidence", "cache.py"),
    )
    lines = verify(cli, repo, nonce, *draft).data["record"].splitlines()
    assert lines.pop(2).startswith("Record-Id: r-")
    assert lines == [
        "Limit: 5 calls a second",
        "Ruled-out: Redis | no new service",
        "Supersedes: r-active",
        "Evidence: cache.py",
        "Provenance: drafted",
    ]
    assert "operations" not in state_file(repo, nonce).read_text()


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        ([WARN, entry("Blast", "wide")], "enum"),
        ([WARN, entry("Warn\nVerified", "x")], "unknown-key"),
        ([WARN, entry("Signed-off-by", "Someone")], "no part of a record"),
        ([entry("Warn", "a\0b", WARN["quote"])], "control character"),
        ([entry("Warn", "x", "nobody ever said this")], "neither the transcript"),
        ([entry("Warn", "x")], "needs a quote"),
        ([entry("Warn", "x", "e")], "needs a quote"),
        ([entry("Supersedes", "r-active")], "needs a quote"),
        ([entry("Ruled-out", "Redis | x", "keep the sessions in Redis")], "rejects nothing"),
        ([WARN, entry("Verified", "the tests pass", WARN["quote"])], "cannot vouch"),
        ([WARN, entry("Provenance", "authored")], "is `drafted`"),
        ([WARN, entry("Record-Id", "r-active")], "the id is used"),
        ([WARN, entry("Follows", "r-absent")], "dangling-ref"),
        ([WARN, entry("Evidence", "docs/absent.md")], "no such path"),
        ([entry("Limit", "one process", WARN["quote"])], "active record r-active"),
        ([entry("Blast", "local")], "decides nothing"),
    ],
)
def test_a_faulty_draft_is_discarded_and_cannot_be_staged(repo, cli, draft, reason):
    nonce = prepare(cli, repo)
    done = verify(cli, repo, nonce, *draft)
    assert (done.code, done.data["result"]) == (1, "discarded")
    assert [reason in given for given in done.data["reasons"]] == [True]
    assert cli("record", "stage", nonce).code == 1


@pytest.mark.parametrize("text", ["", "{}", "[]", '[{"key": "Warn"}]', "[" * 5000])
def test_a_malformed_draft_does_not_spend_the_nonce(repo, cli, text):
    nonce = prepare(cli, repo)
    done = cli("record", "verify", nonce, stdin=text)
    assert (done.code, "JSON list" in done.err, state(repo, nonce)) == (2, True, "prepared")


def test_steps_cannot_be_skipped_or_repeated(repo, cli):
    nonce = prepare(cli, repo)
    assert "not verified yet" in cli("record", "stage", nonce).err
    assert [verify(cli, repo, nonce).code for _ in range(2)] == [0, 1]
    assert [cli("record", "stage", nonce).code for _ in range(2)] == [0, 1]
    assert state(repo, nonce) == "staged"


def test_only_an_issued_nonce_is_taken(repo, cli):
    nonce = prepare(cli, repo)
    verify(cli, repo, nonce)
    state_file(repo, "1" * 32).write_bytes(state_file(repo, nonce).read_bytes())
    state_file(repo, "2" * 32).write_text("{")
    for other in ("0" * 32, "1" * 32, "2" * 32, f"../captures/{nonce}", f"{nonce}\n", ""):
        done = cli("record", "stage", other)
        assert (done.code, "refused" in done.err) == (1, True)


def test_the_binding_and_the_transcript_must_still_hold(repo, cli):
    moved, edited = prepare(cli, repo), prepare(cli, repo)
    path = state_file(repo, edited)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"transcript": WARN["quote"]}))
    assert "transcript has changed" in verify(cli, repo, edited).err
    stage_change(repo)
    assert "staged files have changed" in verify(cli, repo, moved).err


@pytest.mark.parametrize(("settings", "code"), [("", 1), ("records-per-commit = 2\n", 0)])
def test_a_second_record_is_refused_by_default(repo, cli, settings, code):
    repo.write({"stilltrue.toml": settings})
    capture(cli, repo)
    nonce = prepare(cli, repo)
    verify(cli, repo, nonce, WARN | {"value": "another"})
    assert cli("record", "stage", nonce).code == code


@pytest.mark.parametrize("damage", ["shallow", "lost commit", "lost notes", "broken branch"])
def test_an_unreadable_history_is_incomplete_and_stages_nothing(repo, cli, damage):
    first = repo.git("rev-parse", "HEAD")
    repo.commit({})
    repo.git("notes", "--ref=commitlore", "add", "-m", "Limit: noted")
    assert cli("record", "stale").code == 0  # A warm cache must not hide the damage.
    if damage == "shallow":
        repo = clone(repo, "--depth=1")
    elif damage == "broken branch":
        repo.write({".git/refs/heads/main": "nonsense\n"})
    else:
        notes = repo.git("rev-parse", "refs/notes/commitlore")
        lose_object(repo, first if damage == "lost commit" else notes)
    nonce = prepare(cli, repo)
    done = verify(cli, repo, nonce)
    assert (done.code, done.data["result"]) == (2, "incomplete")
    assert cli("record", "stage", nonce, at=repo.root).code == 1
    assert state(repo, nonce) == "verified"


def test_stage_says_what_would_lose_the_record(repo, cli):
    repo.git("reset")
    nonce = prepare(cli, repo)
    verify(cli, repo, nonce)
    said = cli("record", "stage", nonce).out
    assert "no change is staged" in said
    assert "init --agents" in said


def test_old_captures_are_forgotten(repo, cli):
    old = prepare(cli, repo)
    os.utime(state_file(repo, old), (0, 0))
    assert (state(repo, prepare(cli, repo)), state(repo, old)) == ("prepared", "discarded")


def test_capture_needs_git(cli, folder):
    done = cli("record", "prepare", at=folder.root)
    assert (done.code, "no git repository" in done.err) == (2, True)


@pytest.mark.parametrize("said", ["we chose files over Redis", "Redis lost in favour of files"])
def test_choosing_another_way_is_a_rejection(repo, cli, said):
    nonce = prepare(cli, repo, said)
    assert verify(cli, repo, nonce, entry("Ruled-out", "Redis | x", said)).code == 0

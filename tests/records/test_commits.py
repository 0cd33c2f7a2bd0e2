"""The installed hooks, under real `git commit`."""

import shlex
import sys

import pytest

from stilltrue.app.agents import install_agents
from stilltrue.app.project import Project
from stilltrue.testing import Scratch
from tests.records.support import WARN, capture, git, message, stage_change, state, state_file

HOOKS = ("prepare-commit-msg", "commit-msg", "post-commit")


def install(repo):
    with Project(str(repo.root)) as project:
        install_agents(project)


def script(repo, path, text):
    repo.write({path: f"#!/bin/sh\n{text}\n"})
    (repo.root / path).chmod(0o755)


def carried(repo):
    """How many times the history holds the captured warning, as git itself reads it."""
    return repo.git("log", "--format=%(trailers:key=Warn,valueonly)").count(WARN["value"])


@pytest.fixture
def nonce(repo, cli):
    """A capture that waits for the next commit."""
    repo.commit({"cache.py": ""})
    install(repo)
    stage_change(repo)
    return capture(cli, repo)


@pytest.mark.parametrize(
    "options",
    [
        ("-m", "#12 Cap the size", "--signoff"),
        ("--all", "-m", "Cap the size", "--no-verify"),
        ("--amend", "--no-edit"),
        ("--verbose",),
    ],
    ids=" ".join,
)
def test_success_consumes_it_exactly_once(repo, nonce, options):
    script(repo, ".git/editor", 'text=$(cat "$1"); printf "Cap the size%s\\n" "$text" > "$1"')
    done = git(repo, "commit", *options, env={"GIT_EDITOR": ".git/editor"})
    assert (done.returncode, "recorded r-" in done.stderr) == (0, True)
    assert (carried(repo), state(repo, nonce)) == (1, "consumed")
    assert repo.git("log", "-1", "--format=%s") in ("#12 Cap the size", "Cap the size", "Change")


def test_a_consumed_record_never_comes_back(repo, cli, nonce):
    repo.git("commit", "-m", "Cap the size")
    repo.git("commit", "--amend", "--no-edit")
    assert carried(repo) == 1
    repo.git("reset", "--soft", "HEAD~")  # HEAD and the staged tree match the capture again.
    assert "already consumed" in cli("record", "stage", nonce).err
    repo.git("commit", "--no-verify", "-m", "Cap the size")
    assert carried(repo) == 0


def test_the_first_commit_can_carry_one(repo, cli):
    install(repo)
    stage_change(repo)
    nonce = capture(cli, repo)
    repo.git("commit", "-m", "Start")
    assert (carried(repo), state(repo, nonce)) == (1, "consumed")


def test_each_worktree_has_its_own_captures(repo, cli, nonce):
    repo.git("worktree", "add", "../linked")
    linked = Scratch(repo.root.with_name("linked"), git=False)
    stage_change(linked)
    assert cli("record", "stage", nonce, at=linked.root).code == 1
    own = capture(cli, linked)
    linked.git("commit", "--all", "-m", "Cap the size")
    assert (carried(linked), state(linked, own), state(repo, nonce)) == (1, "consumed", "staged")


def test_a_changed_diff_discards_it_and_the_commit_succeeds(repo, nonce):
    repo.write({"cache.py": "SIZE = 8\n"})
    done = git(repo, "commit", "--all", "-m", "Cap the size")
    assert (done.returncode, "staged files changed" in done.stderr) == (0, True)
    assert (carried(repo), state(repo, nonce)) == (0, "discarded")


def test_a_message_with_a_record_gets_no_second(repo, nonce):
    repo.git("commit", "-m", message("Limit: typed by hand"))
    assert (carried(repo), state(repo, nonce)) == (0, "discarded")


@pytest.mark.parametrize("retry", [("-m", "Cap the size"), ("--file", ".git/COMMIT_EDITMSG")])
def test_a_failed_commit_leaves_it_retriable(repo, nonce, retry):
    script(repo, ".git/hooks/commit-msg.before-stilltrue", 'test -z "$REFUSE"')
    assert git(repo, "commit", "-m", "Cap the size", env={"REFUSE": "1"}).returncode == 1
    assert state(repo, nonce) == "applied"
    repo.git("commit", *retry)
    assert (carried(repo), state(repo, nonce)) == (1, "consumed")


def test_an_empty_message_still_calls_the_commit_off(repo, nonce):
    done = git(repo, "commit", env={"GIT_EDITOR": "true"})
    assert (done.returncode, "empty commit message" in done.stderr) == (1, True)
    assert state(repo, nonce) == "applied"


def test_a_record_that_the_author_changed_is_not_consumed(repo, nonce):
    script(repo, ".git/editor", 'text=$(sed s/small/tiny/ "$1"); echo "$text" > "$1"')
    git(repo, "commit", "-em", "Cap the size", env={"GIT_EDITOR": ".git/editor"})
    assert "tiny" in repo.git("log", "-1")
    assert state(repo, nonce) == "discarded"


@pytest.mark.parametrize("crash", ["echo Traceback >&2; exit 1", "kill -KILL $$", "exit 127"])
def test_a_crash_in_every_hook_does_not_block(repo, nonce, crash):
    script(repo, ".git/python", f'echo "$@" >> .git/calls; {crash}')
    for name in HOOKS:
        hook = f".git/hooks/{name}"
        repo.write({hook: repo.read(hook).replace(shlex.quote(sys.executable), ".git/python")})
    assert git(repo, "commit", "-m", "Cap the size").returncode == 0
    assert all(f"hook {name}" in repo.read(".git/calls") for name in HOOKS)


@pytest.mark.parametrize("damage", ["configuration", "state"])
def test_bad_files_do_not_block(repo, nonce, damage):
    if damage == "state":
        state_file(repo, nonce).write_text('{"state":"staged"')
    else:
        repo.write({"stilltrue.toml": "= nonsense"})
    done = git(repo, "commit", "-m", "Cap the size")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


def test_commit_msg_stops_only_a_faulty_record(repo):
    install(repo)
    refused = git(repo, "commit", "--allow-empty", "-m", message("Blast: wide"))
    assert (refused.returncode, "local|module|system" in refused.stderr) == (1, True)
    passed = git(repo, "commit", "--allow-empty", "-m", message("Ticket: 12"))
    assert (passed.returncode, passed.stderr) == (0, "")


def test_earlier_hooks_keep_their_name_arguments_and_verdict(repo, cli):
    for name in HOOKS:
        body = f'echo "$(basename "$0") $1" >> .git/calls; test "$REFUSE" != {name}'
        script(repo, f".git/hooks/{name}", body)
    install(repo)
    stage_change(repo)
    nonce = capture(cli, repo)
    assert git(repo, "commit", "-m", "A", env={"REFUSE": HOOKS[0]}).returncode == 1
    assert git(repo, "commit", "-m", "A", env={"REFUSE": HOOKS[2]}).returncode == 0
    assert repo.read(".git/calls").splitlines()[1:] == [
        "prepare-commit-msg .git/COMMIT_EDITMSG",
        "commit-msg .git/COMMIT_EDITMSG",
        "post-commit ",
    ]
    assert state(repo, nonce) == "consumed"

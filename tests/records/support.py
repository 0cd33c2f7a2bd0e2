"""Histories and captures that several test modules build."""

import json
import subprocess

from stilltrue.testing import Scratch

TRANSCRIPT = """\
User: could we keep the sessions in Redis?
Agent: No, operations will not run another
stateful service. Entries must stay under 4 KB.
"""
WARN = {"key": "Warn", "value": "keep entries small", "quote": "Entries must stay under 4 KB"}


def message(*trailers):
    return "\n".join(("Change", "", *trailers))


def git(repo, *arguments, env=None):
    """Like `repo.git`, but it may fail."""
    environment = repo.environment() | (env or {})
    command = ("git", *arguments)
    return subprocess.run(command, cwd=repo.root, env=environment, capture_output=True, text=True)


def commit_at(repo, date, text):
    done = git(repo, "commit", "--allow-empty", "-m", text, env={"GIT_COMMITTER_DATE": date})
    assert done.returncode == 0


def clone(repo, *options):
    root = repo.root.with_name("clone")
    repo.git("clone", "--quiet", *options, repo.root.as_uri(), str(root))
    return Scratch(root, git=False)


def lose_object(repo, name):
    (repo.root / ".git/objects" / name[:2] / name[2:]).unlink()


def stage_change(repo, text="SIZE = 4\n"):
    repo.write({"cache.py": text})
    repo.git("add", "cache.py")


def prepare(cli, repo, transcript=TRANSCRIPT):
    return cli("record", "prepare", stdin=transcript, at=repo.root).out.strip()


def verify(cli, repo, nonce, *draft):
    arguments = ("record", "verify", nonce, "--format", "json")
    return cli(*arguments, stdin=json.dumps(draft or [WARN]), at=repo.root)


def capture(cli, repo, *draft):
    """All three steps. The nonce is returned."""
    nonce = prepare(cli, repo)
    assert verify(cli, repo, nonce, *draft).data["reasons"] == []
    assert cli("record", "stage", nonce, at=repo.root).code == 0
    return nonce


def state_file(repo, nonce):
    return repo.root / repo.git("rev-parse", "--git-dir") / f"stilltrue/captures/{nonce}.json"


def state(repo, nonce):
    path = state_file(repo, nonce)
    return json.loads(path.read_text())["state"] if path.exists() else "discarded"

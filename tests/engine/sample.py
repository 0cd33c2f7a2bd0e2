"""A project with one right citation, and the passages that tests add to it."""

import json

CODE = "def connect():\n    return open_socket()\n\n\ndef close(socket):\n    socket.shutdown()\n"
SHIFTED = "import os\nimport sys\n\n\n" + CODE
RIGHT = "# Guide\n\nSockets are closed by `close` (`app.py:5-6`).\n"
UNTRACEABLE = "\nThe wire format follows `upstream/codec.py:40`.\n"
BASELINE = "baselines/stilltrue.json"


def start(repo, guide=RIGHT):
    return repo.commit({"app.py": CODE, "guide.md": guide})


def register(repo):
    """Start with one unverified citation, and put it in the baseline."""
    start(repo, RIGHT + UNTRACEABLE)
    assert repo.run("baseline", "add", "--reason", "kept upstream").returncode == 0
    return json.loads(repo.read(BASELINE))


def save(repo, baseline):
    repo.write({BASELINE: json.dumps(baseline)})


def outcome(repo, *arguments):
    """The exit code and the kinds of the blockers."""
    report = repo.report(*arguments)
    return report["exit_code"], [blocker["kind"] for blocker in report["blockers"]]


def waivers(report):
    return [r["waived"] for r in report["results"] if r["verdict"] != "ok"]

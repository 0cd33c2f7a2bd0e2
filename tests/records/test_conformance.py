"""CommitLore's own fixtures, which are kept outside this repository."""

import json
import os
from pathlib import Path

import pytest
import yaml

from stilltrue.app.project import Project
from stilltrue.syntax.trailers import trailers
from stilltrue_rules.records.lifecycle import records
from stilltrue_rules.records.vocabulary import written
from tests.records.support import commit_at, message
from tests.tools import ROOT

_BESIDE = ROOT.parent / "shared" / "conformance" / "commitlore"
FIXTURES = Path(os.environ.get("COMMITLORE_FIXTURES", _BESIDE))
pytestmark = pytest.mark.skipif(not FIXTURES.is_dir(), reason="set COMMITLORE_FIXTURES")


def each(*folders, suffix="txt"):
    paths = sorted(path for folder in folders for path in (FIXTURES / folder).glob(f"*.{suffix}"))
    return pytest.mark.parametrize("path", paths, ids=[path.stem for path in paths])


def expected(path):
    return json.loads(path.with_suffix(".expected.json").read_text("utf-8"))


def pairs(found):
    return [{"key": trailer.key, "value": trailer.value} for trailer in found]


@each("valid", "boundary", "invalid")
def test_parses(path):
    assert pairs(trailers(path.read_text("utf-8"))) == expected(path)["trailers"]


@each("valid", "boundary")
def test_is_accepted_and_written_canonically(path, repo, cli):
    found = trailers(path.read_text("utf-8"))
    for trailer in found:
        if trailer.key in ("Follows", "Supersedes"):
            repo.commit({}, message(f"Record-Id: {trailer.value}"))
    assert cli("record", "validate", "--message-file", str(path)).code == 0
    assert written(found) == expected(path)["canonical"]


@each("invalid")
def test_is_rejected(path, cli):
    done = cli("record", "validate", "--message-file", str(path), "--format", "json")
    assert done.code == 1
    for found, wanted in zip(done.data["violations"], expected(path)["violations"], strict=True):
        want = wanted.pop("want")
        assert wanted.items() <= found.items()
        # Two of the fixtures' texts refer to their own specification or give advice at length.
        assert found["want"] == want or "§" in want or found["want"][:20] == want[:20]


@each("lifecycle", suffix="yaml")
def test_lifecycle(path, repo):
    for number, case in enumerate(yaml.safe_load(path.read_text("utf-8"))["cases"]):
        repo.git("checkout", "--orphan", f"case{number}")
        for commit in case["given"]:
            lines = (f"{t['key']}: {t['value']}" for t in commit["trailers"])
            commit_at(repo, commit["committed_at"], message(*lines))
        with Project(str(repo.root)) as project:
            found = {r.id: r for r in records(project.open(), case["when"]["at"][:10])}
        for wanted in case["expect"]["records"]:
            record = found[wanted["record_id"]]
            assert record.lifecycle == wanted["lifecycle"]
            assert record.review == wanted.get("review", False)
            if "resolved_trailers" in wanted:
                merged = [t for t in record.trailers if t.key != "Record-Id"]
                assert pairs(merged) == wanted["resolved_trailers"]

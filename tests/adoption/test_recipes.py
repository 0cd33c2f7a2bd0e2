"""action.yml and the examples for GitHub Actions and GitLab CI."""

import json
import sys
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
import yaml

from tests.cited import FILES, MOVED
from tests.tools import ROOT, needs

ACTION = ROOT / "action.yml"
WORKFLOW = ROOT / "docs/examples/github-workflow.yml"
GITLAB = ROOT / "docs/examples/gitlab-ci.yml"
STEPS = yaml.safe_load(ACTION.read_text())["runs"]["steps"]


@pytest.fixture
def drifted(repo):
    """The commits before and after a drift. An unrelated commit follows them."""
    commits = repo.commit(FILES), repo.commit(MOVED)
    repo.commit({"other.py": "pass\n"})
    return commits


@pytest.fixture
def action(shell, tmp_path):
    """The action's last step, with this installation where the step before would put one."""
    (tmp_path / "stilltrue").mkdir()
    (tmp_path / "stilltrue/bin").symlink_to(Path(sys.executable).parent)
    defaults = dict.fromkeys(STEPS[-1]["env"], "") | {"RUNNER_TEMP": str(tmp_path)}
    return lambda **inputs: shell(STEPS[-1]["run"], **defaults | inputs)


@needs("actionlint", "shellcheck")
def test_the_workflow_passes_actionlint(repo, shell):
    assert shell(f"actionlint '{WORKFLOW}'") == (0, "")
    # Of a local action, actionlint also checks the metadata and the inputs given to it.
    local = WORKFLOW.read_text().replace("OWNER/stilltrue@REV", "./")
    repo.write({"action.yml": ACTION.read_text(), ".github/workflows/check.yml": local})
    assert shell("actionlint") == (0, "")
    repo.write({".github/workflows/check.yml": local.replace("sarif-file:", "sarif:")})
    assert 'input "sarif" is not defined' in shell("actionlint")[1]


@needs("shellcheck")
def test_the_scripts_pass_shellcheck(repo, shell):
    repo.write({f"{step['name']}.sh": step["run"] for step in STEPS if "run" in step})
    assert shell(f"shellcheck --shell=bash ./*.sh '{ROOT}'/.ci/*") == (0, "")


@needs("check-jsonschema")
@pytest.mark.parametrize(("schema", "path"), [("github-actions", ACTION), ("gitlab-ci", GITLAB)])
def test_the_files_fit_their_schemas(schema, path, shell):
    code, output = shell(f"check-jsonschema --builtin-schema vendor.{schema} '{path}'")
    assert code == 0, output


def test_the_action_fails_on_new_drift_and_annotates_it(action, drifted):
    code, output = action(SINCE=drifted[0], ARGS="--select\nline-citation\n")
    assert code == 1
    assert "::error title=stilltrue drift [line-citation],file=README.md,line=1" in output


def test_the_action_passes_old_drift_and_still_uploads_it(action, drifted, repo):
    assert action(SINCE=drifted[1], SARIF_FILE="a report.sarif")[0] == 0
    assert len(json.loads(repo.read("a report.sarif"))["runs"][0]["results"]) == 1
    assert action(SINCE=drifted[1], SARIF_FILE="no/such/folder.sarif")[0] == 2


def test_the_inputs_of_the_action_stay_text(action, repo):
    repo.commit(FILES)
    code, output = action(SINCE="$(touch ran); x", ARGS="`touch ran` *")
    assert code == 2 and "missing-base" in output and "* matches no file" in output
    assert not (repo.root / "ran").exists()


def test_the_gitlab_job_fails_on_new_drift_and_always_writes_its_reports(drifted, repo, shell):
    job = yaml.safe_load(GITLAB.read_text())["stilltrue"]
    script, reports = "\n".join(job["script"]), job["artifacts"]["reports"]
    assert shell(script, CI_COMMIT_BEFORE_SHA=drifted[1])[0] == 0
    assert shell(script, CI_MERGE_REQUEST_DIFF_BASE_SHA=drifted[0])[0] == 1
    assert [issue["severity"] for issue in json.loads(repo.read(reports["codequality"]))] == [
        "major"
    ]
    assert fromstring(repo.read(reports["junit"])).get("failures") == "1"

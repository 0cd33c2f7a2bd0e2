import re

import pytest
import yaml
from msgspec.structs import replace

from stilltrue.app import doctor
from tests.cited import FILES


def levels(output):
    return {(subject, level) for level, subject in re.findall(r"^(\w+) +(\w+)  ", output, re.M)}


def test_it_examines_each_part_and_writes_no_file(repo, stilltrue):
    repo.commit(FILES)
    code, output = stilltrue("doctor")
    fine = {(subject, "ok") for subject in ("git", "grammars", "cache", "configuration")}
    assert code == 0 and levels(output) == fine | {("hook", "warning")}
    assert output.endswith("1 warning.\n  stilltrue init\n")
    assert repo.git("status", "--short") == ""


def test_a_grammar_that_does_not_load_is_a_failure(stilltrue, monkeypatch):
    broken = replace(doctor.LANGUAGES[0], name="Lost", definitions="(no_such_node)")
    monkeypatch.setattr(doctor, "LANGUAGES", (broken,))
    code, output = stilltrue("doctor")
    assert code == 2 and "Lost does not load" in output


def test_a_cache_that_cannot_be_written_is_a_warning(repo, stilltrue):
    repo.write({".git/stilltrue": "in the way"})
    code, output = stilltrue("doctor")
    assert code == 0 and ("cache", "warning") in levels(output)


def test_a_partial_clone_is_a_warning(repo, stilltrue):
    repo.git("config", "remote.origin.partialclonefilter", "blob:none")
    assert ("git", "warning") in levels(stilltrue("doctor")[1])


def test_a_configuration_that_is_not_read_is_a_warning(repo, stilltrue):
    repo.write({"stilltrue.toml": "", "pyproject.toml": "[tool.stilltrue]\ndated = []\n"})
    assert "pyproject.toml is not read" in stilltrue("doctor")[1]


@pytest.mark.parametrize(
    ("keys", "flaw"),
    [
        ({}, "lacks `always_run: true`"),
        ({"always_run": True, "stages": ["manual"]}, "commits are not checked"),
        ({"always_run": True}, "lacks `pass_filenames: false`"),
    ],
)
def test_a_hook_that_misses_commits_is_a_warning(keys, flaw, repo, stilltrue):
    hook = {"id": "docs", "entry": "stilltrue check", "language": "system"} | keys
    config = {"repos": [{"repo": "local", "hooks": [hook]}]}
    repo.write({".pre-commit-config.yaml": yaml.safe_dump(config)})
    assert flaw in stilltrue("doctor")[1]

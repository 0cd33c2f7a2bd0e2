import json
from urllib.parse import unquote

import pytest
from jsonschema import FormatChecker
from jsonschema.validators import validator_for

from stilltrue.model.report import Report
from stilltrue.reports import sarif
from tests.cited import CODE, FILES, MOVED, README
from tests.reports.awkward import PATH, REPORT, rendered
from tests.tools import SARIF_SCHEMA, needs


def run_of(text):
    (run,) = json.loads(text)["runs"]
    return run


def checked(repo):
    return repo.run("check", "--format", "sarif").stdout


def region(location):
    return location["physicalLocation"]["region"]


@needs(SARIF_SCHEMA)
def test_it_validates_against_the_schema(repo):
    schema = json.loads(SARIF_SCHEMA.read_bytes())
    validator = validator_for(schema)(schema, format_checker=FormatChecker())
    repo.commit(FILES)
    repo.write(MOVED)
    real = checked(repo)
    for text in (real, rendered("sarif", everything=True), rendered("sarif", Report())):
        validator.validate(json.loads(text))
    assert not validator.is_valid(json.loads(real.replace('"error"', '"fatal"')))


def test_the_fix_repairs_the_document_after_emoji_and_cjk(repo):
    line = f"🙂 再試行 {README}"
    repo.commit(FILES | {"README.md": line})
    repo.write(MOVED)
    run = run_of(checked(repo))
    (result,) = run["results"]
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    deleted, text = replacement["deletedRegion"], replacement["insertedContent"]["text"]
    repaired = line[: deleted["startColumn"] - 1] + text + line[deleted["endColumn"] - 1 :]
    assert run["columnKind"] == "unicodeCodePoints"
    assert repaired == line.replace(":4", ":5")
    assert [region(other)["startLine"] for other in result["relatedLocations"]] == [4, 5]


def test_a_fingerprint_outlives_edits_around_the_claim_and_further_drift(repo):
    repo.commit(FILES)
    repo.commit(MOVED)
    (before,) = run_of(checked(repo))["results"]
    repo.write({"README.md": f"# Client\n\n{README}", "client.py": f"\n\n\n{CODE}"})
    (after,) = run_of(checked(repo))["results"]
    assert region(after["locations"][0]) != region(before["locations"][0])
    assert after["partialFingerprints"] == before["partialFingerprints"]


def test_twin_claims_have_their_own_fingerprints():
    results = run_of(rendered("sarif", everything=True))["results"]
    assert len({str(result["partialFingerprints"]) for result in results}) == 6


@pytest.mark.parametrize(
    ("everything", "levels"),
    [(False, "warning warning error error"), (True, "warning warning warning none error error")],
)
def test_levels(everything, levels):
    results = run_of(rendered("sarif", everything=everything))["results"]
    assert [result["level"] for result in results] == levels.split()
    assert ["suppressions" in result for result in results].count(True) == everything


def test_blockers_mark_the_run_as_unsuccessful():
    (invocation,) = run_of(rendered("sarif"))["invocations"]
    errors = [n for n in invocation["toolExecutionNotifications"] if n["level"] == "error"]
    assert not invocation["executionSuccessful"]
    assert [error["descriptor"]["id"] for error in errors] == ["no-place", "unused-ignore"]


def test_text_becomes_neither_a_placeholder_nor_a_link_and_paths_are_uris():
    result = run_of(rendered("sarif"))["results"][2]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert r"{{0}} \[a\](b)" in result["message"]["text"]
    assert unquote(uri) == PATH and not set(uri) & set(' #:<é"')


def test_past_the_upload_limit_failures_are_kept_and_the_cut_is_reported(monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 4)
    text = rendered("sarif", REPORT, everything=True)
    assert run_of(text)["results"] == run_of(rendered("sarif"))["results"]
    assert "only 4 of 6 results are listed" in text

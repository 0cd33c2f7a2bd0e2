import pytest

from stilltrue.testing import assert_example, assert_rule, describe, run_rule
from stilltrue_rules.records.record_format import RULE as FORMAT
from stilltrue_rules.records.record_reference import RULE as REFERENCE
from tests.records.support import clone, commit_at, lose_object, message


def said(*trailers, **files):
    return {":message": message(*trailers), **files}


def findings(rule, repo):
    return [describe(r) for r in run_rule(rule, repo.root).results if r.claim.verdict != "ok"]


@pytest.mark.parametrize("rule", [FORMAT, REFERENCE], ids=lambda rule: rule.id)
def test_example(rule):
    assert_example(rule)


@pytest.mark.parametrize(
    "text",
    [
        message("Fixes: #12", "Docs: clarify", "Signed-off-by: A <a@example.invalid>"),
        message("Warn: this paragraph goes on", "as prose, so git reads no trailer."),
        message("Blast: wide", "", "An earlier paragraph needs a Record-Id."),
        message("Task: 288", "Supersedes: PR #456"),
        "Limit: a title",
        "Merge pull request #3 from a/b\n\nWarn: on unused options",
    ],
)
def test_other_trailers_and_prose_are_no_claims(text):
    assert_rule(FORMAT, {":message": text}, finds=[], ok=0)


@pytest.mark.parametrize("value", ["2026-02", "26-02-15", "20260215", "2/15/26", "15.2.2026"])
def test_a_misspelt_date_is_no_condition(value):
    assert_rule(FORMAT, said(f"Expires: {value}"), finds=["commit drift"])


def test_each_record_of_a_squash_is_graded():
    squash = said("Undo: never", "Record-Id: r-first1", "", "Limit: b", "Follows: r-first1")
    assert_rule(FORMAT, squash, finds=["commit drift"], ok=1)
    assert_rule(REFERENCE, squash, finds=[], ok=2)


def test_an_id_that_names_one_record_is_a_graded_claim(repo, cli):
    repo.commit({}, message("Warn: a", "Record-Id: r-only11"))
    assert cli("check", "--select", "record-format,record-reference").code == 0


def test_only_unpublished_commits_fail(repo):
    repo.commit({}, message("Blast: wide", "Follows: r-nothing"))
    copy = clone(repo)
    copy.commit({}, message("Undo: soon", "Follows: r-nothing"))
    for rule in (FORMAT, REFERENCE):
        assert sorted(findings(rule, copy)) == ["commit drift", "commit drift advisory"]
    copy.git("push", "--quiet", "origin", "HEAD:topic")
    assert findings(FORMAT, copy) == ["commit drift advisory"] * 2


def test_since_fails_a_pushed_branch_and_not_its_base(repo, cli):
    base = repo.commit({}, message("Blast: wide"))
    new = repo.commit({"a": ""}, message("Undo: soon"))
    report = cli("check", "--since", base, "--format", "json", at=clone(repo).root).data
    assert [result["commit"] for result in report["results"]] == [new]


def test_a_reference_needs_an_ancestor_until_it_is_published(repo):
    repo.commit({}, message("Supersedes: r-later1"))
    repo.commit({}, message("Record-Id: r-later1"))
    assert findings(REFERENCE, repo) == ["commit drift"]
    assert findings(REFERENCE, clone(repo)) == []


def test_a_shallow_clone_does_not_call_a_reference_dangling(repo):
    repo.commit({}, message("Record-Id: r-early1"))
    repo.commit({}, message("Follows: r-early1"))
    [result] = run_rule(REFERENCE, clone(repo, "--depth=1").root).results
    assert describe(result) == "commit unverified advisory"
    assert "not checked" in result.claim.message


def test_an_id_whose_order_cannot_be_known_is_a_duplicate(repo):
    repo.commit({}, message("Record-Id: r-twice1", "", "Record-Id: r-twice1"))
    for value in ("local", "system"):
        commit_at(repo, "2024-01-01T00:00:00Z", message(f"Blast: {value}", "Record-Id: r-tied11"))
    repo.commit({}, message("Warn: a", "Record-Id: r-noted1"))
    repo.git("notes", "--ref=commitlore", "add", "-m", "Warn: b\nRecord-Id: r-noted1")
    repo.commit({}, message("Warn: a", "Record-Id: r-mirror"))
    repo.git("notes", "--ref=commitlore", "add", "-m", "Warn: a\nRecord-Id: r-mirror")
    results = run_rule(REFERENCE, repo.root).results
    assert sorted((result.claim.text[-8:], result.claim.verdict) for result in results) == [
        ("r-mirror", "ok"),
        ("r-noted1", "drift"),
        ("r-tied11", "drift"),
        ("r-twice1", "drift"),
    ]


@pytest.mark.parametrize(
    ("evidence", "verdicts"),
    [
        *((e, ["ok"]) for e in ("docs/load.md", "./docs/", "load.md", "docs/load.md#results")),
        *((e, ["ok"]) for e in ("pool.py:1", "pool.py#L1", "pool.py::size", "pool.py#size")),
        ("pool.py#under_load", ["ok"]),
        *((e, ["drift"]) for e in ("docs/gone.md", "docs/load.md#gone", "pool.py#gone", "../x.md")),
        *((e, []) for e in ("https://example.invalid/a#b", "1ea9ecc", "OPS-12", "a/b#12")),
    ],
)
def test_evidence(repo, evidence, verdicts):
    files = {"docs/load.md": "# Results\n", "pool.py": "def size(): ...\ncase('under_load')\n"}
    repo.commit(files, message(f"Evidence: {evidence}"))
    assert [r.claim.verdict for r in run_rule(REFERENCE, repo.root).results] == verdicts


def test_moved_evidence_drifts_until_its_record_is_retired(repo):
    repo.commit({"old.md": "text\n"}, message("Evidence: old.md", "Record-Id: r-moved1"))
    repo.commit({"old.md": None, "new.md": "text\n"})
    [moved] = (result for result in run_rule(REFERENCE, repo.root).results if result.fails)
    assert "moved to new.md" in moved.claim.message
    repo.commit({}, message("Supersedes: r-moved1"))
    assert findings(REFERENCE, repo) == []


def test_the_cache_follows_new_and_rewritten_commits(repo):
    repo.commit({}, message("Limit: a"))
    assert findings(FORMAT, repo) == []
    repo.commit({}, message("Blast: wide"))
    assert findings(FORMAT, repo) == ["commit drift"]
    repo.git("commit", "--amend", "--allow-empty", "-m", message("Blast: local"))
    assert findings(FORMAT, repo) == []


def test_a_damaged_history_is_a_blocker(repo):
    first = repo.commit({}, message("Limit: a"))
    repo.commit({})
    lose_object(repo, first)
    assert "missing-history" in [b.kind for b in run_rule(FORMAT, repo.root).blockers]

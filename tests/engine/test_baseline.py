import json

import pytest

from tests.engine.sample import (
    BASELINE,
    RIGHT,
    SHIFTED,
    UNTRACEABLE,
    outcome,
    register,
    save,
    start,
)


def test_a_registered_claim_gives_0_and_prints_its_reason(repo):
    register(repo)
    done = repo.run("check")
    assert done.returncode == 0
    assert "(registered: kept upstream)" in done.stdout


def test_an_entry_cannot_waive_drift(repo):
    register(repo)
    # The very claim that was registered is now refuted: its file exists, and is too short.
    repo.write({"upstream/codec.py": "VERSION = 1\n"})
    report = repo.report()
    assert report["exit_code"] == 1
    assert report["summary"]["waived"] == 0


def test_drift_is_refused_and_nothing_is_written(repo):
    start(repo)
    repo.write({"app.py": SHIFTED})
    done = repo.run("baseline", "add", "--reason", "later")
    assert (done.returncode, "drift cannot be registered" in done.stderr) == (1, True)
    assert not (repo.root / BASELINE).exists()


def test_more_entries_than_frozen_count_gives_2(repo):
    save(repo, register(repo) | {"frozen_count": 0})
    assert outcome(repo) == (2, ["baseline-over-count"])


def test_fewer_entries_than_frozen_count_is_a_notice(repo):
    save(repo, register(repo) | {"frozen_count": 3})
    report = repo.report()
    assert report["exit_code"] == 0
    assert "2 more entries" in report["notices"][0]


@pytest.mark.parametrize(
    "guide",
    [
        RIGHT,
        RIGHT + UNTRACEABLE.replace("40", "40-90"),
        RIGHT + UNTRACEABLE.replace("follows", "ignores"),
        RIGHT + "\n## Elsewhere\n" + UNTRACEABLE,
    ],
    ids=["removed", "widened", "reworded", "moved"],
)
def test_a_stale_entry_gives_2_until_it_is_pruned(repo, guide):
    register(repo)
    repo.write({"guide.md": guide})
    assert outcome(repo) == (2, ["stale-baseline-entry"])
    assert repo.run("baseline", "prune").returncode == 0
    pruned = json.loads(repo.read(BASELINE))
    assert (pruned["frozen_count"], pruned["entries"]) == (0, [])


def test_an_edit_elsewhere_keeps_the_entry(repo):
    register(repo)
    repo.write({"guide.md": RIGHT.replace("\n\n", "\n\nA new opening.\n\n") + UNTRACEABLE})
    assert outcome(repo) == (0, [])


def test_staleness_is_judged_only_for_what_ran(repo):
    register(repo)
    repo.write({"other.md": RIGHT})
    assert outcome(repo, "other.md") == (0, [])


def test_one_entry_waives_one_occurrence(repo):
    start(repo, RIGHT + "\nSee `gone.py:4` and `gone.py:4`.\n")
    repo.run("baseline", "add", "guide.md:5", "--reason", "kept upstream")
    baseline = json.loads(repo.read(BASELINE))
    save(repo, baseline | {"entries": baseline["entries"][:1]})
    summary = repo.report()["summary"]
    assert (summary["waived"], summary["unverified"]) == (1, 1)


def _with_entry(**changes):
    return lambda baseline: json.dumps(baseline | {"entries": [baseline["entries"][0] | changes]})


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda b: json.dumps(b)[:-5], "not valid JSON"),
        (lambda b: json.dumps(b | {"frozen": 1}), "unknown key `frozen`"),
        (lambda b: json.dumps(b | {"version": 2}), "newer stilltrue"),
        (lambda b: json.dumps(b | {"frozen_count": "1"}), "frozen_count"),
        (lambda b: json.dumps(b | {"frozen_count": 2, "entries": b["entries"] * 2}), "duplicate"),
        (lambda b: json.dumps(b)[:-1] + ', "frozen_count": 9}', "repeated"),
        (lambda b: f"<<<<<<< ours\n{json.dumps(b)}\n=======\n>>>>>>> theirs\n", "conflict"),
        (_with_entry(line=3), "unknown key `entries.0.line`"),
        (_with_entry(reason=" "), "must not be blank"),
        (_with_entry(finding=""), "must not be blank"),
        (_with_entry(document="*.md"), "not a glob"),
    ],
)
def test_a_malformed_baseline_gives_2(repo, spoil, complaint):
    start(repo)
    entry = {"rule": "line-citation", "document": "guide.md", "claim": "a.py:1", "key": ""}
    entry |= {"occurrence": 1, "finding": "absent", "reason": "upstream"}
    baseline = {"version": 1, "frozen_count": 1, "frozen_ignores": 0, "entries": [entry]}
    repo.write({BASELINE: spoil(baseline)})
    report = repo.report()
    (blocker,) = report["blockers"]
    assert (report["exit_code"], blocker["kind"]) == (2, "baseline")
    assert complaint in blocker["message"]


def test_one_debt_cannot_be_swapped_for_another(repo):
    register(repo)
    base = repo.commit({})
    repo.write({"guide.md": RIGHT + UNTRACEABLE.replace("codec", "framing")})
    repo.run("baseline", "prune")
    repo.run("baseline", "add", "--reason", "also upstream")
    assert outcome(repo) == (0, [])
    assert outcome(repo, "--since", base) == (2, ["baseline-swap"])


def test_import_registers_the_unverified_and_reports_the_drift(repo):
    start(repo, RIGHT + UNTRACEABLE)
    texts = {"finding": "no symbol", "reason": "known"}
    entries = [
        {"doc_line": 3, "path": "app.py", "cited_start": 5, "cited_end": 6} | texts,
        {"doc_line": 5, "path": "codec.py", "cited_start": 40, "cited_end": 40} | texts,
    ]
    repo.write({"app.py": SHIFTED, "old.json": json.dumps({"frozen_count": 2, "entries": entries})})
    done = repo.run("baseline", "import", "old.json")
    assert "drift, not registered: guide.md:3" in done.stdout
    (entry,) = json.loads(repo.read(BASELINE))["entries"]
    assert (entry["claim"], entry["reason"]) == ("upstream/codec.py:40", "known")


def test_add_refuses_a_path_that_matches_nothing(repo):
    start(repo, RIGHT + UNTRACEABLE)
    done = repo.run("baseline", "add", "giude.md", "--reason", "kept upstream")
    assert (done.returncode, "giude.md matches no file" in done.stderr) == (2, True)

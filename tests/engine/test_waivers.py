"""Inline ignores, `[[external]]`, dated documents and `--since`."""

import pytest

from tests.engine.sample import (
    CODE,
    RIGHT,
    SHIFTED,
    UNTRACEABLE,
    outcome,
    register,
    start,
    waivers,
)

IGNORE = "\n<!-- stilltrue: ignore[line-citation] invented example -->"
EXTERNAL = '[[external]]\npaths = ["upstream/**"]\nreason = "we port it"\n'


def test_an_ignore_covers_the_next_block_only(repo):
    start(repo, RIGHT + IGNORE + UNTRACEABLE + UNTRACEABLE)
    assert waivers(repo.report()) == ["inline", None]


def test_ignores_cover_a_whole_file_and_work_in_comments(repo):
    start(repo, RIGHT)
    whole = IGNORE.replace("ignore", "ignore-file") + UNTRACEABLE + UNTRACEABLE
    comment = "# stilltrue: ignore[line-citation] an example\n# See upstream/codec.py:4\n"
    repo.write({"notes.md": whole, "tool.py": comment})
    assert waivers(repo.report()) == ["inline"] * 3


@pytest.mark.parametrize(
    ("marker", "kind"),
    [
        (IGNORE, "unused-ignore"),
        (IGNORE.replace(" invented example", ""), "bad-ignore"),
        (IGNORE.replace("[line-citation]", ""), "bad-ignore"),
        (IGNORE.replace("line-citation", "citation"), "bad-ignore"),
    ],
)
def test_a_faulty_ignore_is_a_blocker(repo, marker, kind):
    start(repo, RIGHT + marker + "\nNothing is cited here.\n")
    assert outcome(repo) == (2, [kind])


def test_ignored_claims_do_not_make_a_run_meaningful(repo):
    start(repo, IGNORE + UNTRACEABLE)
    assert outcome(repo) == (2, ["no-claims"])


def test_with_a_baseline_ignores_are_frozen_too(repo):
    register(repo)
    repo.write({"notes.md": IGNORE + UNTRACEABLE})
    assert outcome(repo) == (2, ["ignores-over-count"])


def test_external_waives_another_project_s_paths_and_never_our_own(repo):
    repo.commit({"upstream/ours.py": CODE, "stilltrue.toml": EXTERNAL})
    repo.commit({"upstream/ours.py": None})
    start(repo, RIGHT + UNTRACEABLE + "\nSee `upstream/ours.py:2`.\n")
    assert waivers(repo.report("--select", "line-citation")) == ["external", None]


def test_a_dated_document_is_graded_at_its_day_and_never_rewritten(repo):
    wrong = RIGHT.replace("5-6", "1-2")
    repo.commit({"app.py": CODE, "CHANGELOG.md": RIGHT, "adr/001.md": wrong})
    repo.commit({"app.py": SHIFTED, "guide.md": RIGHT.replace("5-6", "9-10")})
    report = repo.report("--fix", "--unsafe-fixes", "--select", "line-citation")
    graded = {r["path"]: (r["verdict"], r["waived"]) for r in report["results"]}
    assert graded["CHANGELOG.md"] == ("ok", "advisory")
    assert graded["adr/001.md"] == ("drift", "advisory")
    assert (report["exit_code"], repo.read("adr/001.md")) == (0, wrong)


@pytest.mark.parametrize(
    ("name", "waiver"),
    [("CHANGELOG-v2.md", "advisory"), ("NEWS.de.md", "advisory"), ("history-api.md", None)],
)
def test_only_a_version_or_a_language_may_follow_a_dated_name(repo, name, waiver):
    repo.commit({"app.py": CODE, name: RIGHT})
    (result,) = repo.report("--select", "line-citation")["results"]
    assert result["waived"] == waiver


@pytest.fixture
def base(repo):
    """A commit that already has one drifted citation."""
    start(repo)
    return repo.commit({"app.py": SHIFTED})


def test_since_waives_old_faults_through_edits_and_renames(repo, base):
    repo.commit({"guide.md": None, "docs/manual.md": RIGHT + "\nMore words.\n"})
    report = repo.report("--since", base)
    assert (report["exit_code"], waivers(report)) == (0, ["since"])


def test_since_fails_on_a_second_copy_of_an_old_fault(repo, base):
    repo.write({"guide.md": RIGHT + RIGHT})
    report = repo.report("--since", base)
    assert (report["exit_code"], waivers(report)) == (1, ["since", None])


def test_since_needs_a_base_that_differs(repo, base):
    assert outcome(repo, "--since", base) == (1, ["identical-base"])
    assert outcome(repo, "--since", "no-such-branch") == (1, ["missing-base"])


def test_since_names_drift_that_a_new_setting_hides(repo):
    base = start(repo)
    shifted = {"app.py": SHIFTED, "new.md": RIGHT.replace("5-6", "9-10")}
    repo.commit(shifted | {"stilltrue.toml": 'exclude = ["guide.md"]\n'})
    (notice,) = repo.report("--since", base)["notices"]
    assert "hides drift: guide.md:3" in notice

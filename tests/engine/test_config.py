import pytest

from tests.engine.sample import RIGHT, UNTRACEABLE, outcome, start


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('exlude = ["a"]', "unknown key `exlude`; the nearest valid key is `exclude`"),
        (
            "[rules.line-citation]\nrequire_subjects = true",
            "nearest valid key is `require-subject`",
        ),
        ('exclude = "vendor/**"', "`exclude`: Input should be a valid list"),
        ('ignore = ["lnik"]', "`link`"),
        ('[[external]]\npaths = ["a/**"]', "`external[0].reason`"),
        ('plugins = ["evil.py"]', "unknown key `plugins`"),
        ("exclude = [", "not valid TOML"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_fault(repo, text, complaint):
    start(repo)
    repo.write({"stilltrue.toml": text})
    report = repo.report()
    (blocker,) = report["blockers"]
    assert report["exit_code"] == 2
    assert blocker["message"].startswith("stilltrue.toml")
    assert complaint in blocker["message"]


def test_pyproject_configures_unless_there_is_a_file_of_our_own(repo):
    start(repo)
    repo.write({"b.md": UNTRACEABLE, "pyproject.toml": '[tool.stilltrue]\nexclude = ["b.md"]\n'})
    assert outcome(repo) == (0, [])
    repo.write({"stilltrue.toml": ""})
    assert outcome(repo) == (2, [])


def test_require_binds_on_whole_runs_only(repo):
    start(repo)
    repo.write({"stilltrue.toml": 'require = ["box-tally"]\n'})
    assert outcome(repo) == (2, ["vacuous-rule"])
    assert outcome(repo, "guide.md") == (0, [])


def test_require_subject_doubts_a_citation_that_is_only_unmoved(repo):
    start(repo, RIGHT + "\nSee also `app.py:2`.\n")
    assert repo.report()["summary"]["unmoved"] == 1
    repo.write({"stilltrue.toml": "[rules.line-citation]\nrequire-subject = true\n"})
    report = repo.report()
    assert (report["exit_code"], report["summary"]["unverified"]) == (2, 1)

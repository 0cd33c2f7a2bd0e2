import tomli_w

from stilltrue.app.project import Project
from stilltrue_rules.verbs.feeds import registries_fed_by
from stilltrue_rules.verbs.proposals import propose_registries
from stilltrue_rules.verbs.verb_registry import RULE
from tests.verbs.projects import APP, CLI, report_of, write
from tests.verbs.test_verb_registry import FIVE_COPIES

SPLIT = {
    "app/cli.py": CLI.replace("    parser.parse", "    more.add(verbs)\n    parser.parse")
    + "from app import more\n",
    "app/more.py": 'def add(to):\n    to.add_parser("clean")\n    to.add_parser("serve")\n',
}


def test_a_path_feeds_the_registries_that_are_read_from_it(tmp_path):
    with Project(str(write(tmp_path, FIVE_COPIES | SPLIT))) as project:
        workspace = project.open()
        (feed,) = registries_fed_by(workspace, "app/more.py")
        assert (feed.name, feed.source, feed.is_source) == (
            "verbs",
            "the commands of app/cli.py",
            True,
        )
        assert feed.copies[3] == "the table in docs/reference.md under “Commands”"
        assert not registries_fed_by(workspace, "README.md")[0].is_source
        assert registries_fed_by(workspace, "app/__init__.py") == []


def test_proposals_are_the_near_copies_and_they_run(tmp_path):
    files = SPLIT | {
        "README.md": "# App\n\nFive verbs. Run these two commands.\n\n"
        "## Start\n\n- `build`\n- `run`\n\n"
        "## Commands\n\n|Verb|\n|-|\n|`build`|\n|`run`|\n|`remote`|\n|`clean`|\n",
        "tests/test_cli.py": 'VERBS = "build run remote clean serve".split()\n'
        'SLOW_VERBS = ["run"]\n',
    }
    with Project(str(write(tmp_path, APP | files))) as project:
        (table,) = propose_registries(project.open())
    assert table["copies"] == [
        {"count": "README.md", "pattern": r"(\w+) verbs\b"},
        {"table": "README.md", "section": "Commands"},
        {"python": "tests/test_cli.py::VERBS"},
    ]
    report = report_of(
        RULE, tmp_path, files | {"stilltrue.toml": tomli_w.dumps({"registry": [table]})}
    )
    assert [result.claim.verdict for result in report.results] == ["ok", "drift", "ok"]
    assert report.blockers == ()


def test_nothing_is_proposed_without_a_copy(tmp_path):
    with Project(str(write(tmp_path, APP | {"README.md": "Run `app build`.\n"}))) as project:
        assert propose_registries(project.open()) == []

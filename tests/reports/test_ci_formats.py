import json
import re
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from msgspec.structs import replace

from stilltrue.cli.check import FORMATS
from stilltrue.cli.main import run
from stilltrue.model.report import Report
from stilltrue.reports import github_summary
from tests.cited import FILES, MOVED
from tests.reports.awkward import MARKUP, PATH, REPORT, rendered

MANY = replace(REPORT, results=REPORT.results * 6)


def commands(text):
    """Each workflow command as GitHub's runner reads it: name, properties, message."""
    for name, listed, message in re.findall(r"^\s*::(\w+) ?(.*?)::(.*)", text, re.MULTILINE):
        properties = (pair.split("=", 1) for pair in listed.split(","))
        yield name, {key: unquote(value) for key, value in properties}, unquote(message)


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_format_names_the_line_to_change_in_a_shallow_clone(format_name, repo, capsys):
    repo.commit(FILES | {"README.md": "See `client.py:4`.\n"})
    repo.commit({"other.py": "pass\n"})
    repo.git("clone", "--depth=1", repo.root.as_uri(), "../shallow")
    assert run(["-C", f"{repo.root}/../shallow", "check", "--format", format_name]) == 2
    output = capsys.readouterr().out
    assert "fetch-depth: 0" in output and "GIT_DEPTH: 0" in output


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_format_shows_a_run_that_could_not_start(format_name, repo, capsys):
    repo.write({"stilltrue.toml": "exclud = []\n"})
    assert run(["-C", str(repo.root), "check", "--format", format_name]) == 2
    assert "the nearest valid key is" in capsys.readouterr().out


def test_github_lists_blockers_first_and_text_cannot_forge_a_command():
    text = rendered("github")
    names = [name for name, _, _ in commands(text)]
    assert names == ["error", "error", "notice", "warning", "warning", "error", "error"]
    assert "\r" not in text and "\x1b" not in text
    assert text.splitlines()[-1].startswith("Exit 1:")


def test_github_places_an_annotation():
    *_, (_, two_lines, _), (_, one_line, message), (_, commit, _) = commands(rendered("github"))
    assert one_line == {
        "title": "stilltrue drift [second]",
        "file": PATH,
        "line": "3",
        "endLine": "3",
        "col": "5",
        "endColumn": "12",
    }
    assert message.startswith(f"{PATH}:3:5: moved {MARKUP}")
    assert "col" not in two_lines and "file" not in commit


def test_github_says_when_it_will_not_show_every_annotation():
    assert "shows only 10" in rendered("github", MANY)
    assert "shows only 10" not in rendered("github")


def test_the_step_summary_is_appended_only_for_the_github_format(repo, tmp_path):
    repo.commit(FILES)
    repo.write(MOVED)
    summary = tmp_path / "summary.md"
    summary.write_text("earlier\n")
    for format_name in ("json", "github"):
        repo.run("check", "--format", format_name, env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert summary.read_text().startswith("earlier\n## stilltrue: drift\n")
    assert summary.read_text().count("README.md:1:41") == 1


def test_the_step_summary_keeps_text_as_text():
    markdown = rendered("github_summary")
    page = cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)
    tags = set(re.findall(r"<(\w+)", page))
    assert tags == {"h2", "p", "br", "table", "tr", "th", "td", "b", "i", "code"}
    assert page.count("<b>blocker</b>") == 2 and "(waived: baseline)" in page


def test_the_step_summary_stays_under_its_size_limit(monkeypatch):
    monkeypatch.setattr(github_summary, "MAX_BYTES", 3000)
    markdown = rendered("github_summary", MANY)
    left_out = int(re.search(r"and (\d+) more", markdown)[1])
    assert len(markdown.encode()) < 4000
    assert markdown.count("<tr><td>") - 1 + left_out == 3 + 5 * 6


def test_gitlab_has_the_fields_that_code_quality_requires():
    issues = json.loads(rendered("gitlab"))
    assert [(i["check_name"], i["severity"], i["location"]["lines"]["begin"]) for i in issues] == [
        ("no-place", "blocker", 1),
        ("unused-ignore", "blocker", 8),
        ("first", "minor", 1),
        ("first", "minor", 1),
        ("second", "major", 3),
        ("second", "major", 1),
    ]
    assert issues[4]["location"]["path"] == PATH and MARKUP in issues[4]["description"]
    assert len({issue["fingerprint"] for issue in issues}) == len(issues)


@pytest.mark.parametrize(("everything", "tests", "skipped"), [(False, "7", "0"), (True, "8", "1")])
def test_junit_counts_drift_as_failures_and_the_unverified_as_errors(everything, tests, skipped):
    root = fromstring(rendered("junit", everything=everything))
    counts = {"tests": tests, "failures": "2", "errors": "4", "skipped": skipped}
    assert root.attrib == {"name": "stilltrue"} | counts
    names = {(case.get("classname"), case.get("name")) for case in root.iter("testcase")}
    assert len(names) == int(tests)
    assert MARKUP in root.find(".//failure").get("message")


def test_junit_is_never_without_a_test():
    assert fromstring(rendered("junit", Report())).get("tests") == "1"


def test_a_report_that_cannot_be_written_is_an_error(repo):
    repo.commit(FILES)
    done = repo.run("check", "--format", "junit", "--output", "no/such/report.xml")
    assert done.returncode == 2 and "cannot write" in done.stderr

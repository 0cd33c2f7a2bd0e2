"""Exit codes and reports, through the installed command."""

import os
import pty
import subprocess

import pytest

from tests.conftest import COMMAND
from tests.engine.sample import CODE, RIGHT, SHIFTED, UNTRACEABLE, outcome, start

CRASHING_RULE = """
from stilltrue import Docs, Rule

RULE = Rule(id="broken", docs=Docs(summary="Fails."), check=lambda workspace: 1 / 0)
"""


def test_a_true_claim_gives_0_and_the_closing_lines(repo):
    start(repo)
    done = repo.run("check", "--select", "line-citation")
    assert done.returncode == 0
    checked, counts, vacuity, verdict = done.stdout.splitlines()
    assert checked == "checked=1 of 1 extracted"
    assert counts == "ok=1 drift=0 unverified=0 waived=0"
    assert vacuity == "Non-vacuity: PASS"
    assert verdict.startswith("Exit 0")


def test_drift_gives_1_and_shows_the_passage_both_versions_and_the_repair(repo):
    start(repo)
    repo.write({"app.py": SHIFTED})
    done = repo.run("check")
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines[0].startswith("guide.md:3:33: drift [line-citation]")
    assert lines[2].index("^") == lines[1].index("app.py")
    assert lines[3:5] == ["  when cited (app.py:5-6):", "      5 | def close(socket):"]
    assert lines[6:8] == ["  now (app.py:5-6):", "      5 | def connect():"]
    assert "  fix: change it to 9-10" in lines
    assert repo.read("guide.md") == RIGHT


def test_an_absent_source_is_unverified_and_gives_2(repo):
    start(repo, RIGHT + UNTRACEABLE)
    report = repo.report()
    assert (report["exit_code"], report["blockers"]) == (2, [])
    assert report["summary"]["unverified"] == 1


def test_an_unreadable_document_gives_2_and_names_the_cause(repo):
    start(repo)
    repo.write({"notes.md": "See app.py:1".encode("utf-16")})
    assert outcome(repo) == (2, ["unreadable-document"])
    assert "UTF-16" in repo.run("check").stdout


def test_no_claims_gives_2(repo):
    repo.commit({"guide.md": "# Guide\n"})
    assert outcome(repo) == (2, ["no-claims"])
    assert "Non-vacuity: FAIL" in repo.run("check").stdout


def test_drift_with_a_blocker_gives_1_and_prints_both(repo):
    start(repo)
    repo.write({"app.py": SHIFTED, "notes.md": b"\0"})
    done = repo.run("check")
    assert done.returncode == 1
    assert "drift [line-citation]" in done.stdout
    assert "blocker [unreadable-document]" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        (["guide.md", "missing.md"], "no-such-path"),
        (["--select", "line-citation,box-tally"], "vacuous-rule"),
        (["--select", "line-citatoin"], "usage"),
        (["--baseline", "missing.json"], "baseline"),
        (["--config", "missing.toml"], "configuration"),
    ],
)
def test_asking_for_what_is_not_there_is_a_blocker(repo, arguments, kind):
    start(repo)
    assert outcome(repo, *arguments) == (2, [kind])


def test_a_crashed_rule_is_a_blocker_and_the_others_still_report(repo):
    start(repo)
    repo.write({"plugin.py": CRASHING_RULE})
    report = repo.report("--plugin", "plugin.py")
    assert (report["exit_code"], report["blockers"][0]["kind"]) == (2, "rule-crashed")
    assert report["summary"]["ok"] >= 1


def test_paths_narrow_the_claims_and_not_what_they_cite(repo):
    repo.commit({"app.py": CODE, "guide.md": RIGHT, "docs/other.md": RIGHT})
    repo.write({"app.py": SHIFTED})
    report = repo.report("other.md", "--select", "line-citation", cwd="docs")
    assert [(r["path"], r["verdict"]) for r in report["results"]] == [("docs/other.md", "drift")]


def test_json_has_the_contract_s_shape_and_is_stable(repo):
    start(repo)
    repo.write({"app.py": SHIFTED})
    (result,) = repo.report("--select", "line-citation")["results"]
    place = {"path": "guide.md", "line": 3, "end_line": 3, "end_column": 43}
    assert result.items() >= (place | {"column": 33, "waived": None}).items()
    assert result["basis"] == ["history", "subject"]
    assert result["cited"] == {"path": "app.py", "start": 5, "end": 6}
    assert result["actual"] == {"path": "app.py", "start": 9, "end": 10}
    assert result["fix"]["edits"] == [place | {"column": 40, "text": "9-10"}]
    command = ("check", "--format", "json")
    assert repo.run(*command).stdout == repo.run(*command, "--no-cache").stdout


def test_findings_with_one_cause_are_grouped(repo):
    start(repo, RIGHT + UNTRACEABLE + UNTRACEABLE.replace("40", "90"))
    text = repo.run("check").stdout
    assert text.count("is not in this repository") == 1
    assert "2 claims" in text


def test_ignored_vendored_and_excluded_files_make_no_claims(repo):
    start(repo)
    files = dict.fromkeys(("build/a.md", "vendor/b.md", "c.md", "d.md"), UNTRACEABLE)
    settings = {
        ".gitignore": "build/\n",
        ".gitattributes": "c.md linguist-generated\n",
        "stilltrue.toml": 'exclude = ["d.md"]\n',
    }
    repo.write(files | settings)
    report = repo.report()
    assert (report["exit_code"], report["summary"]["passed_over"]) == (0, 2)


def test_outside_git_the_sentence_still_counts_and_ignores_hold(folder):
    folder.write({"app.py": CODE, "guide.md": RIGHT, ".gitignore": "b.md", "b.md": UNTRACEABLE})
    assert outcome(folder) == (0, [])
    folder.write({"guide.md": RIGHT + "\nSee `app.py:2` too.\n"})
    assert outcome(folder) == (2, ["missing-history"])


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(repo, no_color, coloured):
    start(repo)
    screen, terminal = pty.openpty()
    environment = repo.environment() | {"NO_COLOR": no_color, "TERM": "xterm", "FORCE_COLOR": ""}
    subprocess.run([COMMAND, "check"], cwd=repo.root, env=environment, stdout=terminal, check=True)
    assert (b"\x1b[" in os.read(screen, 4096)) == coloured
    os.close(screen)
    os.close(terminal)

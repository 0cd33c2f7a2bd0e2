"""Third-party rules, starting with the tutorial exactly as it is printed."""

import re
import shlex
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import stilltrue

PAGE = (Path(__file__).parents[1] / "docs/writing-rules.md").read_text(encoding="utf-8")
RULE, COMMANDS, TESTS, PACKAGING = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.S | re.M)
DRIFTED = {
    "README.md": "It requires Python 3.11.\n",
    "pyproject.toml": '[project]\nrequires-python = ">=3.12"\n',
}
ONLY = ("--select", "python-version")


def verdicts(report):
    return [(r["rule"], r["verdict"], r["waived"]) for r in report["results"]]


@pytest.fixture
def plugin(tmp_path):
    path = tmp_path / "python_version.py"
    path.write_text(RULE)
    return path


def test_the_tutorial_rule_is_under_thirty_lines():
    assert len(RULE.splitlines()) < 30


def test_the_tutorial_commands_find_and_repair(repo):
    repo.commit(DRIFTED | {"python_version.py": RULE})
    found, fixed = (repo.run(*shlex.split(line)[2:]) for line in COMMANDS.splitlines())
    assert (found.returncode, fixed.returncode) == (1, 0)
    assert "README.md:1:20: drift [python-version] pyproject.toml requires 3.12" in found.stdout
    assert repo.read("README.md") == "It requires Python 3.12.\n"
    assert repo.git("status", "--porcelain", "--ignored") == "M README.md"


def test_the_tutorial_tests_pass(folder):
    folder.write({"python_version.py": RULE, "test_python_version.py": TESTS})
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=folder.root, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout


@pytest.mark.parametrize("whole_module", [False, True])
def test_an_installed_rule_runs_until_it_is_uninstalled(repo, tmp_path, whole_module):
    ((group, points),) = tomllib.loads(PACKAGING)["project"]["entry-points"].items()
    ((name, target),) = points.items()
    site = tmp_path / "site-packages"
    site.mkdir()
    env = {"PYTHONPATH": str(site)}
    repo.commit(DRIFTED)
    assert "python-version" not in repo.run("check", env=env).stdout

    (site / "python_version.py").write_text(RULE)
    (info := site / "rules-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: rules\nVersion: 1\n")
    target = target.partition(":")[0] if whole_module else target
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {target}\n")
    assert ("python-version", "drift", None) in verdicts(repo.report(env=env))
    assert "Documents name the Python" in repo.run("rule", "python-version", env=env).stdout

    info.rename(tmp_path / "uninstalled")
    assert "python-version" not in repo.run("check", env=env).stdout


def test_editing_a_plugin_is_not_hidden_by_the_cache(repo, plugin):
    repo.commit(DRIFTED)
    assert repo.report("--plugin", plugin, *ONLY)["exit_code"] == 1
    plugin.write_text(RULE.replace("said[1] == declared[1]", "said[1] != declared[1]"))
    assert repo.report("--plugin", plugin, *ONLY)["exit_code"] == 0


def test_the_engine_waives_for_a_plugin(repo, plugin):
    marker = "<!-- stilltrue: ignore[python-version] the old release -->\n"
    repo.commit(DRIFTED | {"README.md": marker + DRIFTED["README.md"]})
    report = repo.report("--plugin", plugin, *ONLY)
    assert verdicts(report) == [("python-version", "drift", "inline")]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (None, "cannot be loaded"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(1)", "cannot be loaded"),
        ("x = 1", "defines no Rule"),
        (RULE + "TWIN = Rule(RULE.id, RULE.docs, RULE.check)", "two rules have the id"),
    ],
    ids=["missing", "syntax", "exits", "empty", "twins"],
)
def test_a_bad_plugin_is_exit_2(repo, source, said):
    repo.commit(DRIFTED | ({"bad.py": source} if source else {}))
    done = repo.run("check", "--plugin", "bad.py")
    assert (done.returncode, done.stderr) == (2, "")
    assert said in done.stdout


def test_a_crash_is_a_blocker_and_other_rules_still_report(repo, plugin):
    repo.commit(DRIFTED)
    plugin.write_text(RULE + 'BROKEN = Rule("broken", RULE.docs, lambda workspace: 1 / 0)')
    report = repo.report("--plugin", plugin)
    assert [blocker["kind"] for blocker in report["blockers"]] == ["rule-crashed"]
    assert ("python-version", "drift", None) in verdicts(report)


def test_configuration_cannot_name_a_plugin(repo):
    repo.commit({"stilltrue.toml": 'plugin = ["rule.py"]\n', "rule.py": "open('ran', 'w')"})
    assert repo.run("check").returncode == 2
    assert not (repo.root / "ran").exists()


def test_the_page_names_the_whole_api():
    # Only the application raises RefusedError at the user; it is public for a family's operations.
    names = set(stilltrue.__all__) - {"RefusedError"}
    assert [name for name in sorted(names) if not re.search(rf"`{name}\b", PAGE)] == []


def test_the_modules_on_the_page_have_what_it_names():
    named = re.findall(r"`(stilltrue\.(?:syntax\.\w+|testing))\.(\w+)`", PAGE)
    assert named
    for module, name in named:
        assert hasattr(import_module(module), name)

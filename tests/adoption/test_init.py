import errno
import os
import shutil
import sysconfig
import tomllib

import pytest
import yaml

from tests.cited import CODE, FILES, MOVED, README
from tests.tools import needs

HOOKS = ".pre-commit-config.yaml"
OTHER = "- repo: meta\n  hooks:\n  - id: identity\n"


def steps(output):
    return [line.strip() for line in output.rpartition("\n\n")[2].splitlines()[1:]]


def own_hook(repo, name=HOOKS):
    load = tomllib.loads if name.endswith(".toml") else yaml.safe_load
    return load(repo.read(name))["repos"][-1]["hooks"][0]


def contents(repo):
    return {name: repo.read(name) for name in repo.git("ls-files", "-co").splitlines()}


@pytest.mark.parametrize(
    ("runner", "existing"),
    [
        pytest.param("pre-commit", {}, marks=needs("pre-commit")),
        pytest.param("prek", {"prek.toml": ""}, marks=needs("prek")),
    ],
)
def test_its_steps_lead_to_a_hook_that_fails_only_on_new_drift(
    runner, existing, repo, stilltrue, shell
):
    repo.commit(FILES | existing | {"old.py": CODE, "old.md": README.replace("client", "old")})
    repo.commit({"old.py": "\n" + CODE})
    code, output = stilltrue("init")
    assert code == 0 and "it lets 1 older finding through" in output
    assert steps(output)[0] == f"{runner} install" and len(steps(output)) == 3
    code, output = shell("\n".join(steps(output)))
    assert code == 0 and "Passed" in output
    assert stilltrue("doctor")[1].endswith("\nReady.\n")
    repo.write(MOVED)
    code, output = shell("git commit -am Move")
    assert code == 1 and "README.md:1" in output and "old.md" not in output


def test_a_clean_repository_gets_a_hook_that_checks_everything(repo, stilltrue):
    repo.commit(FILES)
    assert stilltrue("init")[0] == 0
    assert own_hook(repo)["entry"] == "stilltrue check"


def test_a_second_run_changes_nothing_and_names_the_same_steps(repo, stilltrue):
    repo.commit(FILES)
    _, first = stilltrue("init")
    written = contents(repo)
    code, second = stilltrue("init")
    assert code == 0 and "wrote nothing" in second
    assert contents(repo) == written and steps(second) == steps(first)


@pytest.mark.parametrize(
    "config",
    [{"stilltrue.toml": "# ours\n"}, {"pyproject.toml": "[tool.stilltrue]\ndated = []\n"}],
)
def test_an_existing_configuration_is_left_alone(config, repo, stilltrue):
    repo.commit(FILES | config)
    stilltrue("init")
    assert repo.git("status", "--short") == f"?? {HOOKS}"


def test_it_works_from_a_subfolder_before_the_first_commit(repo, stilltrue):
    repo.write(FILES | {"sub/notes.txt": ""})
    code, output = stilltrue("init", root=repo.root / "sub")
    assert code == 0 and f"git add ../stilltrue.toml ../{HOOKS}" in steps(output)


def test_it_proposes_what_the_repository_shows(repo, stilltrue):
    upstream = "".join(f"- `engine/part{n}.ts:3`\n- `engine/part{n}.ts:9`\n" for n in range(5))
    dated = ("CHANGELOG.md", "docs/adr/001.md", "plans/2024-05-01-retry.md")
    repo.commit(
        FILES
        | dict.fromkeys(dated, "Done.\n")
        | {"README.md": f"{README}\n" * 5, "port.md": f"{upstream}- `clinet.py:4`\n"}
    )
    assert stilltrue("init")[0] == 0
    config = tomllib.loads(repo.read("stilltrue.toml"))
    assert config["require"] == ["line-citation", "path-reference"]
    assert config["dated"] == ["/CHANGELOG.md", "docs/adr/**/*.md", "plans/[12][0-9][0-9][0-9]*.md"]
    assert [entry["paths"] for entry in config["external"]] == [["*.ts"]]
    assert "`clinet.py` is not in this repository" in stilltrue("check")[1]


def test_a_proposed_registry_catches_the_next_command(repo, stilltrue):
    def program(verbs):
        lines = (
            "import argparse\ndef main():",
            "parser = argparse.ArgumentParser()",
            "commands = parser.add_subparsers()",
            *(f'commands.add_parser("{verb}")' for verb in verbs.split()),
            "parser.parse_args()",
        )
        return {"kv.py": "\n    ".join(lines)}

    project = '[project]\nname = "kv"\nscripts = { kv = "kv:main" }\n'
    files = {"pyproject.toml": project, "kv.md": "It has 5 commands.\n"}
    repo.commit(FILES | files | program("get put drop list copy"))
    code, output = stilltrue("init")
    assert code == 0 and "registry: kv commands" in output
    repo.write(program("get put drop list copy scan"))
    code, output = stilltrue("check")
    assert code == 1 and "kv.md:1" in output


def test_the_hook_starts_from_the_default_branch_where_that_is_enough(repo, stilltrue):
    repo.commit(FILES)
    trunk = repo.commit(MOVED)
    repo.git("update-ref", "refs/remotes/origin/HEAD", trunk)
    repo.commit({"other.py": "pass\n"})
    stilltrue("init")
    assert own_hook(repo)["entry"] == f"stilltrue check --since {trunk[:12]}"


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        (f"# ours\nrepos:\n{OTHER}", ""),
        (f"repos:\n{OTHER}".rstrip(), ""),
        (f"\ufeffrepos:\n{OTHER}".replace("\n", "\r\n"), ""),
        (f"# 🙂 設定\nrepos:\n{OTHER}", "\n# for the service\nci:\n  skip: []\n"),
        ("repos:\n    -   repo: meta\n        hooks: [{id: identity}]\n", ""),
    ],
)
def test_the_hook_is_added_last_and_every_byte_stays(head, tail, repo, stilltrue):
    repo.commit(FILES | {HOOKS: head + tail})
    assert stilltrue("init")[0] == 0
    text = repo.read(HOOKS)
    assert text.startswith(head) and text.endswith(tail)
    assert text.count("\r") in (0, text.count("\n"))
    assert own_hook(repo)["always_run"] is True


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (HOOKS, "repos: []\n"),
        (HOOKS, ""),
        (HOOKS, "---\nfail_fast: true"),
        (HOOKS, "# none yet\nrepos:\n"),
        ("prek.toml", '[[repos]]\nrepo = "meta"\nhooks = [{ id = "identity" }]\n'),
    ],
)
def test_the_hook_is_added_to_other_layouts(name, text, repo, stilltrue):
    repo.commit(FILES | {name: text})
    assert stilltrue("init")[0] == 0
    assert own_hook(repo, name)["id"] == "stilltrue"


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({HOOKS: "repos: [\n"}, "cannot be parsed"),
        ({HOOKS: "# ours\n\trepos:\n"}, "(at line 2)"),
        ({HOOKS: "rev: 2024-13-45\n"}, "cannot be parsed"),
        ({"prek.toml": "[[repos\n"}, "prek.toml cannot be parsed"),
        ({HOOKS: "repos: 3\n"}, "is not valid"),
        ({HOOKS: "repos: [{repo: meta, hooks: []}]\n"}, "add this to its `repos` yourself"),
        ({f"{HOOKS}/inside": ""}, HOOKS),
        ({"stilltrue.toml": "exclud = []\n"}, "unknown key `exclud`"),
        ({"stilltrue.toml": 'require = ["box-tally"]\n'}, "box-tally"),
        ({"baselines/stilltrue.json": "{"}, "is not a valid baseline"),
        ({"broken.md": "\0"}, "broken.md"),
        ({"README.md": "Nothing.\n"}, "nothing here makes a claim"),
    ],
)
def test_a_sabotaged_file_is_named_and_kept(files, complaint, repo, stilltrue):
    repo.commit(FILES | files)
    code, output = stilltrue("init")
    assert code == 2 and complaint in output and "Not ready" in output
    assert repo.git("diff") == "" and "git commit" not in output


def test_a_shallow_clone_gets_no_configuration(repo, stilltrue):
    repo.commit(FILES)
    repo.commit(MOVED)
    repo.git("clone", "--depth=1", repo.root.as_uri(), "../shallow")
    code, output = stilltrue("init", root=repo.root / "../shallow")
    assert code == 2 and steps(output) == ["git fetch --unshallow"]
    assert not (repo.root / "../shallow/stilltrue.toml").exists()


def test_outside_git_nothing_is_written(folder, stilltrue):
    folder.write(FILES)
    code, output = stilltrue("init", root=folder.root)
    assert code == 2 and "not a git repository" in output
    assert sorted(os.listdir(folder.root)) == sorted(FILES)


def test_another_hook_manager_is_told_what_to_run(repo, stilltrue):
    repo.commit(FILES)
    repo.git("config", "core.hooksPath", ".githooks")
    code, output = stilltrue("init")
    assert code == 2 and "have its pre-commit hook run `stilltrue check`" in output
    repo.write({".githooks/pre-commit": "#!/bin/sh\nstilltrue check\n"})
    code, output = stilltrue("init")
    assert code == 2 and steps(output) == ["chmod +x .githooks/pre-commit"]
    (repo.root / ".githooks/pre-commit").chmod(0o755)
    assert stilltrue("init")[0] == 0


def test_a_hook_that_would_fail_is_a_failure(repo, stilltrue):
    repo.commit(FILES)
    stilltrue("init")
    repo.write(MOVED)
    code, output = stilltrue("init")
    assert code == 2 and "the hook would fail now, on 1 finding" in output


def test_a_hook_with_a_plugin_is_not_run_and_not_called_passing(repo, stilltrue):
    repo.commit(FILES)
    stilltrue("init")
    repo.write({HOOKS: repo.read(HOOKS).replace(" check", " check --plugin rule.py")})
    _, output = stilltrue("init")
    assert "was not tried" in output and "stilltrue check --plugin rule.py" in steps(output)


def test_a_missing_or_broken_command_is_reported(repo, stilltrue, tmp_path, monkeypatch):
    repo.commit(FILES)
    (programs := tmp_path / "bin").mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(programs))
    code, output = stilltrue("init")
    assert code == 0 and "is not on PATH" in output
    assert sysconfig.get_path("scripts") in steps(output)[0]
    assert steps(output)[1:3] == ["pip install pre-commit", "pre-commit install"]
    (programs / "stilltrue").write_text("#!/no/such/python\n")
    (programs / "stilltrue").chmod(0o755)
    code, output = stilltrue("init")
    assert code == 2 and "which is broken" in output


def test_a_configuration_that_cannot_be_written_is_a_failure(repo, stilltrue, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    repo.commit(FILES)
    monkeypatch.setattr(os, "fsync", full_disk)
    code, output = stilltrue("init")
    assert code == 2 and "cannot write stilltrue.toml" in output
    assert repo.git("status", "--short") == ""


def test_agents_are_set_up_once_and_their_files_are_in_the_steps(repo, stilltrue, shell):
    repo.commit(FILES)
    code, output = stilltrue("init", "--agents")
    assert code == 0 and "wrote .git/hooks/commit-msg" in output
    assert shell("\n".join(steps(output)[-2:]))[0] == 0
    assert repo.git("status", "--short") == "" and ".mcp.json" in contents(repo)
    assert "wrote nothing" in stilltrue("init", "--agents")[1]


def test_agents_that_cannot_be_set_up_are_a_failure(repo, stilltrue):
    repo.commit(FILES | {".mcp.json": "{"})
    code, output = stilltrue("init", "--agents")
    assert code == 2 and ".mcp.json is not valid" in output

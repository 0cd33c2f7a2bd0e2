"""Git as people have it. Each set-up gives the plain clone's report, or says what it lacks."""

import re
import shutil
import subprocess

import pytest

from stilltrue.app.project import Project
from stilltrue.workspace.git import Git, GitError
from stilltrue.workspace.pulse import pulse
from tests.conftest import Repo
from tests.robustness.shop import (
    CART,
    DRIFT,
    FILES,
    GUIDE,
    MOVED,
    REPAIRED,
    blockers,
    checked,
    findings,
    fixed,
)


def clone(origin, *options):
    origin.git("config", "uploadpack.allowFilter", "true")
    target = origin.root.with_name("clone")
    command = ["git", "clone", "--quiet", *options, origin.root.as_uri(), target]
    subprocess.run(command, env=origin.environment() | {"GIT_NO_LAZY_FETCH": "0"}, check=True)
    return Repo(target, git=False)


def follow_the_advice(repo, report):
    (blocker,) = report.blockers
    assert blocker.kind == "missing-history"
    repo.git(*re.search("`git (.*?)`", blocker.message)[1].split())


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_without_history_says_how_to_get_it_and_fetches_nothing(drifted, option):
    partial = clone(drifted, option)
    objects = partial.git("count-objects", "-v")
    report = checked(partial.root)
    assert partial.git("count-objects", "-v") == objects
    # The sentence alone refutes the first citation; only history can settle the second.
    assert findings(report)[:2] == ["docs/guide.md:3 drift", "docs/guide.md:5 unverified"]
    follow_the_advice(partial, report)
    assert checked(partial.root) == checked(drifted.root)


def test_a_linked_worktree_has_its_own_verdicts(drifted, tmp_path):
    drifted.git("worktree", "add", "--quiet", "--detach", str(tmp_path / "linked"), "HEAD~")
    assert findings(checked(drifted.root)) == DRIFT
    assert checked(tmp_path / "linked").exit_code == 0
    (tmp_path / "linked/shop/cart.py").write_text(MOVED)
    assert fixed(tmp_path / "linked").exit_code == 0
    assert drifted.read("docs/guide.md") == GUIDE


@pytest.mark.parametrize("initialised", [True, False])
def test_a_submodule_is_another_repository(drifted, tmp_path, initialised):
    outer = Repo(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(drifted.root), "lib")
    outer.commit({"README.md": "`total` is `lib/shop/cart.py:6`; see [it](lib/docs/guide.md).\n"})
    if initialised:
        assert checked(outer.root / "lib") == checked(drifted.root)
    else:
        outer.git("submodule", "deinit", "--all")
    report = checked(outer.root)
    assert {(r.claim.path, r.claim.verdict) for r in report.results} == {
        ("README.md", "unverified")
    }


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_reads_the_rest_from_git(drifted, index):
    (drifted.root / "shop/alias.py").symlink_to("cart.py")
    drifted.commit({"docs/more.md": "`total` is `shop/alias.py:6`.\n\nSee `elsewhere/far.py:3`.\n"})
    drifted.run("baseline", "add", "--reason", "another project")
    drifted.commit({})
    whole = checked(drifted.root)
    assert whole.summary.waivers == {"baseline": 1}
    drifted.git("sparse-checkout", "set", index, "docs")
    assert not (drifted.root / "shop").exists()
    assert checked(drifted.root, cache=False) == checked(drifted.root) == whole


def test_a_sparse_and_blobless_clone_checks_what_it_has_and_names_the_rest(repo):
    repo.commit(FILES | {"far/away.md": "Far.\n", "README.md": "`total` is `shop/cart.py:4`.\n"})
    partial = clone(repo, "--filter=blob:none", "--sparse")
    report = checked(partial.root)
    assert (report.exit_code, findings(report)[0]) == (2, "README.md:1 unverified")
    assert [blocker.path for blocker in report.blockers] == ["docs/guide.md", "far/away.md"]
    partial.git("fetch", "--refetch", "--no-filter")
    assert checked(partial.root) == checked(repo.root)


def test_a_sparse_checkout_is_fixed_as_far_as_it_is_there(drifted):
    drifted.git("sparse-checkout", "set", "docs")
    assert findings(fixed(drifted.root)) == ["shop/cart.py:11 drift"]
    assert drifted.read("docs/guide.md") == REPAIRED
    assert not (drifted.root / "shop").exists()


@pytest.mark.parametrize("staged", [True, False])
def test_before_the_first_commit(repo, staged):
    repo.write(FILES)
    if staged:
        repo.git("add", "--all")
    assert checked(repo.root).exit_code == 0
    repo.write({"shop/cart.py": MOVED})
    assert "docs/guide.md:3 drift" in findings(checked(repo.root))


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_stopped_at_a_conflict(repo, command):
    repo.commit({"shop/cart.py": CART, "notes.txt": "base\n"})
    repo.git("switch", "--quiet", "--create", "guide")
    repo.commit({"docs/guide.md": GUIDE, "notes.txt": "theirs\n"})
    repo.git("switch", "--quiet", "main")
    repo.commit({"shop/cart.py": MOVED, "notes.txt": "ours\n"})
    with pytest.raises(RuntimeError, match="CONFLICT"):
        repo.git(command, "guide")
    # A picked commit is written anew, so history has nothing against a bare number in it.
    wanted = [DRIFT[0], DRIFT[2]] if command == "cherry-pick" else DRIFT
    assert findings(checked(repo.root)) == wanted


def test_a_subfolder_gives_the_same_report_and_its_paths_are_relative_to_it(drifted):
    assert checked(drifted.root / "docs") == checked(drifted.root)
    named = drifted.report("guide.md", cwd="docs")
    assert {result["path"] for result in named["results"]} == {"docs/guide.md"}


UNUSUAL = """
[core]
quotePath = true
abbrev = 5
pager = false
[color]
ui = always
[diff]
external = false
noprefix = true
relative = true
renames = copies
renameLimit = 1
orderFile = missing
algorithm = patience
[diff "shout"]
textconv = false
[log]
showRoot = false
showSignature = true
decorate = full
follow = true
abbrevCommit = true
date = relative
diffMerges = separate
[format]
pretty = oneline
[grep]
patternType = fixed
[i18n]
logOutputEncoding = UTF-16
[blame]
ignoreRevsFile = missing
[status]
showUntrackedFiles = no
"""


def test_the_users_configuration_changes_nothing(drifted, tmp_path, monkeypatch):
    drifted.commit({".gitattributes": "* diff=shout\n", "docs/é.md": GUIDE}, "Add\n\nWarn: care")
    drifted.git("mv", "shop/cart.py", "shop/basket.py")
    drifted.commit({})
    drifted.write({"docs/new.md": "`total` is `shop/basket.py:40`.\n"})
    plain = [checked(drifted.root, cache=False, since=since) for since in (None, "HEAD~2")]
    (tmp_path / "config").write_text(UNUSUAL)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_EXTERNAL_DIFF", "false")
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    assert [checked(drifted.root, cache=False, since=since) for since in (None, "HEAD~2")] == plain


def test_line_ends_that_git_converts(drifted):
    windows = clone(drifted, "--config=core.autocrlf=true")
    assert checked(windows.root) == checked(drifted.root)
    fixed(windows.root)
    assert windows.read("docs/guide.md") == REPAIRED.replace("\n", "\r\n")


def test_symlinks_that_git_checks_out_as_text(drifted):
    (drifted.root / "shop/alias.py").symlink_to("cart.py")
    drifted.commit({"docs/more.md": "`total` is `shop/alias.py:6`.\n"})
    assert checked(clone(drifted, "--config=core.symlinks=false").root) == checked(drifted.root)


def test_a_symlink_that_an_editor_replaced_is_checked_as_the_file_it_now_is(drifted):
    (drifted.root / "README.md").symlink_to("docs/guide.md")
    drifted.commit({})
    drifted.write({"README.md": None})
    drifted.write({"README.md": "`total` is `shop/cart.py:40`.\n"})
    assert findings(checked(drifted.root)) == ["README.md:1 drift", *DRIFT]


def test_sha256_object_ids(folder):
    folder.git("init", "--quiet", "--object-format=sha256")
    folder.commit(FILES)
    folder.commit({"shop/cart.py": MOVED})
    assert findings(checked(folder.root)) == DRIFT
    assert fixed(folder.root).exit_code == 0


def test_a_branch_named_in_another_script_is_watched(drifted):
    drifted.git("switch", "--quiet", "--create", "修正\u3000é")
    with Project(str(drifted.root)) as project:
        before = pulse(project, ())
        drifted.git("update-ref", "HEAD", "HEAD~")
        assert pulse(project, ()) != before


def test_the_variables_of_another_repositorys_hook_are_not_followed(drifted, tmp_path, monkeypatch):
    other = Repo(tmp_path / "other")
    other.commit({"README.md": "Other.\n"})
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
    assert findings(checked(drifted.root)) == DRIFT


@pytest.mark.parametrize("missing", ["repository", "program"])
def test_without_git_only_what_needs_history_is_unverified(drifted, monkeypatch, missing):
    drifted.write({".gitignore": "/build/\n", "build/copy.md": GUIDE})
    if missing == "repository":
        shutil.rmtree(drifted.root / ".git")
    else:
        monkeypatch.setenv("PATH", "")
    report = checked(drifted.root)
    assert findings(report) == [DRIFT[0], "docs/guide.md:5 unverified", DRIFT[2]]
    assert blockers(report) == ["missing-history"]


def test_a_bare_repository_is_a_clear_error(drifted):
    done = clone(drifted, "--bare").run("check")
    assert done.returncode == 2
    assert "work tree" in done.stderr


def test_a_git_that_fails_in_silence_is_named(repo):
    with pytest.raises(GitError, match=r"config no\.such` ended with status 1"):
        Git.find(str(repo.root)).run("config", "no.such")

import stat

from tests.engine.sample import CODE, RIGHT, SHIFTED, UNTRACEABLE, start


def test_a_fix_keeps_line_ends_bom_and_mode_and_settles(repo):
    saved = "\ufeff" + RIGHT.replace("\n", "\r\n") + "no final newline"
    start(repo, saved)
    guide = repo.root / "guide.md"
    guide.chmod(0o750)
    repo.write({"app.py": SHIFTED})
    for _ in range(2):
        assert repo.run("check", "--fix").returncode == 0
        assert repo.read("guide.md") == saved.replace("5-6", "9-10")
    assert stat.S_IMODE(guide.stat().st_mode) == 0o750


def test_what_cannot_be_fixed_stays_and_stays_red(repo):
    start(repo, RIGHT + UNTRACEABLE)
    repo.write({"app.py": SHIFTED})
    assert repo.run("check", "--fix").returncode == 2
    assert repo.read("guide.md") == RIGHT.replace("5-6", "9-10") + UNTRACEABLE


def test_an_unsafe_fix_waits_to_be_asked_for(repo):
    commit = start(repo)
    repo.commit({"app.py": CODE[: CODE.index("def close")]})
    assert repo.run("check", "--fix").returncode == 1
    assert repo.read("guide.md") == RIGHT
    assert repo.run("check", "--select", "line-citation", "--fix", "--unsafe-fixes").returncode == 0
    assert repo.read("guide.md") == RIGHT.replace("5-6", f"5-6@{commit[:10]}")


def test_diff_writes_nothing_and_git_can_apply_it(repo):
    start(repo)
    repo.write({"app.py": SHIFTED})
    done = repo.run("check", "--diff")
    assert (done.returncode, repo.read("guide.md")) == (1, RIGHT)
    repo.write({"fix.patch": done.stdout})
    repo.git("apply", "fix.patch")
    assert repo.read("guide.md") == RIGHT.replace("5-6", "9-10")

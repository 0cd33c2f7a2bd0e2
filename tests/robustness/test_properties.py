"""Seeded properties. `STILLTRUE_TEST_EFFORT=20` tries twenty times as many seeds."""

import os
import random
import re

import pytest

from stilltrue.app.check import Request, check
from stilltrue.app.project import Options, Project
from stilltrue.lsp.session import Document, Session
from stilltrue.workspace import disk, trees
from stilltrue_rules.citations.lines.grade import WORTH_CACHING_APART
from tests.robustness.shop import (
    EFFORT,
    EXAMPLES,
    FILES,
    blockers,
    checked,
    findings,
)
from tests.syntax.noise import noise

INDEX = """# Index

Read [the guide](docs/guide.md#guide), then `discount()` in `shop/cart.py`.

## Tasks (1/2)

- [x] Add `total` (cart.py:4)
- [ ] Describe it in `docs/guide.md`

"""
# So many citations that they are cached file by file.
INDEX += "See shop/cart.py:5, and docs/guide.md:3.\n\n" * WORTH_CACHING_APART


class Developer:
    """Changes a repository at random."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.chance = random.Random(seed)
        self.aside = f"copy{seed}"

    def pick(self):
        listed = self.repo.git("ls-files", "-z", "--cached", "--others").split("\0")
        return self.chance.choice([path for path in listed if (self.repo.root / path).is_file()])

    def edited(self, text):
        lines = text.split("\n")
        at = self.chance.randrange(len(lines))
        lines[at : at + 1] = self.chance.choice(
            ([], ["", lines[at]], [lines[at], self.chance.choice(lines)], [lines[at].swapcase()])
        )
        return "\n".join(lines)

    def edit(self, edited=None):
        path = self.pick()
        text = (edited or self.edited)(self.repo.read(path))
        self.repo.write({path: text.encode("utf-8", "surrogateescape")})

    def edit_unnoticeably(self):
        """The size and the modification time stay as they were."""
        path = self.repo.root / self.pick()
        before = path.stat()
        path.write_bytes(
            re.sub(rb"\d", lambda _: b"%d" % self.chance.randrange(9), path.read_bytes())
        )
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def scribble(self):
        def splice(text):
            at = self.chance.randrange(len(text) + 1)
            return f"{text[:at]}{noise(self.chance.random(), 5)}{text[at:]}"

        self.edit(splice)

    def commit(self):
        self.repo.commit({})

    def amend(self):
        self.repo.git("commit", "--quiet", "--all", "--amend", "--allow-empty", "--no-edit")

    def copy(self):
        path = self.pick()
        self.repo.write({f"{self.aside}/{path}": (self.repo.root / path).read_bytes()})
        return path

    def rename(self):
        self.repo.write({self.copy(): None})

    def switch(self):
        self.commit()
        commit = self.chance.choice(self.repo.git("rev-list", "--all").split())
        self.repo.git("switch", "--quiet", "-C", f"branch{self.chance.randrange(3)}", commit)

    def merge(self):
        self.commit()
        try:
            self.repo.git("merge", "--no-ff", "--no-commit", "main")
        except RuntimeError:  # A conflict is one more state to be in.
            self.commit()

    def work(self):
        steps = [self.edit] * 4 + [self.commit, self.switch] * 2
        steps += [self.edit_unnoticeably, self.copy, self.rename, self.merge]
        merging = (self.repo.root / ".git/MERGE_HEAD").exists()
        self.chance.choice(steps if merging else [*steps, self.amend])()


@pytest.fixture
def trusting(monkeypatch):
    """Files count as settled at once, as they do for a person, so that their stat is trusted."""
    monkeypatch.setattr(disk, "TICK_NS", 0)


@pytest.mark.parametrize("seed", range(2 * EFFORT))
def test_a_cached_run_and_a_long_lived_one_equal_a_cold_run(repo, trusting, seed):
    repo.commit(FILES | {"README.md": INDEX})
    developer = Developer(repo, seed)
    with Project(str(repo.root), Options(cache=False)) as server:
        for step in range(12):
            developer.work()
            cold = checked(repo.root, cache=False)
            assert checked(repo.root) == cold, step
            assert check(server, Request()).report == cold, step
            assert "rule-crashed" not in blockers(cold), step


@pytest.mark.parametrize("seed", range(EFFORT))
def test_a_run_after_each_keystroke_equals_a_cold_run_on_the_same_buffers(repo, seed):
    (repo.root / "alias.py").symlink_to("shop/cart.py")
    repo.commit(FILES | {"README.md": f"{INDEX}\n`total` is also `alias.py:4`.\n"})
    developer = Developer(repo, seed)
    session = Session(Project(str(repo.root)))
    buffers = {path: repo.read(path) for path in (*FILES, "README.md")}
    for step in range(20):
        path = developer.chance.choice(sorted(buffers))
        buffers[path] = developer.edited(buffers[path])
        session.edit(path, Document(path, step, buffers[path]))
        typed = {path: buffers[path] for path in session.documents}
        assert session.snapshot().report == checked(repo.root, False, buffers=typed), step
    session.project.close()
    assert checked(repo.root) == checked(repo.root, cache=False)


def test_a_same_size_edit_within_one_tick_of_the_clock_is_seen(repo, monkeypatch):
    repo.commit(FILES)
    frozen = {path: trees.signature(f"{repo.root}/{path}") for path in FILES}
    monkeypatch.setattr(disk, "TICK_NS", 10**12)
    monkeypatch.setattr(trees, "signature", lambda at: frozen[os.path.relpath(at, repo.root)])
    assert checked(repo.root).exit_code == 0
    repo.write({"docs/guide.md": FILES["docs/guide.md"].replace("4-5", "1-2")})
    assert findings(checked(repo.root)) == ["docs/guide.md:3 drift"]


@pytest.mark.parametrize("rule", EXAMPLES)
def test_no_scribbling_on_a_rules_example_crashes_it_or_outwits_the_cache(repo, trusting, rule):
    for commit in EXAMPLES[rule].commits:
        files = {path: text for path, text in commit.items() if path != ":message"}
        repo.commit(files | {"notes.md": "Notes.\n"}, commit.get(":message", "Change"))
    for seed in range(EFFORT):
        repo.git("reset", "--quiet", "--hard")
        developer = Developer(repo, f"{rule}{seed}")
        for step in (developer.edit, developer.scribble, developer.scribble):
            step()
            cold = checked(repo.root, cache=False, select=() if seed else (rule,))
            assert "rule-crashed" not in blockers(cold), (seed, cold.blockers)
            assert checked(repo.root, select=() if seed else (rule,)) == cold, seed

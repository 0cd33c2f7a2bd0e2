"""`git commit` under real pre-commit and prek, which install stilltrue from its manifest."""

import shutil

import pytest
import yaml

from stilltrue.testing import Scratch
from tests.cited import FILES, MOVED, REPAIRED
from tests.tools import ROOT, WHEELS, needs

PUBLISHED = ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")
OFFLINE = {
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": str(WHEELS),
    "PIP_COMPILE": "0",
    "UV_OFFLINE": "1",
    "UV_FIND_LINKS": str(WHEELS),
}


@pytest.fixture
def published(tmp_path):
    """A `repos` entry for this working tree, less its hooks."""
    source = Scratch(tmp_path / "stilltrue")
    for folder in ("linters", "rules", "registries"):
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, source.root / folder, ignore=skipped)
    revision = source.commit({name: (ROOT / name).read_bytes() for name in PUBLISHED})
    return {"repo": str(source.root), "rev": revision}


@needs(WHEELS)
@pytest.mark.parametrize(
    "runner",
    [
        pytest.param("pre-commit", marks=needs("pre-commit")),
        pytest.param("prek", marks=needs("prek", "uv")),
    ],
)
def test_a_code_only_change_is_blocked_then_repaired_then_passes(
    runner, published, repo, shell, monkeypatch
):
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)

    def use(hook):
        config = {"repos": [published | {"hooks": [{"id": hook}, {"id": "stilltrue-records"}]}]}
        return {".pre-commit-config.yaml": yaml.safe_dump(config)}

    start = repo.commit(FILES | use("stilltrue"))
    assert shell(f"{runner} install -t pre-commit -t commit-msg")[0] == 0

    code, output = shell("git rm --quiet client.py && git commit -m Delete")
    assert code == 1 and "client.py was deleted" in output
    repo.git("reset", "--hard")

    repo.write(MOVED)
    code, output = shell("git commit -am Move")
    assert code == 1 and "cited at client.py:4 is now at 5" in output

    repo.write(use("stilltrue-fix"))
    code, output = shell("git commit -am Move")
    assert code == 1 and "files were modified by this hook" in output
    assert repo.read("README.md") == REPAIRED
    assert repo.git("rev-parse", "HEAD") == start

    code, output = shell("git commit -am Move -m 'Blast: everything'")
    assert code == 1 and "Blast" in output

    code, output = shell("git commit -am Move")
    assert code == 0 and "Passed" in output
    assert repo.git("show", "HEAD:README.md") == REPAIRED.strip()

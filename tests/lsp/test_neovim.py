"""The set-up in the manual, run in a real Neovim."""

import json
import os
import re
import subprocess
from pathlib import Path

from tests.conftest import COMMAND
from tests.lsp.sample import REPAIRED
from tests.tools import needs

HERE = Path(__file__).parent


@needs("nvim")
def test_an_unsaved_edit_marks_the_document_and_its_quick_fix_repairs_it(cited, tmp_path):
    manual = (HERE.parents[1] / "docs/editor.md").read_text(encoding="utf-8")
    (setup := tmp_path / "init.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.S)[1])
    private = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join((os.path.dirname(COMMAND), os.environ["PATH"]))
    done = subprocess.run(
        ["nvim", "--headless", "-u", setup, "-l", HERE / "neovim_scene.lua"],
        cwd=cited.root,
        env=cited.environment() | private | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "marked": "guide.md",
        "underlined": "shop/cart.py:4-5",
        "fixed": REPAIRED,
        "definition": "def total(items):",
    }
    assert cited.git("status", "--porcelain") == ""

"""The real tools that some tests drive. `.ci/tools` installs them."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
WHEELS = ROOT / ".tools" / "wheels"
SARIF_SCHEMA = ROOT / ".tools" / "sarif-schema.json"


def needs(*tools):
    """Skip a test, naming the programs or files that are absent. Under `.ci/run` none may be."""
    absent = [
        Path(tool).name
        for tool in tools
        if not (tool.exists() if isinstance(tool, Path) else shutil.which(tool))
    ]
    optional = os.environ.get("STILLTRUE_TEST_TOOLS") != "required"
    reason = f"needs {' and '.join(absent)}, which .ci/tools installs"
    return pytest.mark.skipif(bool(absent) and optional, reason=reason)

import io
import json
from types import SimpleNamespace

import pytest

from stilltrue.cli.main import run


@pytest.fixture
def cli(repo, capsys, monkeypatch):
    """Run a command in this process. `data` is its JSON answer, if one was asked for."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")

    def command(*arguments, stdin="", at=repo.root):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        code = run(["-C", str(at), *arguments])
        out, err = capsys.readouterr()
        answer = json.loads(out) if "json" in arguments and out else None
        return SimpleNamespace(code=code, out=out, err=err, data=answer)

    return command

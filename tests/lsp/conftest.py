from contextlib import ExitStack

import pytest

from tests.lsp.client import Editor
from tests.lsp.sample import FILES


@pytest.fixture
def cited(repo):
    """A repository in which one document cites one function, correctly."""
    repo.commit(FILES)
    return repo


@pytest.fixture
def start(repo):
    """Starts editors, by default on `repo`, and requires that their servers end cleanly."""
    editors = []
    with ExitStack() as stack:

        def start(*arguments, root=repo.root, **options):
            editor = Editor(root, *arguments, env=repo.environment(), **options)
            editors.append(stack.enter_context(editor))
            return editor

        yield start
    for editor in editors:
        assert editor.process.returncode == 0
        assert "internal error" not in str(editor.told("window/showMessage"))

import os
import signal
import subprocess

import pytest

from stilltrue.app.demo import play
from stilltrue.model.errors import UsageError
from tests import picture
from tests.conftest import COMMAND


@pytest.fixture
def start(tmp_path):
    """Start the demo. Afterwards its current, temporary and home folders must still be empty."""
    folders = here, temporary, home = [tmp_path / name for name in ("here", "temporary", "home")]
    for folder in folders:
        folder.mkdir()
    yield lambda **variables: subprocess.Popen(
        (COMMAND, "demo"),
        cwd=here,
        env=os.environ | {"TMPDIR": str(temporary), "HOME": str(home)} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        process_group=0,
    )
    assert [list(folder.iterdir()) for folder in folders] == [[], [], []]


def test_it_prints_the_same_for_anyone_and_leaves_nothing_behind(start, tmp_path):
    settings = tmp_path / "gitconfig"
    settings.write_text("[commit]\ngpgsign = true\n[core]\nautocrlf = true\nhooksPath = ~/hooks\n")
    plain = start()
    unusual = start(TZ="Asia/Tokyo", GIT_CONFIG_GLOBAL=str(settings), GIT_DIR=str(tmp_path))
    output, errors = plain.communicate()
    assert unusual.communicate() == (output, errors)
    assert (plain.returncode, errors) == (0, "")
    assert output.index("Exit 1:") < output.index("Exit 0:") < output.index("Exit 2:")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_it_quietly(number, start, tmp_path):
    demo = start()
    demo.stdout.readline()
    assert list((tmp_path / "temporary").iterdir())
    os.killpg(demo.pid, number)
    assert demo.communicate()[1] == ""
    assert demo.returncode == -number


def test_a_closed_pipe_ends_it_quietly(start):
    with start() as demo:
        demo.stdout.close()
        assert demo.stderr.read() == ""
    assert demo.returncode == -signal.SIGPIPE


def test_it_says_that_it_needs_git(start):
    demo = start(PATH="")
    assert "needs git" in demo.communicate()[1]
    assert demo.returncode == 2


def test_a_scene_that_goes_wrong_stops_it():
    with pytest.raises(UsageError, match="`stilltrue check` exited 2 in the demo, not 0"):
        play([lambda stage: stage.run("check")], print, colour=False)


def test_the_picture_is_the_real_output():
    drawn = picture.draw(picture.transcript())
    assert picture.PICTURE.read_text("utf-8") == drawn, "run `make picture`"

"""`demo`: short scenes in throwaway repositories, played with the real command."""

import shutil
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from stilltrue.app import demo_records
from stilltrue.app.stage import Stage
from stilltrue.model.errors import UsageError

Scene = Callable[[Stage], None]
_ENDINGS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}

_README = "Failed calls are retried by `backoff` (`client.py:4`).\n"
_UNVERIFIABLE = "\nConnections are pooled (`pool.py:12`).\n"
_HEAD = "import time\n\n\n"
_CONNECT = "def connect(host):\n    return Session(host)\n\n\n"
_BACKOFF = "def backoff(attempt):\n    time.sleep(2**attempt)\n"


def citations(stage: Stage) -> None:
    repository = stage.repository
    repository.commit({"client.py": _HEAD + _BACKOFF, "README.md": _README}, "Add the client")
    repository.commit({"client.py": _HEAD + _CONNECT + _BACKOFF}, "Add connect")
    stage.say("The README cites a function. Then a commit adds code above it.")
    stage.run("check", expect=1)

    stage.say("History shows where the code went, so the repair is safe.")
    stage.run("check", "--fix")

    repository.commit({"README.md": repository.read("README.md") + _UNVERIFIABLE}, "Cite the pool")
    stage.say("A claim that cannot be checked does not pass.")
    stage.run("check", expect=2)


SCENES = (citations, demo_records.scene)


def play(scenes: Sequence[Scene], write: Callable[[str], object], colour: bool) -> None:
    if not shutil.which("git"):
        raise UsageError("the demo needs git, which is not installed")
    with _temporary_folder() as folder:
        for number, scene in enumerate(scenes):
            scene(Stage(folder / str(number), write, colour))


class _Ended(BaseException):
    pass


@contextmanager
def _temporary_folder() -> Iterator[Path]:
    """Signals wait while the folder is made and while it is removed, so none leaves it behind."""

    def unwind(number: int, _: object) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
        signal.raise_signal(number)  # Pending now, for its usual handler once the folder is gone.
        raise _Ended

    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
    heeded = [number for number in _ENDINGS if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, unwind) for number in heeded}
    folder = None
    try:
        folder = mkdtemp(prefix="stilltrue-demo-")
        try:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            yield Path(folder)
        finally:
            signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
    finally:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

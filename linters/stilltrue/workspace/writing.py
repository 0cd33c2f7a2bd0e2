"""Every write: locked, atomic, and refused if the file changed since it was read."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from stilltrue.model.errors import RefusedError, UsageError
from stilltrue.workspace.store import digest

LOCK_SECONDS = 60


class Rewrite(Struct, frozen=True):
    path: str
    before: bytes | None
    """The content that the change was made from; None for a new file."""
    after: bytes


class Writer:
    """Writes under `root`. Locks live in `state`, or outside git in the temporary folder."""

    def __init__(self, root: str, state: str | None) -> None:
        self._root = Path(root)
        self._state = state

    @contextmanager
    def locked(self, path: str) -> Iterator[None]:
        """Hold this around a read and its write, to queue behind other writers. It nests."""
        if self._state:
            name = os.path.join(self._state, "write.lock")
        else:
            target = digest(os.path.realpath(self._root / path))
            name = os.path.join(tempfile.gettempdir(), f"stilltrue-{target}.lock")
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(name, timeout=LOCK_SECONDS, is_singleton=True))
            except Timeout as error:
                raise RefusedError(f"another run is still writing {path}") from error
            except OSError as error:
                raise UsageError(f"cannot lock {path}: {error.strerror}", "write") from error
            yield

    def write(self, rewrites: Sequence[Rewrite]) -> None:
        """Every file is checked and staged before the first is replaced, so a refusal or a full
        disk changes nothing."""
        with ExitStack() as stack:
            for path in sorted(rewrite.path for rewrite in rewrites):
                stack.enter_context(self.locked(path))
            try:
                staged = [self._stage(rewrite, stack) for rewrite in rewrites]
                for rewrite, (_, target) in zip(rewrites, staged, strict=True):
                    if (target.read_bytes() if target.exists() else None) != rewrite.before:
                        raise RefusedError(
                            f"{rewrite.path} changed since it was read; nothing was written"
                        )
                for draft, target in staged:
                    os.replace(draft, target)
            except OSError as error:
                names = ", ".join(rewrite.path for rewrite in rewrites)
                raise RefusedError(f"cannot write {names}: {error.strerror}") from error

    def _stage(self, rewrite: Rewrite, cleanup: ExitStack) -> tuple[Path, Path]:
        target = (self._root / rewrite.path).resolve()
        if not os.path.isabs(rewrite.path) and not target.is_relative_to(self._root.resolve()):
            raise RefusedError(f"{rewrite.path} leads outside the repository")
        target.parent.mkdir(parents=True, exist_ok=True)
        # The name is fixed, so the next write clears away what a killed one left.
        draft = target.with_name(f".{digest(target.name)}.stilltrue-draft")
        _remove(draft)
        cleanup.callback(_remove, draft)
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(rewrite.after)
            file.flush()
            os.fsync(file.fileno())
        return draft, target


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.unlink()

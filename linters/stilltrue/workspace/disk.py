"""Reading one file from disk, without waiting on a pipe or filling the memory."""

import os
import stat

from stilltrue.model.errors import UnreadableError

MAX_BYTES = 8 * 1024 * 1024
TOO_LARGE = f"is larger than the limit of {MAX_BYTES // 2**20} MiB"
TICK_NS = 20_000_000  # The kernel stamps files from a clock that lags by up to 10 ms.
COARSE_TICK_NS = 2_000_000_000  # FAT, and others that keep whole seconds.
Signature = tuple[int, int, int, int]


def signature(location: str) -> Signature:
    """What changes whenever a file is written, unless that was within one tick of the clock."""
    status = os.stat(location)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def is_settled(seen: Signature, looked_at: int) -> bool:
    """Whether any write after the time `looked_at` must change the signature."""
    modified, changed = seen[:2]
    return max(modified, changed) < looked_at - (TICK_NS if changed % 10**9 else COARSE_TICK_NS)


def read_regular_file(location: str, shown: str) -> bytes:
    try:
        status = os.stat(location)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(shown, "is not a regular file")
        if status.st_size > MAX_BYTES:
            raise UnreadableError(shown, TOO_LARGE)
        with open(location, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise UnreadableError(shown, f"cannot be read: {error.strerror}") from error

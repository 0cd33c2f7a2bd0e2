"""Reading one file from disk, without waiting on a pipe or filling the memory."""

import os
import stat

from stilltrue.model.errors import UnreadableError
from stilltrue.workspace.file import MAX_BYTES, TOO_LARGE

Signature = tuple[int, int, int, int]


def signature(location: str) -> Signature:
    """What changes whenever a file is written, unless that was within one tick of the clock."""
    status = os.stat(location)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def read_regular_file(location: str, shown: str) -> bytes:
    try:
        status = os.stat(location)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError(shown, "is not a regular file")
        if status.st_size > MAX_BYTES:
            raise UnreadableError(shown, TOO_LARGE)
        with open(location, "rb") as file:
            return file.read()
    except OSError as error:
        raise UnreadableError(shown, f"cannot be read: {error.strerror}") from error

"""The cache on disk: one SQLite table of checksummed bytes. Any failure is a miss."""

import os
import sqlite3
import sys
from binascii import crc32
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from typing import Any

MAX_BYTES = 512 * 1024 * 1024
MAX_UNSAVED = 10_000
KEPT_VERSIONS = 3  # A hook, an editor and a shell may each have their own installation.
PACKAGES = ("stilltrue", "stilltrue_rules", "stilltrue_registries")
LIBRARIES = (
    *("libcst", "markdown_it", "msgspec", "pathspec", "pydantic", "pyyaml", "rapidfuzz"),
    "tree_sitter",
)
"""Those that a cached answer depends on, as their metadata folders begin."""


def digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=12).hexdigest()


def source_stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            status = entry.stat()
            yield entry.path, status.st_mtime_ns, status.st_size
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from source_stamps(entry.path)


def site_folders() -> list[str]:
    return [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]


def import_path_stamp() -> str:
    """Changes when any package is installed or removed."""
    return f"{sys.path[1:]} {[os.stat(folder).st_mtime_ns for folder in site_folders()]}"


@cache
def _code_version() -> str:
    """Changes with our source, with Python, and with the version of a library that we use."""
    specs = filter(None, map(find_spec, PACKAGES))
    folders = [folder for spec in specs for folder in spec.submodule_search_locations or ()]
    sources = sorted(stamp for folder in folders for stamp in source_stamps(folder))
    installed = (name.lower() for site in site_folders() for name in os.listdir(site))
    libraries = sorted(n for n in installed if n.endswith("-info") and n.startswith(LIBRARIES))
    return digest(repr((sys.version, sources, libraries)))


class Store:
    """Bytes by key. With no folder it keeps nothing between processes."""

    def __init__(self, folder: str | None) -> None:
        self.path = folder and os.path.join(folder, f"cache-{_code_version()}.sqlite")
        self.pending: dict[str, bytes] = {}
        self.unsaved: dict[str, Any] = {}
        """Encoded only when they are written, since a server replaces them at each keystroke."""
        self.decoded: dict[str, Any] = {}
        """Values that this process has already decoded or computed."""
        self.older: dict[str, Any] = {}
        self.spoiled = False
        """Whether any answer of this process has depended on something unobserved."""
        self._connection: sqlite3.Connection | None = None
        self._owner = 0

    def recall(self, key: str) -> Any:
        value = self.decoded.get(key)
        if value is None and (value := self.older.pop(key, None)) is not None:
            self.decoded[key] = value
        return value

    def age(self) -> None:
        """Forget what has not been used since the last call, so that a server stays small."""
        self.older, self.decoded = self.decoded, {}

    def get(self, key: str) -> bytes | None:
        if key in self.pending or not self.path:
            return self.pending.get(key)
        try:
            query = "SELECT checksum, value FROM facts WHERE key = ?"
            row = self._connect(self.path).execute(query, (key,)).fetchone()
        except (sqlite3.Error, OSError, UnicodeError) as error:
            self._give_up(error)
            return None
        intact = row and isinstance(row[1], bytes) and row[0] == _checksum(key, row[1])
        return row[1] if intact else None

    def put(self, key: str, value: bytes) -> None:
        if self.path:
            self.pending[key] = value

    def keep(self, key: str, value: Any) -> None:
        """A very large run writes as it goes, and lets go of what it has not used lately."""
        if len(self.unsaved) >= MAX_UNSAVED:
            self.flush()
            self.age()
        self.decoded[key] = value
        if self.path:
            self.unsaved[key] = value

    def drain(self) -> Iterator[tuple[str, bytes]]:
        """Hand over what is not written yet. Values are encoded one at a time, to spare memory."""
        pending, unsaved = self.pending, self.unsaved
        self.pending, self.unsaved = {}, {}
        while pending:
            yield pending.popitem()
        for key, value in unsaved.items():
            from msgspec import msgpack

            # Text that is not UTF-8 cannot be encoded, and is simply derived again.
            with suppress(UnicodeError):
                yield key, msgpack.encode(value)

    def flush(self) -> None:
        if self.path and (self.pending or self.unsaved):
            rows = ((key, _checksum(key, value), value) for key, value in self.drain())
            try:
                with self._connect(self.path) as connection:
                    connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", rows)
                _evict(self.path)
            except (sqlite3.Error, OSError, UnicodeError) as error:
                self._give_up(error)
        self.pending, self.unsaved = {}, {}

    def close(self) -> None:
        self.flush()
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connect(self, path: str) -> sqlite3.Connection:
        # A forked worker must not use its parent's connection.
        if self._connection is None or self._owner != os.getpid():
            os.makedirs(os.path.dirname(path), exist_ok=True)
            self._connection = sqlite3.connect(path, timeout=2, check_same_thread=False)
            self._owner = os.getpid()
            self._connection.executescript(
                "PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, checksum INT, value BLOB)"
            )
        return self._connection

    def _give_up(self, error: Exception) -> None:
        """Go on without the file, and remove it if it is damaged and not just busy or read-only."""
        if self.path and not isinstance(error, sqlite3.OperationalError | OSError):
            with suppress(OSError):
                os.remove(self.path)
        self.path = None


def _checksum(key: str, value: bytes) -> int:
    return crc32(value, crc32(key.encode()))


def _evict(path: str) -> None:
    caches = [e for e in os.scandir(os.path.dirname(path)) if e.name.endswith(".sqlite")]
    caches.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
    for rank, entry in enumerate(caches):
        if rank >= KEPT_VERSIONS or entry.stat().st_size > MAX_BYTES:
            os.remove(entry.path)

"""A bound on how much file content stays in memory."""

from collections import deque
from collections.abc import Callable

# Content is also held as text, lines and offsets, so this comes to about five times as much.
BUDGET = 40 * 1024 * 1024
_PER_FILE = 512


class Residents:
    """Several rules read each file, so content is kept until the budget pushes out the oldest."""

    def __init__(self) -> None:
        self._held: deque[tuple[int, Callable[[], None]]] = deque()
        self._size = 0

    def clear(self) -> None:
        while self._held:
            self._held.popleft()[1]()
        self._size = 0

    def admit(self, size: int, release: Callable[[], None]) -> None:
        while self._held and self._size + size > BUDGET:
            freed, release_oldest = self._held.popleft()
            self._size -= freed
            release_oldest()
        self._held.append((size + _PER_FILE, release))
        self._size += size + _PER_FILE

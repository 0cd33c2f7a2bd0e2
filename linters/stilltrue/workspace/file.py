"""One version of one file, and the one line table."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

from stilltrue.model.claim import Excerpt, Lines, Span
from stilltrue.model.errors import UnreadableError
from stilltrue.workspace.disk import MAX_BYTES, TOO_LARGE
from stilltrue.workspace.memo import Memo

EXCERPT_LINES = 12
EXCERPT_WIDTH = 200


class File:
    """Content from the disk, an editor or a commit. It is read when first needed.

    `text` has no BOM and only "\\n" line ends, so offsets, lines and columns are the same however
    the file was saved. Reading it raises `UnreadableError` if the file is not text.
    """

    def __init__(self, path: str, digest: str, read: Callable[[], bytes], memo: Memo) -> None:
        self.path = path
        self.digest = digest
        self.memo = memo
        self._read = read

    def __repr__(self) -> str:
        return f"File({self.path!r}, {self.digest!r})"

    @cached_property
    def data(self) -> bytes:
        data = self._read()
        self.memo.residents.admit(len(data), self.release)
        return data

    @cached_property
    def text(self) -> str:
        data = self.data
        if len(data) > MAX_BYTES:
            raise UnreadableError(self.path, TOO_LARGE)
        if b"\0" in data:
            reason = "holds NUL bytes, so it is binary or UTF-16; save it as UTF-8"
            raise UnreadableError(self.path, reason)
        if b"\n" not in data and b"\r" in data:
            reason = "ends its lines with CR alone, which git counts as one line; use LF or CRLF"
            raise UnreadableError(self.path, reason)
        return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")

    @cached_property
    def lines(self) -> list[str]:
        # Not `splitlines`, which also splits where git and editors do not.
        lines = self.text.split("\n")
        return lines if lines[-1] else lines[:-1]

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def offset(self, line: int, column: int = 1) -> int:
        """The index into `text` of a line and column."""
        return self._starts[line - 1] + column - 1

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def span(self, start: int, end: int) -> Span:
        """The span of `text[start:end]`."""
        first, last = self.line_at(start), self.line_at(end)
        starts = self._starts
        return Span(
            self.path, first, start - starts[first - 1] + 1, last, end - starts[last - 1] + 1
        )

    def line_span(self, line: int) -> Span:
        """The span of a line without its indentation."""
        text = self.lines[line - 1] if line <= len(self.lines) else ""
        return Span(self.path, line, len(text) - len(text.lstrip()) + 1, line, len(text) + 1)

    def column(self, line: int, byte: int) -> int:
        """The column of a UTF-8 offset within a line, as `ast` and tree-sitter give it."""
        text = self.lines[line - 1] if line <= len(self.lines) else ""
        if text.isascii():
            return byte + 1
        before = text.encode("utf-8", "surrogateescape")[:byte]
        return len(before.decode("utf-8", "surrogateescape")) + 1

    def excerpt(self, label: str, start: int, end: int) -> Excerpt:
        shown = self.lines[start - 1 : min(end, start + EXCERPT_LINES - 1)]
        text = tuple(line[:EXCERPT_WIDTH].encode("utf-8", "replace").decode() for line in shown)
        return Excerpt(label, Lines(self.path, start, end), text)

    def release(self) -> None:
        """Free the content. It is read again if needed."""
        for name in ("data", "text", "lines", "_starts"):
            self.__dict__.pop(name, None)

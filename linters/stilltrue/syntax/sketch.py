"""A quick look at source code, for choosing what to parse. It errs where a parser would not."""

import re
from collections.abc import Iterator
from functools import cache

from stilltrue.syntax.languages import LANGUAGES, language_of

SKETCHED_SUFFIXES = tuple(s for language in LANGUAGES if language.sketch for s in language.suffixes)
LONG_LINE = 1000
_OPENS_COMMENT = re.compile(r"^\s*(?:\*(?!\w)|#|//|/\*)|\s(?:#\s|//|/\*)")


@cache
def _pattern(source: str) -> re.Pattern[str]:
    # The engine skips quickly to a literal, and not to `^`.
    return re.compile(rf"\n(?:{source})", re.MULTILINE)


def sketched_names(path: str, text: str) -> set[str]:
    """The functions, types and constants that the lines seem to define. They may be a fragment."""
    return {name for name, _ in sketched(path, text)}


def sketched(path: str, text: str) -> Iterator[tuple[str, int]]:
    """Each such name with the offset of its line."""
    language = language_of(path)
    if language and language.sketch:
        for match in _pattern(language.sketch).finditer(f"\n{text}"):
            yield match[match.lastindex or 0], match.start()


class Commentary:
    """Whether offsets of one source text seem to lie in comments or docstrings."""

    def __init__(self, path: str, text: str) -> None:
        self._text = text
        self._has_docstrings = path.endswith((".py", ".pyi"))
        self._counted_to = self._quotes = 0

    def holds(self, offset: int) -> bool:
        """Quickest when the offsets come in order."""
        text = self._text
        before = text[max(0, offset - LONG_LINE) : offset].rpartition("\n")[2]
        if _OPENS_COMMENT.search(before):
            return True
        if not self._has_docstrings:
            return False
        if offset < self._counted_to:
            self._counted_to = self._quotes = 0
        self._quotes += text.count('"""', self._counted_to, offset)
        self._counted_to = offset
        return self._quotes % 2 == 1

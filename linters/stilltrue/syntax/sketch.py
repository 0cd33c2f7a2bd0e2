"""A quick look at source code, for choosing what to parse. It errs where a parser would not."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

from stilltrue.syntax.languages import LANGUAGES, language_of, python
from stilltrue.workspace.file import File

SKETCHED_SUFFIXES = tuple(s for language in LANGUAGES if language.sketch for s in language.suffixes)
LONG_LINE = 1000
_OPENS_COMMENT = re.compile(r"^\s*(?:\*\s|#|//|/\*)|\s(?:#\s|//|/\*)")


@cache
def _pattern(source: str) -> re.Pattern[str]:
    # The engine skips quickly to a literal, and not to `^`.
    return re.compile(rf"\n(?:{source})", re.MULTILINE)


def sketched_names(path: str, text: str) -> set[str]:
    """The functions, types and constants that the lines seem to define. They may be a fragment."""
    return {match[match.lastindex or 0] for match in _matches(path, text)}


def sketched(file: File) -> list[tuple[str, int]]:
    """Each such name with its line."""
    matches = _matches(file.path, file.text)
    return [(match[match.lastindex or 0], file.line_at(match.start())) for match in matches]


def _matches(path: str, text: str) -> Iterator[re.Match[str]]:
    language = language_of(path)
    return (
        _pattern(language.sketch).finditer(f"\n{text}")
        if language and language.sketch
        else iter(())
    )


def seems_comment(file: File, offset: int) -> bool:
    """Whether an offset of a source file seems to lie in a comment or a docstring."""
    text = file.text
    start = text.rfind("\n", 0, offset) + 1
    if offset - start < LONG_LINE and _OPENS_COMMENT.search(text[start:offset]):
        return True
    return (
        language_of(file.path) is python.LANGUAGE
        and bisect_left(_triple_quotes(file), offset) % 2 == 1
    )


@lru_cache(maxsize=4)
def _triple_quotes(file: File) -> list[int]:
    return [match.start() for match in re.finditer('"""', file.text)]

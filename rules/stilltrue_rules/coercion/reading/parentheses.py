"""Finding `("x")`, whose parentheses `ast` does not keep."""

import keyword
import re

from stilltrue import File

_ENCLOSED = re.compile(
    r"""\((?:(?<![\w)\]]\()|(?<=\bin\())\s*+(?:\#.*+\s*+)*+"""
    r"""([uUrR]?(?:"[^"\n]*+"|'[^'\n]*+'))(?:\s|\#.*+)*+\)"""
)
_CALLEE = re.compile(r"(\w+|[)\]])[ \t]+\Z")
_LOOK_BACK = 40


def lone_strings(file: File) -> set[tuple[int, int]]:
    """The line and column of each string that has a pair of parentheses to itself.

    Comments and strings are searched too, so only a place where `ast` has a string counts.
    """
    places = set()
    for found in _ENCLOSED.finditer(file.text):
        callee = _CALLEE.search(file.text, max(0, found.start() - _LOOK_BACK), found.start())
        # Formatters wrap a long sentence in parentheses, on a line of its own.
        is_wrapped = "\n" in found[0] and " " in found[1]
        if not is_wrapped and (not callee or keyword.iskeyword(callee[1])):
            span = file.span(*found.span(1))
            places.add((span.line, span.column))
    return places

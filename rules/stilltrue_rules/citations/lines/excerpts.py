"""Fenced code that a document quotes from the repository, and the captions that place it."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from msgspec.structs import replace

from stilltrue.syntax.markdown import Block
from stilltrue_rules.citations.lines.citation import Citation, Subject

QUOTED_LINES = 3
_OUTPUT = re.compile(r"$|(?:text|txt|plain\w*|console|output|logs?|pytb|\S*session|diff)\b", re.I)
_CAPTION = re.compile(
    r"(?:\A|\n[ \t]*\n)[ \t]*(?:#|//|--|/\*|<!--) *(?:(?:From|File|Source|Location|In):? +)?"
    r"([\w./@\[\]-]+\.\w+:\d+(?:[-–]\d+)?)(?: +[-–—(].*| *\*/| *-->)?[ \t]*$",
    re.MULTILINE,
)
_TELLING = re.compile(
    r"^[ \t]*+(?!#|//|/?\*|--|@|(?:from|import|use|using)\b)(\S.{14,98}?)(?: +(?:#|//) .*| *)$",
    re.MULTILINE,
)
_DEFINITION = re.compile(r"(?:\w+ )*?(?:def|class|fn|func|function|struct|interface) (\w+)")
_SHOWS_USE = re.compile(r"json|http|(?:ba|z)?sh|shell")
_LABEL = re.compile(r"[\W_]*(?:(?:Source|From|Defined in)[\W_]*)?", re.IGNORECASE)


def is_excerpt(block: Block) -> bool:
    """Output and tracebacks name lines too, but come without a language."""
    return block.kind == "fence" and not _OUTPUT.match(block.info)


def captions(fence: Block) -> Iterator[tuple[Block, tuple[Subject, ...]]]:
    """Each comment that holds only a citation, with the code below it as its subjects."""
    for caption, following in pairwise([*_CAPTION.finditer(fence.text), None]):
        assert caption
        code = fence.text[caption.end() : following and following.start()]
        yield replace(fence, start=fence.start + caption.start(1), text=caption[1]), _quoted(code)


def labelled(paragraph: Block, citation: Citation, fence: Block) -> tuple[Subject, ...]:
    """The fence's code, if the paragraph above it says only where that is from."""
    start, end = (offset - paragraph.start for offset in citation.at)
    before, after = paragraph.text[:start], paragraph.text[end:]
    is_label = _LABEL.fullmatch(before) and not any(map(str.isalnum, after))
    return _quoted(fence.text) if is_label and not _SHOWS_USE.match(fence.info) else ()


def _quoted(code: str) -> tuple[Subject, ...]:
    """An excerpt is often abridged, so any of its first telling lines will do."""
    lines = [match[1] for match in islice(_TELLING.finditer(code), QUOTED_LINES)]
    if lines and (defined := _DEFINITION.match(lines[0])):
        lines = [defined[1]]
    return tuple(Subject(line, "adjacent") for line in lines)

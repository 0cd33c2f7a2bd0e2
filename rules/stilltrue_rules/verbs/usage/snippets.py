"""The parts of a document that may hold command lines."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from stilltrue import File
from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markdown import Block

Setting = Literal["shell", "unlabelled", "inline"]
"""What surrounds a command line, from the surest sign that it is one to the least."""

_SHELLS = re.compile(
    r"(?:ba|z|fi|k|c)?sh|shell\w*|(?:sh|shell|bash)-session|(?:pw)?sh|powershell|ps1|bat|batch|cmd"
)
_MAY_BE_SHELL = re.compile(
    r"|\w*con(?:sole)?|termi?nal|te?xt|none|plain\w*|ya?ml|docker\w*|make\w*"
)
_LANGUAGE = re.compile(r"(?:\{code(?:-block)?\}\s*|\{\s*\.?)?([\w+-]*)")
_DIRECTIVE = re.compile(r"\.\. (?:code|code-block|sourcecode)::[ \t]*(\S*)")
_INNER_FENCE = re.compile(
    r"^[ \t]*(`{3,}|~{3,})[ \t]*([^`\n]*)\n([\s\S]*?)(?:^[ \t]*\1|\Z)", re.MULTILINE
)
_BACKTICKS = re.compile(r"(?<!`)(`{1,2})([^`\n]+)\1(?!`)")
_CONTAINER = re.compile(r"!!!|\?\?\?|===|:::")
_PROSE_DIRECTIVE = re.compile(r"\{(?!code)[\w-]+\}")


class Snippet(Struct, frozen=True):
    start: int
    text: str
    setting: Setting


def snippets(file: File, document: Sequence[Block], wanted: re.Pattern[str]) -> Iterator[Snippet]:
    """The code blocks and code spans in which `wanted` is found."""
    opener = ""
    for block in document:
        if block.kind != "code":
            opener = block.text
        if not wanted.search(block.text):
            continue
        if block.is_prose:
            for span in inlines(file, block):
                if span.kind == "code" and _shown(file, span.start):
                    yield Snippet(span.text_start, span.text, "inline")
        elif block.kind == "fence" and not _PROSE_DIRECTIVE.match(block.info):
            yield from _code(block.start, block.text, block.info)
        elif block.kind == "fence" or (block.kind == "code" and _is_nested(opener, block)):
            yield from marked_up(block.start, block.text)
        elif block.kind == "code":
            directive = _DIRECTIVE.match(opener)
            yield from _code(block.start, block.text, directive[1] if directive else "")


def marked_up(start: int, text: str) -> Iterator[Snippet]:
    """Fences and backticks in text that no parser has split, as in a tab or an admonition."""
    for fence in _INNER_FENCE.finditer(text):
        yield from _code(start + fence.start(3), fence[3], fence[2])
    outside = _INNER_FENCE.sub(lambda fence: " " * len(fence[0]), text)
    for span in _BACKTICKS.finditer(outside):
        yield Snippet(start + span.start(2), span[2], "inline")


def _is_nested(opener: str, block: Block) -> bool:
    """MkDocs indents the content of tabs and admonitions, which CommonMark takes for code."""
    return bool(_CONTAINER.match(opener) or _INNER_FENCE.search(block.text))


def _code(start: int, text: str, info: str) -> Iterator[Snippet]:
    named = _LANGUAGE.match(info.lower())
    language = named[1] if named else ""
    if _SHELLS.fullmatch(language):
        yield Snippet(start, text, "shell")
    elif _MAY_BE_SHELL.fullmatch(language):
        yield Snippet(start, text, "unlabelled")


def _shown(file: File, start: int) -> bool:
    """In reStructuredText a cross-reference is in backticks too, and holds a title."""
    return not file.text.endswith((":ref:", ":doc:", "{ref}", "{doc}"), 0, start)

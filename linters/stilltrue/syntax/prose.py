"""The prose of any file as blocks: Markdown, reStructuredText, or comments and docstrings."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from stilltrue.syntax import tree
from stilltrue.syntax.languages import language_of
from stilltrue.syntax.markdown import Block, Kind, blocks
from stilltrue.workspace.file import File
from stilltrue.workspace.kinds import is_document, is_markdown
from stilltrue.workspace.memo import fact

_PARAGRAPH = re.compile(r"^[ \t]*(\S.*(?:\n[ \t]*\S.*)*)", re.MULTILINE)
_UNDERLINED = re.compile(r"(?:([=\-~^*#\"'+`])\1{2,}\n)?.+\n[ \t]*([=\-~^*#\"'+`])\2{2,}")
_OPENS_LITERAL = re.compile(
    r"\A\.\. (?:code|code-block|sourcecode|parsed-literal|console|doctest|test\w+|math|raw)::"
    r"|\A(?!\.\. )[\s\S]*::\Z"
)
# Tildes, and a longer run of backticks on its own, underline a heading in reStructuredText.
_FENCED = re.compile(r"^[ \t]*```(?!`+[ \t]*$).*\n[\s\S]*?^[ \t]*```", re.MULTILINE)
_COMMENT_MARKS = re.compile(
    r"^[ \t]*(?:#+:?|//+!?|/\*+!?|\*(?![*\w])|[rRuU]?(?:\"\"\"|'''))|(?:\*/|\"\"\"|''')[ \t]*$",
    re.MULTILINE,
)


@cache
def has_prose(path: str) -> bool:
    language = language_of(path)
    return bool(language.comments) if language else is_document(path)


def prose(file: File) -> tuple[Block, ...]:
    """Blocks as `markdown.blocks` gives them. Comment marks are blanked out."""
    return blocks(file) if is_markdown(file.path) else _plain_prose(file)


@fact
def _plain_prose(file: File) -> tuple[Block, ...]:
    if is_document(file.path):
        return tuple(_paragraphs(file, 0, file.text))
    found: list[Block] = []
    for start, end in _comment_runs(file):
        text = _COMMENT_MARKS.sub(lambda mark: " " * len(mark[0]), file.text[start:end])
        found += _paragraphs(file, start, text)
    return tuple(found)


def _comment_runs(file: File) -> list[tuple[int, int]]:
    """Comments, with those on consecutive lines of their own joined."""
    language = language_of(file.path)
    if not language or not language.comments:
        return []
    matches = tree.query(file, language, language.comments)
    runs: list[tuple[int, int]] = []
    for start, end in sorted(tree.bounds(file, match["comment"][0]) for match in matches):
        gap = file.text[runs[-1][1] - 1 : start] if runs else ""
        if runs and not gap[1:].strip() and gap.count("\n") <= 1:
            start = runs.pop()[0]
        runs.append((start, end))
    return runs


def _paragraphs(file: File, base: int, text: str) -> Iterator[Block]:
    """Split at blank lines. What reStructuredText, doctest or a fence shows as code is "code"."""
    fences = [match.span() for match in _FENCED.finditer(text)]
    literal_indent: int | None = None
    for match in _PARAGRAPH.finditer(text):
        body, start = match[1].rstrip(), match.start(1)
        first, last = file.line_at(base + start), file.line_at(base + start + len(body) - 1)
        indent = base + start - file.offset(first)
        if literal_indent is not None and indent <= literal_indent:
            literal_indent = None
        kind: Kind = "paragraph"
        opened = bisect_left(fences, (match.end(), 0))
        fenced = opened and start < fences[opened - 1][1]
        if literal_indent is not None or body.startswith(">>>") or fenced:
            kind = "code"
        elif _OPENS_LITERAL.search(body):
            literal_indent = indent
        elif _UNDERLINED.fullmatch(body):
            kind = "heading"
        yield Block(kind, base + start, body, first, last, last, level=int(kind == "heading"))

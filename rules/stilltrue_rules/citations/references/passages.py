"""The parts of a file that speak to a reader, as opposed to samples of code and output."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import File
from stilltrue.syntax.markdown import Block
from stilltrue.syntax.prose import prose

# MkDocs indents the body of an admonition or a tab, which CommonMark takes for code.
_OPENS_BODY = re.compile(r"^[ \t]*(?:!!!|\?\?\?\+?|===[!+]*) ", re.MULTILINE)
_HOLDS_MARKDOWN = re.compile(r"\A<[^<>]*\smarkdown\b")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|\{/\*(?! *#).*?(?:\*/\}|\Z)", re.DOTALL)
_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)


def passages(file: File) -> Iterator[Block]:
    """Prose, HTML and link definitions, with comments and nested fences blanked out."""
    mdx = file.path.endswith(".mdx")  # It has no indented code, and Markdown inside its tags.
    in_body = False
    for block in prose(file):
        if block.kind == "code":
            if in_body or mdx:
                yield replace(block, kind="paragraph", text=_blanked(_FENCE, block.text))
            continue
        in_body = bool(_OPENS_BODY.search(block.text))
        if block.kind == "html":
            markdown = mdx or _HOLDS_MARKDOWN.match(block.text)
            kind = "paragraph" if markdown else block.kind
            yield replace(block, kind=kind, text=without_comments(block.text))
        elif mdx and block.text.startswith("{/*"):
            yield replace(block, text=without_comments(block.text))
        elif block.kind not in ("fence", "front_matter"):
            yield block


def without_comments(text: str) -> str:
    return _blanked(_COMMENT, text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), text)

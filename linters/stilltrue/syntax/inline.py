"""Code spans, links and HTML inside a block, each with its exact place in the file."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from stilltrue.model.errors import UnreadableError
from stilltrue.syntax.markdown import Block
from stilltrue.workspace.file import File

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

# Unmatched brackets take markdown-it quadratic time.
MAX_OPEN_BRACKETS = 1000
Kind = Literal["code", "link", "image", "autolink", "html"]
_Found = tuple[Kind, int, int, int, int, int, int]
_SPACE = re.compile(r"\s*")
# Only these characters start what we look for, so everything between them is skipped at once.
_PLAIN = re.compile(r"[^\\`<!\[\]]+")


class Inline(Struct, frozen=True):
    """Offsets index `file.text`, and texts are as written, with escapes left in."""

    kind: Kind
    start: int
    end: int
    text: str
    """What stands between the backticks or the square brackets; the whole tag for HTML."""
    text_start: int
    target: str = ""
    target_start: int = 0


def inlines(file: File, block: Block) -> list[Inline]:
    """The inline elements of a block, in order; a link comes before what its text holds.

    A reference link is not among them: its target is a block of the kind "definition".
    """
    text, base = block.text, block.start
    if "`" not in text and "](" not in text and "<" not in text:
        return []
    if text.count("[") - text.count("]") > MAX_OPEN_BRACKETS or "[" * MAX_OPEN_BRACKETS in text:
        limit = f"{MAX_OPEN_BRACKETS:,} open brackets"
        reason = f"has more than the limit of {limit} in the block at line {block.line}"
        raise UnreadableError(file.path, reason)
    return [
        Inline(kind, base + start, base + end, text[a:b], base + a, text[c:d], base + c)
        for kind, start, end, a, b, c, d in _scan(text)
    ]


@lru_cache(maxsize=16384)
def _scan(text: str) -> list[_Found]:
    from markdown_it.rules_inline import StateInline

    parser = _parser()
    found: list[_Found] = []
    parser.inline.tokenize(StateInline(text, parser, {"found": found, "source": text}, []))
    return sorted(found, key=lambda item: item[1])


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark").disable(["newline", "emphasis", "entity"])
    # Targets are wanted as written, and nothing is rendered.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    ruler = parser.inline.ruler
    ruler.at("text", _skip_plain)
    ruler.at("backticks", _recording("code", rules_inline.backtick))
    ruler.at("link", _recording("link", rules_inline.link))
    ruler.at("image", _recording("image", rules_inline.image))
    ruler.at("autolink", _recording("autolink", rules_inline.autolink))
    ruler.at("html_inline", _recording("html", rules_inline.html_inline))
    return parser


def _skip_plain(state: StateInline, silent: bool) -> bool:
    match = _PLAIN.match(state.src, state.pos, state.posMax)
    if match:
        state.pos = match.end()
    return bool(match)


def _recording(
    kind: Kind, rule: Callable[[StateInline, bool], bool]
) -> Callable[[StateInline, bool], bool]:
    """Tokens carry no columns, so note where the parser stood around the rule."""

    def record(state: StateInline, silent: bool) -> bool:
        start, tokens = state.pos, len(state.tokens)
        matched = rule(state, silent)
        # An image's description is parsed again as a text of its own, with other offsets.
        if matched and len(state.tokens) > tokens and state.src is state.env["source"]:
            state.env["found"].append((kind, start, state.pos, *_parts(kind, state, start)))
        return matched

    return record


def _parts(kind: Kind, state: StateInline, start: int) -> tuple[int, int, int, int]:
    """The bounds of the text and of the target."""
    source, end = state.src, state.pos
    if kind == "code":
        ticks = len(state.tokens[-1].markup)
        return start + ticks, end - ticks, 0, 0
    if kind == "html":
        return start, end, 0, 0
    if kind == "autolink":
        return start + 1, end - 1, start + 1, end - 1
    bracket = start + (kind == "image")
    label_end = state.md.helpers.parseLinkLabel(state, bracket)
    space = _SPACE.match(source, label_end + 2)
    target = space.end() if space else label_end + 2
    parsed = state.md.helpers.parseLinkDestination(source, target, end)
    angled = source.startswith("<", target)
    return bracket + 1, label_end, target + angled, parsed.pos - angled if parsed.ok else target

"""Finding `path::symbol`, `path#symbol` and `path:symbol` in prose."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from stilltrue import File, is_document
from stilltrue.syntax.sketch import seems_comment
from stilltrue_rules.citations.references.anchors import LINE_ANCHOR, has_headings
from stilltrue_rules.citations.references.mentions import (
    IMAGE_SUFFIXES,
    PIN,
    SUFFIX,
    Mention,
    Spoken,
    path_before,
)

_PART = r"(?:[^\W\d]|[$~])[\w$]*+"
_CODE = rf"{_PART}(?:(?:::|[.#]){_PART})*+"
_KEYS = r"[\w-]++(?:(?:::|[.:])[\w-]++)*+"
_JOIN = re.compile(rf"{SUFFIX}(?P<joiner>::|#|:)(?=[^\W\d]|[$~]|(?<=#)\d)")
_AFTER = rf"(?P<open>\*(?!\*)|\.\.\.|…|\{{|<\w)?(?:\(\))?{PIN}(?P<other>:L?\d|[/=])?"
_SYMBOL = re.compile(rf"(?P<name>{_CODE}){_AFTER}")
_KEY = re.compile(rf"(?P<name>{_KEYS}){_AFTER}")
_TITLE = re.compile(rf"(?P<name>[^`\s]++ [^`\n]{{1,200}}+){_AFTER}(?=`)")
DATA_SUFFIXES = (".toml", ".yaml", ".yml", ".json")
_HYPHENATED = (*DATA_SUFFIXES, ".sh", ".css", ".scss")


class Reference(Struct, frozen=True):
    whole: Mention
    path: Mention
    name: Mention
    explicit: bool
    """False for a single colon, which prose has for other reasons too."""
    is_prefix: bool
    """The name is cut short by `*`, an ellipsis or the end of the line."""
    in_link: bool


def references_in(file: File) -> Iterator[Reference]:
    """Source code is not parsed, so ask `Spoken` before reporting one that stands there."""
    joins = list(_JOIN.finditer(file.text))
    spoken = Spoken(file) if joins and is_document(file.path) else None
    holds = spoken.holds if spoken else partial(seems_comment, file)
    for join in joins:
        path = path_before(file.text, join.start("joiner"))
        if path and holds(path.start) and (reference := _reference(file.text, path, join)):
            is_label = spoken and spoken.is_linked(path.start) and not reference.in_link
            if not (is_label and has_headings(path.text)):
                yield reference


def _reference(text: str, path: Mention, join: re.Match[str]) -> Reference | None:
    is_page = has_headings(path.text)
    match = (_KEY if is_page or path.text.endswith(_HYPHENATED) else _SYMBOL).match(
        text, join.end()
    )
    if is_page and text.endswith("`", 0, path.start):
        match = _TITLE.match(text, join.end()) or match
    in_link = text.endswith(("](", 'href="'), 0, path.start)
    if not match or match["other"] or LINE_ANCHOR.fullmatch(name := match["name"]):
        return None
    if path.text.endswith(IMAGE_SUFFIXES):  # A sprite's id, or a hint such as `#only-dark`.
        return None
    if text.endswith("<<< ", 0, path.start):  # VitePress includes a region of the file.
        return None
    if is_page and (in_link or join["joiner"] == ":"):
        return None
    wrapped = name.endswith(("_", "-")) and not name.endswith("__")
    return Reference(
        Mention(text[path.start : match.end("name")], path.start, match["pin"] or ""),
        path,
        Mention(name, match.start()),
        explicit=join["joiner"] != ":",
        is_prefix=bool(match["open"]) or wrapped,
        in_link=in_link,
    )

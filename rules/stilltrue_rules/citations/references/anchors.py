"""What may follow the `#` after a file's name: a heading's slug, an HTML id, a symbol, a line."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from stilltrue import File, UnreadableError, fact, is_document, is_markdown
from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markdown import Block
from stilltrue.syntax.prose import prose
from stilltrue_rules.citations.references.definitions import look_up
from stilltrue_rules.citations.references.passages import without_comments

LINE_ANCHOR = re.compile(r"L(\d{1,9})(?:C\d+)?(?:[-–]L?(\d{1,9})(?:C\d+)?)?")

_IN_SLUG = ("L", "M", "Nd", "Nl", "Pc")  # Unicode categories.
_HTML_HEADING = re.compile(r"<h[1-6]\b[^<>]*>(.{0,500}?)</h[1-6]>", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_EXPLICIT = re.compile(
    r"""<[A-Za-z][^<>]*?\s(?i:id|name)\s*=\s*["']?([^\s"'<>]+)"""
    r"|\{(?:/\*|:)?(?:[^{}\n#]* )?#([^\s{}*#]+)[^{}\n]*\}"  # Attribute lists.
    r"|^\(([^\s()]+)\)=$"  # MyST.
    r"|^\.\. _([^:\n]+):$",
    re.MULTILINE,
)
_ATTRIBUTES = re.compile(r"\s*\\?\{(?:/\*|:)?\s*[#.][^{}]*\}\s*$")
_EMPHASIS = re.compile(r"(?<![\w\\])(_{1,3})(?=[^\s_])(.{1,200}?)(?<=[^\s_\\])\1(?!\w)")
_REFERENCE_LINK = re.compile(r"\[([^\[\]]*)\]\[[^\[\]]*\]")


class Anchor(Struct, frozen=True, array_like=True):
    slug: str
    """As GitHub spells it, or as the author set it."""
    line: int
    title: str = ""
    """The words of the heading; empty for an id that the author set."""


def has_anchor(file: File, anchor: str) -> bool | None:
    """Whether `path#anchor` resolves, or None if this file cannot tell."""
    try:
        if lines := LINE_ANCHOR.fullmatch(anchor):
            return 0 < int(lines[1]) <= int(lines[2] or lines[1]) <= len(file.lines)
        if not has_headings(file.path):
            found = look_up(file, anchor)
            return None if found.verdict == "unverified" else found.verdict == "ok"
        if find_anchor(file, anchor, any_generator=True):
            return True
    except UnreadableError:
        return None
    return False if is_markdown(file.path) else None


def has_headings(path: str) -> bool:
    return is_document(path) or path.endswith((".html", ".htm"))


def find_anchor(file: File, fragment: str, any_generator: bool) -> Anchor | None:
    """Site generators differ in punctuation and accents, so for them only the words must agree."""
    wanted = unicodedata.normalize("NFC", fragment).lower().removeprefix("user-content-")
    if wanted in ("", "top"):  # HTML gives both to the top of the page.
        return Anchor(wanted, 1)
    known = anchors(file)
    exact = next((anchor for anchor in known if anchor.slug.lower() == wanted), None)
    return exact or (alike(known, wanted) if any_generator else None)


def alike(known: tuple[Anchor, ...], fragment: str) -> Anchor | None:
    """The heading whose slug has the same letters and digits."""
    wanted = _letters(fragment)
    return next((a for a in known if a.title and _letters(a.slug) == wanted), None)


def github_slug(title: str) -> str:
    kept = (c for c in title.lower() if c in " -" or unicodedata.category(c).startswith(_IN_SLUG))
    return unicodedata.normalize("NFC", "".join(kept)).replace(" ", "-")


@fact
def anchors(file: File) -> tuple[Anchor, ...]:
    found = []
    taken: dict[str, int] = {}
    for line, title, explicit in _written(file):
        slug = base = explicit or github_slug(title)
        while title and slug in taken:
            taken[base] += 1
            slug = f"{base}-{taken[base]}"
        if title:
            taken[slug] = 0
        found.append(Anchor(slug, line, title))
    return tuple(found)


def _written(file: File) -> Iterator[tuple[int, str, str]]:
    """The line of each anchor, and either its title or its explicit id."""
    page = (Block("html", 0, file.text, 1, len(file.lines)),)
    for block in prose(file) if is_document(file.path) else page:
        if block.kind in ("fence", "front_matter"):
            continue
        if block.kind == "heading":
            title = _title(file, block)
            yield block.line, title, ""
            if (bare := _ATTRIBUTES.sub("", title)) != title:
                yield block.line, bare, ""
        text = without_comments(block.text) if block.kind == "html" else block.text
        for match in _HTML_HEADING.finditer(text) if "</" in text else ():
            yield file.line_at(block.start + match.start()), _TAG.sub("", match[1]).strip(), ""
        for match in _EXPLICIT.finditer(text):
            yield file.line_at(block.start + match.start()), "", match[match.lastindex or 0]


def _title(file: File, heading: Block) -> str:
    """A heading as a reader sees it."""
    if not is_markdown(file.path):
        return heading.text.split("\n")[-2].strip()
    text, base = heading.text, heading.start
    characters = list(text)
    literal: dict[int, str] = {}
    for inline in inlines(file, heading):
        start, end = inline.start - base, inline.end - base
        shown = "" if inline.kind in ("html", "image") else inline.text
        first = inline.text_start - base
        for index in (*range(start, first), *range(first + len(shown), end)):
            characters[index] = ""
        if inline.kind == "code" and characters[first]:
            # A private character stands in for the code, which markup must not touch.
            mark = 0xF0000 + len(literal)
            literal[mark] = shown.strip()
            characters[first : first + len(shown)] = [chr(mark), *[""] * (len(shown) - 1)]
    plain = _EMPHASIS.sub(r"\2", _REFERENCE_LINK.sub(r"\1", "".join(characters)))
    if "&" in plain:
        from html import unescape

        plain = unescape(plain)
    return plain.translate(literal)


def _letters(slug: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", slug.lower())))

"""Finding the links of a document that lead to another place in the repository."""

import re
from collections.abc import Iterator

from msgspec import Struct

from stilltrue import File, is_markdown
from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markdown import Block
from stilltrue_rules.citations.references.passages import passages

_MAY_HAVE_LINKS = re.compile(
    r"\](?:\(|:)(?!\s*https?:)|/(?:blob|tree)/"
    r"|(?:href|src|srcset)\s*=|::[ ]|:doc:|:download:|>`_|\.\. _",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"\[(?!\^)(?:[^\]\\]|\\.)*\]:\s*(?:<([^<>\n]*)>|(\S+))")
_TAG = re.compile(r"<(?:a|img|source|video|audio|Link)\s[^<>]*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""\s(?:href|src|poster)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""", re.I
)
_RESTRUCTURED = re.compile(
    r"``.+?``"
    r"|^[ \t]*\.\. (?:\|[^|\n]+\| )?(?:image|figure|include|literalinclude):: +(\S+)"
    r"|:(?:doc|download):`(?:[^`<]*<([^`<>]+)>|([^`<>]+))`"
    r"|`[^`<]*<([^`<>]*[^`<>_])>`_"
    r"|^\.\. _[^:\n]+: +(\S*[^\s_])$",
    re.MULTILINE,
)
# A scheme, another host, a template's variable, or an address with its scheme left off.
_ELSEWHERE = re.compile(
    r"^(?:[a-z][a-z\d+-]*:|//|www\.|[@~$%<]|[^/]+@[^/]+\.[a-z]{2,3}(?<!png|jpg|svg|gif)$)"
    r"|[{}<>*|`]|::|\.\.\.|…",
    re.IGNORECASE,
)
_ON_A_FORGE = re.compile(r"https?://[^{}<>*$]+/(?:blob|tree)/[^{}<>*$]+$")


class Link(Struct, frozen=True):
    """Offsets index `file.text`."""

    target: str
    """As written."""
    start: int
    label: str = ""
    label_start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.target)

    @property
    def is_on_a_forge(self) -> bool:
        return bool(_ON_A_FORGE.match(self.target))

    @property
    def written_path(self) -> str:
        return self.target.partition("#")[0].partition("?")[0]

    @property
    def path(self) -> str:
        return _decoded(self.written_path)

    @property
    def fragment(self) -> str:
        # What follows `:~:` is text for the browser to find.
        return _decoded(self.target.partition("#")[2].partition(":~:")[0])


def links_in(file: File) -> Iterator[Link]:
    """The relative links, and those that name a file on a forge."""
    if not _MAY_HAVE_LINKS.search(file.text):
        return
    find = _in_markdown if is_markdown(file.path) else _in_restructured_text
    for block in passages(file):
        for link in find(file, block):
            if link.is_on_a_forge or (
                (link.path or link.fragment) and not _ELSEWHERE.search(link.target)
            ):
                yield link


def _in_markdown(file: File, block: Block) -> Iterator[Link]:
    if block.kind == "definition":
        yield from _captured(_DEFINITION.match(block.text), block.start)
    elif block.kind == "html":
        yield from _in_html(block.text, block.start)
    elif _MAY_HAVE_LINKS.search(block.text):
        for inline in inlines(file, block):
            if inline.kind == "html" and not inline.text.startswith("<!--"):
                yield from _in_html(inline.text, inline.start)
            elif inline.kind in ("link", "image", "autolink"):
                yield Link(inline.target, inline.target_start, inline.text, inline.text_start)


def _in_html(text: str, base: int) -> Iterator[Link]:
    for tag in _TAG.finditer(text):
        for attribute in _ATTRIBUTE.finditer(tag[0]):
            yield from _captured(attribute, base + tag.start())


def _in_restructured_text(file: File, block: Block) -> Iterator[Link]:
    for match in _RESTRUCTURED.finditer(block.text):
        yield from _captured(match, block.start)


def _captured(match: re.Match[str] | None, base: int) -> Iterator[Link]:
    if match and match.lastindex:
        yield Link(match[match.lastindex], base + match.start(match.lastindex))


def _decoded(text: str) -> str:
    if "\\" in text or "&" in text:
        from markdown_it.common.utils import unescapeAll

        text = unescapeAll(text)
    if "%" in text:
        from urllib.parse import unquote

        text = unquote(text)
    return text.replace("\0", "\ufffd").strip()

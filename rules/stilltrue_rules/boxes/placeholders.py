"""Template text, such as `<criterion>`, in a box that nobody has written yet."""

import re

from stilltrue_rules.nodes.node import PLACEHOLDER, without_code

_MARKUP = re.compile(r"<(?:br|hr|img|wbr)\b|<[\w+.-]+[:@]\S|<\w+\s+[\w-]+=")
_ANY_SLOT = re.compile(r"<[^<>]*>")


def placeholder_in(text: str) -> str | None:
    """Code, HTML, autolinks, `Vec<u8>` and `/runs/<id>` are real text."""
    if is_unwritten(text):
        return text
    prose = without_code(text)
    for slot in PLACEHOLDER.finditer(prose):
        before = prose[slot.start() - 1 : slot.start()]
        attached = before.isalnum() or before in ("/", "\\", "=")
        if not attached and not _MARKUP.match(slot[0]) and f"</{slot[0][1:]}" not in prose:
            return slot[0]
    return None


def is_unwritten(text: str) -> bool:
    """Whether the text holds placeholders and no word of its own."""
    rest = _ANY_SLOT.sub(lambda slot: slot[0] if _MARKUP.match(slot[0]) else "", text)
    return rest != text and not any(map(str.isalnum, rest))

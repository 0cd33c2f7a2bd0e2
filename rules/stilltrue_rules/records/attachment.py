"""Putting a captured record into a commit message without changing what git reads there."""

from stilltrue.syntax.trailers import paragraphs
from stilltrue_rules.records.declarations import Block, blocks
from stilltrue_rules.records.vocabulary import KEYS, is_conventional, written


def recorded(message: str, comment: str = "#") -> list[Block]:
    """The blocks that record something. `X-` keys alone may well be another tool's."""
    found = blocks(message, comment=comment)
    return [block for block in found if any(trailer.key in KEYS for trailer in block)]


def holds(message: str, record: Block, comment: str = "#") -> bool:
    wanted = set(map(str, record))
    return any(wanted <= set(map(str, block)) for block in recorded(message, comment))


def attached(message: str, record: Block, comment: str) -> str:
    """The message with the record in it, above whatever git added for the editor."""
    lines, added = message.removesuffix("\n").split("\n"), written(record).split("\n")[:-1]
    title, *body = paragraphs(message, comment)
    closing = body[-1].as_last() if body else ()
    if closing:
        # Sign-offs may share the record's block. Any other key would make it invalid.
        joins = all(map(is_conventional, closing)) and not body[-1].trailers()[1]
        at, added = body[-1].start - 1, added if joins else [*added, ""]
    elif end := (body[-1] if body else title).end:
        at, added = end, ["", *added]
    else:
        at, added = 0, ["", "", *added]  # The first line is left for the title.
    return "\n".join((*lines[:at], *added, *lines[at:], ""))


def is_all_of(message: str, record: Block, comment: str) -> bool:
    """Whether the author wrote nothing beside the record and a sign-off."""
    written_by_hand = (
        line
        for paragraph in paragraphs(message, comment)
        for line in paragraph.lines
        if not line.startswith((comment, "Signed-off-by: "))
    )
    # A first line such as `#12 Fix the cache` is a title when no editor was used.
    untitled = message.startswith("\n")
    return untitled and list(written_by_hand) == written(record).split("\n")[:-1]

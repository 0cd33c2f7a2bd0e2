"""The default baseline key: a digest of the passage around a claim.

Baselines store these digests, so changing what goes into one needs a migration.
"""

from bisect import bisect_right
from hashlib import sha256

from stilltrue.model.claim import Span
from stilltrue.model.errors import UnreadableError
from stilltrue.syntax.markdown import Block, headings_above
from stilltrue.syntax.prose import prose
from stilltrue.workspace.file import File
from stilltrue.workspace.kinds import is_document
from stilltrue.workspace.memo import fact
from stilltrue.workspace.workspace import Workspace


def passage_key(workspace: Workspace, span: Span) -> str:
    """In a document: its block, the block before and the headings above. Elsewhere: its lines."""
    file = workspace.file(span.path)
    return _key(file, span.line, span.end_line) if file else ""


@fact
def _key(file: File, line: int, end_line: int) -> str:
    try:
        parts = _passage(file, line, end_line)
    except UnreadableError:
        parts = []
    # Wrapping a paragraph differently does not change what it says.
    text = "\n".join(" ".join(part.split()) for part in parts)
    return sha256(text.encode("utf-8", "surrogateescape")).hexdigest()[:16]


def _passage(file: File, line: int, end_line: int) -> list[str]:
    document = prose(file) if is_document(file.path) else ()
    index = bisect_right(document, line, key=lambda block: block.line) - 1
    if index < 0:
        return file.lines[line - 1 : end_line]
    own = _whole_row(document, index)
    before = _whole_row(document, index - len(own)) if index >= len(own) else []
    return [block.text for block in (*headings_above(document, line), *before, *own)]


def _whole_row(document: tuple[Block, ...], last: int) -> tuple[Block, ...]:
    """A table's row counts as one block."""
    return document[last - document[last].column : last + 1]

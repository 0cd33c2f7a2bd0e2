"""What `from stilltrue import ...` offers."""

from stilltrue.model.claim import (
    Blocker,
    Claim,
    Edit,
    Excerpt,
    Fix,
    Lines,
    Notice,
    Outcome,
    Related,
    Span,
    Verdict,
)
from stilltrue.model.errors import MissingHistoryError, RefusedError, UnreadableError, UsageError
from stilltrue.model.rule import Docs, Example, Rule
from stilltrue.model.wording import nearest, plural
from stilltrue.workspace.file import File
from stilltrue.workspace.kinds import is_document, is_markdown, matches
from stilltrue.workspace.memo import fact
from stilltrue.workspace.origins import Origin
from stilltrue.workspace.removals import removed_lines, stretches
from stilltrue.workspace.trees import blob_id
from stilltrue.workspace.versions import Mark
from stilltrue.workspace.workspace import Workspace

__all__ = [
    "Blocker",
    "Claim",
    "Docs",
    "Edit",
    "Example",
    "Excerpt",
    "File",
    "Fix",
    "Lines",
    "Mark",
    "MissingHistoryError",
    "Notice",
    "Origin",
    "Outcome",
    "RefusedError",
    "Related",
    "Rule",
    "Span",
    "UnreadableError",
    "UsageError",
    "Verdict",
    "Workspace",
    "blob_id",
    "fact",
    "is_document",
    "is_markdown",
    "matches",
    "nearest",
    "plural",
    "removed_lines",
    "stretches",
]

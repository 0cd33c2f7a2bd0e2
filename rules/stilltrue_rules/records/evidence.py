"""Whether the file that `Evidence` names, and the anchor in it, are there."""

import posixpath
import re

from stilltrue import Verdict, Workspace, is_document
from stilltrue.syntax.trailers import Trailer
from stilltrue_rules.citations.paths import present
from stilltrue_rules.records.vocabulary import value_fault

# A URL, or a value that names a commit, a ticket or a page without its scheme.
_ELSEWHERE = (
    r"[A-Za-z][A-Za-z0-9+.-]*://.*|(?i:doi|urn|mailto|arxiv):.*|www\..*"
    r"|[0-9a-f]{7,64}|[A-Z]+(-\d+)+|[\w/-]+#\d+"
)


def is_local(trailer: Trailer) -> bool:
    """Whether it is an `Evidence` that names a path."""
    if trailer.key != "Evidence" or value_fault(trailer):
        return False
    return not re.fullmatch(_ELSEWHERE, trailer.value)


def resolve(workspace: Workspace, evidence: str) -> tuple[Verdict, str]:
    written, _, anchor = evidence.partition("#")
    path = posixpath.normpath(written).lstrip("/")
    if not workspace.exists(path):
        path, _, symbol = re.sub(r":\d+([-:]\d+)?$", "", path).partition("::")
        anchor = anchor or symbol.replace("::", ".")
    if any(path.startswith(f"{folder}/") for folder in workspace.submodules()):
        return "unverified", "it is in a submodule, whose files cannot be seen"
    if workspace.is_folder(path):
        return "ok", "the folder exists"
    history = workspace.history
    if not workspace.exists(path) and (history.changes(path) or history.ever_under(path)):
        moved = history.renamed(path)
        return "drift", f"the file has moved to {moved}" if moved else "it was deleted"
    match present(workspace, path, ""):
        case []:
            return "drift", "the repository has no such path"
        case [found]:
            return _anchored(workspace, found, anchor) if anchor else ("ok", "the file exists")
        case several:
            return "unverified", f"it may mean {' or '.join(several[:3])}"


def _anchored(workspace: Workspace, path: str, anchor: str) -> tuple[Verdict, str]:
    from stilltrue_rules.citations.references.anchors import has_anchor

    file = workspace.file(path)
    found = has_anchor(file, anchor) if file else None
    # A test is often named by a string, which defines no symbol.
    if file and found is False and not is_document(path) and anchor in file.text:
        return "ok", "the file holds the name"
    if found is None:
        return "unverified", f"the file exists, but whether it has `{anchor}` cannot be told"
    return ("ok", "the file has the anchor") if found else ("drift", f"the file has no `{anchor}`")

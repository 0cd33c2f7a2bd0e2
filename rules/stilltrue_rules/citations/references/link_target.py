"""Grading a link whose file is not there."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import Claim, Edit, File, Fix, Workspace, fact, is_markdown, nearest
from stilltrue_rules.citations.references.blind import hidden_by
from stilltrue_rules.citations.references.links import Link
from stilltrue_rules.citations.references.moments import is_live
from stilltrue_rules.citations.references.moves import Move, ever_had, moved
from stilltrue_rules.citations.references.served import redirect_of
from stilltrue_rules.citations.references.sites import ANY_SITE, Reading, Site, readings
from stilltrue_rules.citations.references.successors import earlier_paths
from stilltrue_rules.citations.references.tone import is_test_input

_TEMPLATE = re.compile(r"(?:^|[/_.-])templates?(?:[/_.-]|$)", re.IGNORECASE)
_UNSAFE_IN_ADDRESS = re.compile(r"""[\s()<>"'#?%\\]""")


def graded_missing(
    workspace: Workspace, document: File, link: Link, site: Site | None, ok: Claim
) -> Claim:
    meant = list(readings(document.path, link.path, site))
    literal = next(reading for reading in meant if not reading.implied)
    claim = replace(ok, verdict="drift", message=f"`{link.path}` leads to no file", target="")
    if reason := hidden_by(workspace, literal.path):
        return replace(claim, verdict="unverified", evidence=(reason,), advisory=True)
    if not is_live(workspace, document):
        return replace(claim, advisory=site is not None)
    for reading, old in _former_targets(workspace, document, link, site, meant):
        present = workspace.exists(old) or workspace.is_folder(old)
        move = Move(old, True) if present else moved(workspace, old)
        if site and (reason := _still_served(workspace, site, old, link)):
            return replace(claim, verdict="unverified", evidence=(reason,), advisory=True)
        what = f"{old} is now {move.path}" if move and move.certain else f"{old} is gone"
        evidence = f"it led to {old} before this document moved" if present else what
        claim = replace(claim, evidence=(evidence,), basis=("history",))
        return _with_fix(claim, document, link, reading, move)
    claim = replace(claim, foreign=literal.path)
    if doubt := _doubt(workspace, document, link, site):
        return replace(claim, evidence=(doubt,), advisory=True)
    return _with_fix(claim, document, link, literal, _likely(workspace, link, literal.path))


def _former_targets(
    workspace: Workspace, document: File, link: Link, site: Site | None, meant: list[Reading]
) -> Iterator[tuple[Reading, str]]:
    """What the link led to, from here or from where the document used to stand."""
    yield from ((reading, reading.path) for reading in meant if ever_had(workspace, reading.path))
    if link.path.startswith("/"):
        return
    for former in earlier_paths(workspace, document):
        for now, then in zip(meant, readings(former, link.path, site), strict=False):
            if ever_had(workspace, then.path):
                yield now, then.path


def _still_served(workspace: Workspace, site: Site, old: str, link: Link) -> str:
    # A generator turns a link to a Markdown file into an address only while the file is there.
    redirect = not is_markdown(link.path) and redirect_of(workspace, site, link.path)
    return f"{redirect} may redirect it" if redirect else hidden_by(workspace, old)


def _doubt(workspace: Workspace, document: File, link: Link, site: Site | None) -> str:
    """Why a link to a file that never existed may be right all the same."""
    if site:
        return f"no commit had such a file, so {site.generator} may build it"
    if _TEMPLATE.search(document.path):
        return "a template's links are read from where it is used"
    if link.path.endswith(".html") and "src/" in document.path and workspace.named("Cargo.toml"):
        return "rustdoc may build it"
    line = document.text[document.offset(document.line_at(link.start)) : link.label_start]
    if link.label.isdigit() or (link.label and line.count('"') % 2):
        return "it stands in a quotation or a footnote, so it may be an example"
    if is_test_input(document.path):
        return "the document seems to be a test's input"
    if any(workspace.exists(r.path) for r in readings(document.path, link.path, ANY_SITE)):
        return "a site generator would find the page, but none is configured here"
    is_word = "." not in link.path and link.path.islower() and "/" not in link.path.lstrip("/")
    if is_word or "path/to" in link.path:
        return "it reads as a placeholder"
    if link.path.startswith("/") and "." not in posixpath.basename(link.path):
        return "it reads as an address on a web site"
    return ""


def _likely(workspace: Workspace, link: Link, path: str) -> Move | None:
    """The file that a link which never worked was probably meant for."""
    folder, name = posixpath.split(path)
    beside = _by_folder(workspace).get(folder.lower(), [])
    twins = [other for other in beside if other.lower() == path.lower()]
    if len(twins) == 1:
        return Move(twins[0], True)
    if workspace.exists(link.path):
        return Move(link.path, False)
    if len(namesakes := workspace.named(posixpath.basename(path))) == 1:
        return Move(namesakes[0], False)
    near = nearest(name, map(posixpath.basename, beside), 0.85)
    return Move(posixpath.join(folder, near), False) if near else None


@fact
def _by_folder(workspace: Workspace) -> dict[str, list[str]]:
    """The files of each folder, whose name is in lower case."""
    folders: dict[str, list[str]] = {}
    for path in workspace.paths():
        folders.setdefault(path.rpartition("/")[0].lower(), []).append(path)
    return folders


def _with_fix(
    claim: Claim, document: File, link: Link, reading: Reading, move: Move | None
) -> Claim:
    if not move:
        return replace(claim, help="link to a file that is there, or remove the link")
    address = reading.address_of(move.path)
    if link.path.startswith("./") and not address.startswith("../"):
        address = f"./{address}"
    if is_markdown(document.path):
        address = _UNSAFE_IN_ADDRESS.sub(
            lambda c: "".join(f"%{b:02X}" for b in c[0].encode()), address
        )
    edits = [Edit(document.span(link.start, link.start + len(link.written_path)), address)]
    # A label that spells out the path would go on naming the old one.
    label = link.label.strip("`*")
    spellings = {
        link.path: reading.address_of(move.path),
        reading.path: move.path,
        posixpath.basename(reading.path): posixpath.basename(move.path),
    }
    if ("." in label or "/" in label) and spellings.get(label, label) != label:
        start = link.label_start + link.label.index(label)
        edits.insert(0, Edit(document.span(start, start + len(label)), spellings[label]))
    return replace(claim, fix=Fix(f"link to `{address}`", tuple(edits), move.certain))

"""The rule `link`."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import Claim, Docs, File, Outcome, Rule, UnreadableError, Workspace
from stilltrue_rules.citations.references.anchors import LINE_ANCHOR, has_headings
from stilltrue_rules.citations.references.link_anchor import graded_anchor
from stilltrue_rules.citations.references.link_target import graded_missing
from stilltrue_rules.citations.references.links import Link, local_links
from stilltrue_rules.citations.references.sites import Site, readings, site_of

_NAMES_A_LINE = re.compile(r"\.\w+`?(?::\d|#L\d| L\d| \(lines? \d)")


def check(workspace: Workspace) -> Iterator[Outcome]:
    yield from workspace.each(_links, workspace.documents())


def _links(workspace: Workspace, document: File) -> Iterator[Claim]:
    for link in local_links(document):
        if LINE_ANCHOR.fullmatch(link.fragment) or _NAMES_A_LINE.search(
            f"{link.label} {link.path}"
        ):
            continue
        site = site_of(workspace, document.path)
        # From the root, `../../issues` is a page of the forge.
        if not next(readings(document.path, link.path, False)).path.startswith(".."):
            yield _graded(workspace, document, link, site)


def _graded(workspace: Workspace, document: File, link: Link, site: Site | None) -> Claim:
    span = document.span(link.start, link.end)
    claim = Claim("ok", span, link.target, f"`{link.target}` resolves", basis=("file",))
    found = _resolved(workspace, document, link, site)
    if found is None:
        return graded_missing(workspace, document, link, site, claim)
    claim = replace(claim, target=found)
    if not link.fragment:
        return claim
    if workspace.is_folder(found):
        found = posixpath.join(found, "README.md")
    page = workspace.file(found) if link.path else document
    if not page or not has_headings(page.path):
        return claim
    try:
        return graded_anchor(workspace, document, link, page, site, claim)
    except UnreadableError as error:
        return replace(claim, verdict="unverified", message=str(error))


def _resolved(workspace: Workspace, document: File, link: Link, site: Site | None) -> str | None:
    if not link.path:
        return document.path
    paths = (reading.path for reading in readings(document.path, link.path, site is not None))
    return next((p for p in paths if workspace.exists(p) or workspace.is_folder(p)), None)


RULE = Rule(
    "link", Docs(summary="Relative links, images and heading anchors lead somewhere."), check
)

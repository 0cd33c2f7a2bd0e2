"""Grading the links of one document."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import (
    Claim,
    File,
    MissingHistoryError,
    UnreadableError,
    Verdict,
    Workspace,
    is_markdown,
)
from stilltrue_rules.citations.forge import own_file_url
from stilltrue_rules.citations.paths import looks_like_file
from stilltrue_rules.citations.references import moments
from stilltrue_rules.citations.references.anchors import LINE_ANCHOR, has_anchor, has_headings
from stilltrue_rules.citations.references.link_anchor import graded_anchor
from stilltrue_rules.citations.references.link_target import graded_missing
from stilltrue_rules.citations.references.links import Link, links_in
from stilltrue_rules.citations.references.mentions import Mention
from stilltrue_rules.citations.references.moves import ever_had
from stilltrue_rules.citations.references.served import page_at
from stilltrue_rules.citations.references.sites import Site, readings, site_of

_NAMES_A_LINE = re.compile(r"\.\w+`?(?::\d|#L\d| L\d| \(lines? \d)")
_PAGE_OF_THE_FORGE = re.compile(r"(?:\.\./)+(?:blob|tree)/")


def graded_links(workspace: Workspace, document: File) -> Iterator[Claim]:
    revision = moments.as_of(document)
    for link in links_in(document):
        if LINE_ANCHOR.fullmatch(link.fragment) or _NAMES_A_LINE.search(
            f"{link.label} {link.path}"
        ):
            continue
        span = document.span(link.start, link.end)
        ok = Claim("ok", span, link.target, f"`{link.target}` resolves", basis=("file",))
        try:
            grade = _on_a_forge if link.is_on_a_forge else _relative
            if claim := grade(workspace, document, link, revision, ok):
                yield claim
        except MissingHistoryError:
            yield moments.untraceable(workspace, ok)


def _relative(
    workspace: Workspace, document: File, link: Link, revision: str, ok: Claim
) -> Claim | None:
    # From the root, `../../issues` is a page of the forge.
    outside = next(readings(document.path, link.path, None)).path.startswith("..")
    site = site_of(workspace, document.path)
    if outside or _PAGE_OF_THE_FORGE.match(link.path):
        return None
    return _in_its_day(workspace, document, link, site, revision, ok)


def _on_a_forge(
    workspace: Workspace, document: File, link: Link, revision: str, ok: Claim
) -> Claim | None:
    url = own_file_url(workspace, link.target)
    # A forge keeps branches and commits that a clone need not have.
    if not url or (url.pin and not workspace.history.resolve(url.pin)):
        return None
    slash = url.path_at[0] - 1
    rooted = replace(link, target=link.target[slash:], start=link.start + slash)
    claim = _in_its_day(workspace, document, rooted, None, url.pin or revision, ok)
    if claim.verdict == "ok" or "history" in claim.basis:
        return claim
    # The forge shows the main branch, of which this may be an old or a partial copy.
    return replace(claim, advisory=True, foreign="")


def _in_its_day(
    workspace: Workspace, document: File, link: Link, site: Site | None, revision: str, ok: Claim
) -> Claim:
    """Graded at the revision if there is one, and in a dated document, where it was written."""
    if revision:
        commit = workspace.history.resolve(revision)
        if not commit:
            return moments.unknown_pin(workspace, ok, revision)
        return _at(workspace, commit, document, link, site, ok)
    claim = _graded(workspace, document, link, site, ok)
    if claim.verdict == "drift" and workspace.is_dated(document.path):
        origin = moments.origin_of(workspace, document, Mention(link.target, link.start))
        if origin.commit and _was_there(workspace, origin.commit, origin.path, link, site):
            return replace(
                ok, message=f"{ok.message} at {moments.named(origin.commit)}", basis=("history",)
            )
    return claim


def _at(
    workspace: Workspace, commit: str, document: File, link: Link, site: Site | None, ok: Claim
) -> Claim:
    if not link.path:  # The document itself is read as it is today.
        return _graded(workspace, document, link, site, ok)
    found = _was_there(workspace, commit, document.path, link, site)
    message = (
        f"`{link.target}` {'resolves' if found else 'leads nowhere'} at {moments.named(commit)}"
    )
    verdict: Verdict = "ok" if found else "drift"
    return replace(
        ok, verdict=verdict, message=message, basis=("history",), advisory=bool(site) and not found
    )


def _was_there(
    workspace: Workspace, commit: str, document: str, link: Link, site: Site | None
) -> bool:
    history = workspace.history
    for path in (r.path for r in readings(document, link.path, site)) if link.path else [document]:
        if page := history.changes(path) and history.file(commit, path):
            anchored = link.fragment and has_headings(path)
            return not anchored or has_anchor(page, link.fragment) is not False
        if (
            not looks_like_file(path)
            and ever_had(workspace, path)
            and workspace.at(commit).is_folder(path)
        ):
            return True
    return False


def _graded(
    workspace: Workspace, document: File, link: Link, site: Site | None, ok: Claim
) -> Claim:
    found = _resolved(workspace, document, link, site)
    if found is None:
        return graded_missing(workspace, document, link, site, ok)
    claim = replace(ok, target=found)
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
    found, had_page = None, False
    for reading in readings(document.path, link.path, site):
        path = reading.path
        # A generator serves a folder through its index page, if it had one.
        if workspace.exists(path) or (workspace.is_folder(path) and not had_page):
            found = path
            break
        had_page |= reading.implied.startswith("/") and _lost_its_index(workspace, path)
    if found is None and site and site.has_own_addresses and not is_markdown(link.path):
        return page_at(workspace, site, link.path)
    return found


def _lost_its_index(workspace: Workspace, index: str) -> bool:
    folder = posixpath.dirname(index)
    generated = any(workspace.exists(f"{folder}/_category_.{kind}") for kind in ("json", "yml"))
    return workspace.is_folder(folder) and ever_had(workspace, index) and not generated

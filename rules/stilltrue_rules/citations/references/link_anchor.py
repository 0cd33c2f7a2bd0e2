"""Grading the part of a link after the `#`."""

import itertools
import re
from collections.abc import Sequence

from msgspec.structs import replace

from stilltrue import Claim, Edit, File, Fix, Lines, Workspace, fact, is_markdown, nearest
from stilltrue_rules.citations.references.anchors import alike, anchors, find_anchor
from stilltrue_rules.citations.references.links import Link
from stilltrue_rules.citations.references.moments import is_live, named
from stilltrue_rules.citations.references.served import layout_ids
from stilltrue_rules.citations.references.sites import Site
from stilltrue_rules.citations.references.successors import Entry, Fate, fate
from stilltrue_rules.citations.references.tone import is_test_input

# mkdocstrings and mkdocs-click, snippets, template tags, and MDX partials.
_PULLS_IN_TEXT = re.compile(
    r"^[ \t]*(?::::[ \t]+\w+\.\w|-+8<-+|\{\{|\{%-?\s*(?:include|for)|\{!|<!--\s*@include)"
    r"|^import .*\.mdx?['\"]|^::: [\w-]+$|\{\{#include|^(?:```+|:::+)\{(?:include|eval-rst|auto)",
    re.MULTILINE,
)
_FOOTNOTE = re.compile(r"(?:user-content-)?fn(?:ref)?[-:]?\w+")
_GIVEN_BY_THE_FORGE = ("readme", "readme-ov-file")


def graded_anchor(
    workspace: Workspace, document: File, link: Link, page: File, site: Site | None, ok: Claim
) -> Claim:
    """`ok` is the claim for the link's file alone."""
    fragment = link.fragment
    if found := find_anchor(page, fragment, any_generator=site is not None):
        return replace(ok, cited=Lines(page.path, found.line, found.line))
    if fragment in _GIVEN_BY_THE_FORGE or (_FOOTNOTE.fullmatch(fragment) and "[^" in page.text):
        return ok
    if site and site.has_layouts and fragment in layout_ids(workspace, site):
        return ok
    place = "this document" if page.path == document.path else page.path
    claim = replace(ok, verdict="drift", message=f"{place} has no heading or id `#{fragment}`")
    past = anchor_fate(workspace, page, fragment) if is_live(workspace, document) else None
    if past:
        evidence = f"it had one until {named(past.commit)}"
        claim = replace(claim, evidence=(evidence,), basis=("history",))
    if doubt := _doubt(page, site, fragment, past):
        return replace(claim, verdict="unverified", evidence=(doubt,), advisory=True)
    if not past and is_test_input(document.path):
        return replace(claim, evidence=("the document seems to be a test's input",), advisory=True)
    slug, safe = _suggestion(page, fragment, past)
    if not slug:
        return replace(claim, help="link to a heading that is there, or remove the anchor")
    span = document.span(link.start + link.target.index("#") + 1, link.end)
    # Generators spell punctuation and accents each in their own way.
    safe &= not site or bool(re.fullmatch(r"[a-z0-9]+(?:-[a-z][a-z0-9]*)*", slug))
    return replace(claim, fix=Fix(f"link to `#{slug}`", (Edit(span, slug),), safe))


def _doubt(page: File, site: Site | None, fragment: str, past: Fate | None) -> str:
    """Why the built page may have the anchor all the same."""
    if past:
        generated = (
            site
            and not past.successor
            and re.search(rf"^::: .*\b{re.escape(fragment)}\b", page.text, re.MULTILINE)
        )
        return "a directive of the page may generate it now" if generated else ""
    if not is_markdown(page.path):
        return "only Markdown's anchors are known in full"
    if (site or page.path.endswith(".mdx")) and _PULLS_IN_TEXT.search(page.text):
        return "the page takes in text when it is built, which may hold the anchor"
    if page.path.endswith(".mdx") and re.search(r"^\s*<[A-Z]", page.text, re.MULTILINE):
        return "a component of the page may add the anchor"
    return f"{site.generator}'s layout may add the anchor" if site and site.has_layouts else ""


def _suggestion(page: File, fragment: str, past: Fate | None) -> tuple[str, bool]:
    if past and past.successor:
        return past.successor, past.certain
    if twin := alike(anchors(page), fragment):
        return twin.slug, True
    return nearest(fragment, (anchor.slug for anchor in anchors(page)), 0.75) or "", False


def anchor_fate(workspace: Workspace, page: File, fragment: str) -> Fate | None:
    return fate(workspace, page, fragment, _section, _sections)


@fact
def _section(page: File, slug: str) -> Entry | None:
    # Most old versions are ruled out unparsed: the slug's letters stand there only in links.
    letters = filter(str.isalnum, re.sub(r"[-_]\d+$", "", slug)[:80])
    words = re.compile(r"[\W_]{0,8}".join(letters), re.IGNORECASE)
    if all(page.text[max(0, m.start() - 2) : m.start()] == "(#" for m in words.finditer(page.text)):
        return None
    found = find_anchor(page, slug, any_generator=True)
    return next((e for e in _sections(page) if e.name == found.slug), None) if found else None


def _sections(page: File) -> Sequence[Entry]:
    """Each anchor with the text under it."""
    known = anchors(page)
    lines = sorted({*(anchor.line for anchor in known), len(page.lines) + 1})
    following = dict(itertools.pairwise(lines))
    return [Entry(anchor.slug, anchor.line + 1, following[anchor.line] - 1) for anchor in known]

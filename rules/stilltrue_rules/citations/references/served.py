"""What a site serves besides its files at their own addresses."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from stilltrue import File, UnreadableError, Workspace, fact, is_markdown
from stilltrue_rules.citations.references.sites import Site

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n.*?\n\1", re.DOTALL)
_SETS_AN_ADDRESS = re.compile(
    r"^(slug|permalink|url|id|redirect_from|aliases) *[:=](.*(?:\n[ \t-]+.+)*)", re.MULTILINE
)
_ADDRESS = re.compile(r"[\w/][\w./-]*")
_LAYOUT = re.compile(r"(?:^|/)_?(?:includes|layouts|templates|themes?)/.*\.(?:html|njk|liquid)$")
_REDIRECT_FILES = ("_redirects", "netlify.toml", "vercel.json", "redirects.json", "redirects.txt")


def page_at(workspace: Workspace, site: Site, address: str) -> str | None:
    """The page whose front matter claims an address."""
    wanted = _bare(address)
    for own, page in _addresses(workspace, site) if wanted else ():
        if f"/{wanted}".endswith(f"/{own}") or f"/{own}".endswith(f"/{wanted}"):
            return page
    return None


def redirect_of(workspace: Workspace, site: Site, address: str) -> str | None:
    """A file that seems to redirect from an address."""
    own = rf"""(?<![\w-]){re.escape(_bare(address))}(?:\.md|\.html|/)?["']?"""
    in_config = rf"(?is)redirect.*(?:{own}[ \t]*[:=]|from\W+{own})"
    lists = [(path, rf"{own}[\s,:]") for name in _REDIRECT_FILES for path in workspace.named(name)]
    for path, pattern in ((site.config, in_config), *lists):
        with suppress(UnreadableError):
            if (file := workspace.file(path)) and re.search(pattern, file.text):
                return path
    return None


def _bare(address: str) -> str:
    path = posixpath.normpath(f"/{address}")
    return re.sub(r"(?:/index)?(?:\.html|\.mdx?)?$", "", path).strip("/")


@fact
def _addresses(workspace: Workspace, site: Site) -> list[tuple[str, str]]:
    pages = [path for path in workspace.own_files() if is_markdown(path) and site.holds(path)]
    files = filter(None, map(workspace.file, pages))
    return [(address, file.path) for file in files for address in _claimed_by(file)]


@fact
def _claimed_by(page: File) -> list[str]:
    try:
        front = _FRONT_MATTER.match(page.text)
    except UnreadableError:
        return []
    return list(filter(None, map(_bare, _in_front_matter(page, front[0])))) if front else []


def _in_front_matter(page: File, text: str) -> Iterator[str]:
    folder = posixpath.basename(posixpath.dirname(page.path))
    for key, value in _SETS_AN_ADDRESS.findall(text):
        for address in _ADDRESS.findall(value):
            yield posixpath.join(folder, address) if key in ("slug", "id") else address


@fact
def layout_ids(workspace: Workspace, site: Site) -> list[str]:
    """The ids that the site's own templates may put on any page."""
    layouts = (path for path in workspace.paths() if site.holds(path) and _LAYOUT.search(path))
    found = set()
    for file in filter(None, map(workspace.file, layouts)):
        with suppress(UnreadableError):
            found.update(re.findall(r"""\bid=["']([\w-]+)["']""", file.text))
    return sorted(found)

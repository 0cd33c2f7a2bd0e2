"""Site generators: which documents they build, and which files a link's address can mean."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from stilltrue import UnreadableError, Workspace, fact
from stilltrue_rules.citations.paths import looks_like_file
from stilltrue_rules.citations.references.mentions import IMAGE_SUFFIXES

_SCRIPTS = ("js", "cjs", "mjs", "ts", "mts")
_GENERATORS = {
    "MkDocs": ("mkdocs.yml", "mkdocs.yaml", "zensical.toml"),
    "mdBook": ("book.toml",),
    "Docusaurus": tuple(f"docusaurus.config.{suffix}" for suffix in _SCRIPTS),
    "Eleventy": (".eleventy.js", *(f"eleventy.config.{suffix}" for suffix in _SCRIPTS)),
    "Astro": tuple(f"astro.config.{suffix}" for suffix in _SCRIPTS),
    "Next.js": tuple(f"next.config.{suffix}" for suffix in _SCRIPTS),
    "Sphinx": ("conf.py",),
    "Jekyll": ("_config.yml",),
    "Hugo": ("hugo.toml", "hugo.yaml", "config.toml"),
    "Mintlify": ("mint.json", "docs.json"),
    "Gatsby": tuple(f"gatsby-config.{suffix}" for suffix in _SCRIPTS),
    "Quarto": ("_quarto.yml",),
    "DocFX": ("docfx.json",),
    "docsify": ("_sidebar.md",),
}
# The key that names the folder of pages, and its default.
_SOURCE_KEYS = {"MkDocs": ("docs_dir", "docs"), "mdBook": ("src", "src")}
# Other tools have files of these names too, so the content must agree.
_TELLTALES = {"conf.py": r"sphinx|html_theme|_doc\b", "config.toml": r"^base_?url"}
_TOOL_FOLDERS = {".vitepress": "VitePress", ".vuepress": "VuePress"}
_PAGES = (
    ".md",
    ".mdx",
    ".markdown",
    "/index.md",
    "/README.md",
    "/index.mdx",
    "/_index.md",
    ".rst",
    ".txt",
)
_TEMPLATES = ("/index.rst", "/index.txt", ".html", "/index.html", ".njk", ".liquid", ".ipynb")
_ASSET_FOLDERS = ("", "static", "public", "docs", "content")
_FOR_THE_FORGE = re.compile(r"(?:README|CONTRIBUTING|AGENTS|CLAUDE|SECURITY)\.\w+|\..*")


class Site(Struct, frozen=True, array_like=True):
    generator: str
    root: str
    """The folder of its pages."""
    config: str

    def holds(self, path: str) -> bool:
        return not self.root or path.startswith(f"{self.root}/")

    @property
    def has_own_addresses(self) -> bool:
        """Whether a page's front matter can set its address."""
        return self.generator not in ("MkDocs", "mdBook", "Sphinx", "VitePress")

    @property
    def has_layouts(self) -> bool:
        """Whether templates that we do not read commonly add headings to a page."""
        return self.generator not in ("MkDocs", "mdBook", "Docusaurus", "VitePress")


class Reading(Struct, frozen=True):
    """One file that an address can mean, with what it takes to spell another file the same way."""

    path: str
    base: str
    """The folder from which the address starts."""
    prefix: str = ""
    """For an absolute address, the part that stands for `base`."""
    implied: str = ""
    """The end of the path, for which the address has `ending`."""
    ending: str = ""

    def address_of(self, path: str) -> str:
        if path.endswith(self.implied):
            path = path.removesuffix(self.implied)
            return self.prefix + posixpath.relpath(f"/{path}", f"/{self.base}") + self.ending
        return self.prefix + posixpath.relpath(f"/{path}", f"/{self.base}")


ANY_SITE = Site("a site generator", "", "")


@fact
def sites(workspace: Workspace) -> tuple[Site, ...]:
    """Innermost first."""
    found = [
        Site(generator, root, path)
        for generator, names in _GENERATORS.items()
        for name in names
        for path in workspace.named(name)
        for root in _roots(workspace, generator, path)
    ]
    for path in (path for suffix in _SCRIPTS for path in workspace.named(f"config.{suffix}")):
        root, tool = posixpath.split(posixpath.dirname(path))
        found += [Site(_TOOL_FOLDERS[tool], root, path)] if tool in _TOOL_FOLDERS else []
    return tuple(sorted(found, key=lambda site: -len(site.root)))


def site_of(workspace: Workspace, document: str) -> Site | None:
    for site in sites(workspace):
        inner = document.removeprefix(f"{site.root}/")
        own_folder = site.generator in (*_SOURCE_KEYS, "docsify")
        if site.holds(document) and (own_folder or not _FOR_THE_FORGE.fullmatch(inner)):
            return site
    return None


def _roots(workspace: Workspace, generator: str, config: str) -> Iterator[str]:
    folder, text = posixpath.dirname(config), ""
    with suppress(UnreadableError):
        text = file.text if (file := workspace.file(config)) else ""
    if generator in _SOURCE_KEYS:
        key, default = _SOURCE_KEYS[generator]
        chosen = re.search(rf"""^{key}[ \t]*[:=][ \t]*["']?([^"'#\n]+)""", text, re.MULTILINE)
        yield joined(folder, chosen[1].strip() if chosen else default)
    elif re.search(_TELLTALES.get(posixpath.basename(config), ""), text, re.I | re.M):
        yield folder
        yield from (joined(folder, path) for path in re.findall(r"""["'](\.\./docs)/?["']""", text))


def joined(folder: str, path: str) -> str:
    """The root is "", and a path outside it starts with ".."."""
    path = posixpath.normpath(posixpath.join(folder, path.lstrip("/")))
    return "" if path == "." else path


def readings(document: str, address: str, site: Site | None) -> Iterator[Reading]:
    """What an address can mean, likeliest first. A forge reads it in one way only."""
    if not site:
        base, prefix = ("", "/") if address.startswith("/") else (posixpath.dirname(document), "")
        yield Reading(joined(base, address), base, prefix, ending="/" * address.endswith("/"))
        return
    ending = next((e for e in ("/index.html", ".html", "/") if address.endswith(e)), "")
    is_file = looks_like_file(address) or address.lower().rpartition(".")[2] in IMAGE_SUFFIXES
    for base, prefix in dict.fromkeys(_starts(document, address, site)):
        rest = address.removeprefix(prefix)
        stem = joined(base, rest.removesuffix(ending))
        for implied in () if is_file and not ending else (*_PAGES, *_TEMPLATES):
            yield Reading((stem + implied).lstrip("/"), base, prefix, implied, ending)
        yield Reading(joined(base, rest), base, prefix)


def _starts(document: str, address: str, site: Site) -> Iterator[tuple[str, str]]:
    """Each folder from which a generator may start, and the part of the address that names it."""
    folder, home = posixpath.dirname(document), posixpath.dirname(site.config)
    if not address.startswith("/"):
        yield folder, ""
        # `guide.md` is served as `guide/`, and only links to Markdown are adjusted for that.
        if not address.endswith((".md", ".mdx")):
            yield posixpath.splitext(document)[0], ""
        if site.generator == "Hugo":  # It lays `static` over `content`.
            yield f"/{folder}/".replace("/content/", "/static/", 1).strip("/"), ""
        return
    if site.generator == "Sphinx":
        yield site.root, "/"
        return
    folders, segments = folder.split("/"), address.strip("/").split("/")
    around = ["/".join(folders[:depth]) for depth in (*range(1, len(folders) + 1), 0)]
    # The site may be mounted under a prefix, such as `/docs/latest/`.
    for mounted in range(min(3, len(segments))):
        prefix = "/".join(["", *segments[:mounted], ""])
        for base in (*around, home):
            yield from ((joined(base, assets), prefix) for assets in _ASSET_FOLDERS)
    if site.generator == "Jekyll":  # It serves the collection `_docs` as `/docs/`.
        yield joined(home, f"_{segments[0]}"), f"/{segments[0]}/"

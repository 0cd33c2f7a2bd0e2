"""`link`: relative links, images and heading anchors lead somewhere."""

from stilltrue import Claim, Docs, Example, Rule, Workspace


def _check(workspace: Workspace) -> list[Claim]:
    from stilltrue_rules.citations.references.link_grade import graded_links

    return workspace.each(graded_links, workspace.documents())


RULE = Rule(
    id="link",
    check=_check,
    docs=Docs(
        summary="Relative links, images and heading anchors lead somewhere.",
        what="""\
Reads inline links, images, link definitions and HTML `href` and `src` in Markdown and MDX; \
`:doc:`, `:download:`, `image`, `figure`, `include` and embedded targets in reStructuredText; and \
URLs of this repository's own files on its forge. An anchor must be a heading's slug, as GitHub \
spells it, or an id that the page sets.

In a folder that a site generator builds, a link may also leave out the extension, say `.html` \
for `.md`, name an index page by its folder, start at the site's root, or use an address from a \
page's front matter, and a slug may differ in punctuation. The generator is known by its \
configuration file: MkDocs, Docusaurus, Eleventy, mdBook, Sphinx, Hugo, Jekyll, VitePress, \
VuePress, Astro, Next.js, Gatsby, Mintlify, Quarto, DocFX or docsify.

A permalink, and a document marked `as-of`, are graded at their commit. In a dated document, a \
link is ok if it worked in the commit that wrote it.

These findings are advisory:

- Under a site generator, a target that no commit had, or that a redirect seems to cover.
- An anchor that the page never had, where a layout, a component or an include may add it.
- A target that git ignores, or that lies in a submodule or behind a symlink.
- A target that never existed, in a template or a test's input, in a forge URL, or where it reads \
as an example, a placeholder, a rustdoc page or an address on a web site.""",
        why="Moving a file or rewording a heading breaks links in documents that nobody opened.",
        example=Example(
            commits=(
                {
                    "guide.md": "# Guide\n\n## Set-up\n\nRun the installer.\n",
                    "README.md": "See [the guide](guide.md#set-up).\n",
                },
                {"guide.md": "# Guide\n\n## Installing\n\nRun the installer.\n"},
            ),
            finds=("README.md:1 drift",),
        ),
        fixes="""\
Safe: following a renamed file, folder or heading, repairing a link after its own document moved, \
and correcting letter case. The link keeps its style, and a label that spells out the path changes \
with it. Unsafe: a file of the same or a similar name, and a similar heading.""",
        blind_spots="""\
Other sites' URLs are never fetched. It does not read links in source comments, links that a \
template builds, `:ref:` labels, `toctree` entries or a generator's navigation file, nor a forge \
URL of a branch or commit that the clone lacks. Anchors in HTML and reStructuredText are known \
only in part. A link to a line belongs to `line-citation`.""",
        precision="""\
Model-labelled: all 10 failing findings on rigplane-core, aelix-ai, pydantic, eslint and Django \
5.2 are broken links. With files and headings renamed at random in the last three, this rule and \
`path-reference` caught all 711 references to the files and all 280 to the headings \
(`python -m tests.bench.references PROJECT... --seed 3 --renames 60`).""",
    ),
)

"""`line-citation`: a cited line number still points at what it meant."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import Claim, Docs, Example, File, Rule, Workspace
from stilltrue.syntax.prose import has_prose
from stilltrue_rules.citations.lines.sieve import may_cite

if TYPE_CHECKING:
    from pydantic import BaseModel


def _grade(workspace: Workspace, file: File, about: tuple[str, ...]) -> Iterator[Claim]:
    if may_cite(workspace, file):
        from stilltrue_rules.citations.lines.grade import grade_file

        yield from grade_file(workspace, file, about)


def check(workspace: Workspace, about: tuple[str, ...] = ()) -> list[Claim]:
    return workspace.each(_grade, list(filter(has_prose, workspace.claimants())), about)


def _options() -> type[BaseModel]:
    from pydantic import BaseModel, Field

    class Options(BaseModel):
        require_subject: bool = Field(
            default=False,
            alias="require-subject",
            description="A citation that no name confirms is unverified, even if it is unmoved.",
        )

    return Options


RULE = Rule(
    id="line-citation",
    check=check,
    options=_options,
    docs=Docs(
        summary="A cited line number still points at what it meant.",
        what="""\
Grades each line number in Markdown, MDX, reStructuredText, agent instruction files, comments and
docstrings, into any text file. Fenced and literal blocks hold no claims but captions.

| Form | Written as |
|---|---|
| After a path | `PATH:12`, `PATH:12-34`, `PATH:12,40`, `PATH:12:5`, `PATH:name:12`, `PATH L12-34` |
| A link | `PATH#L12-L34`, also in a URL of this repository's own forge |
| Bare | `:N` and `line N`, after a path in the same block, table or heading |
| A column | Numbers under `Line`, or `Lines` if they are no lengths, in a row that names a path |
| A caption | `# PATH:12-34` on a line of its own in fenced code, if the file was ever here |
| Pinned | `PATH:12@COMMIT`, `@TAG` or `at COMMIT`, `COMMIT:PATH:12`, a permalink, or `as-of` |

A path may be full, relative to the document, absolute, or a suffix such as the base name. Where
several files fit, the names in the sentence or a fuller path in the document must pick one.

Two witnesses are weighed. **History** finds the commit that first wrote the number, through
rewording and renames, and follows what the lines then held to today, also into other files.
**The sentence** gives a subject: the code span or identifier next to the citation, the row's key,
the heading, `name:` in front matter, or the excerpt under a caption or a `Source:` line. Only such
a close name can refute a citation; others can only support it. If several citations that one commit
wrote into one file missed their subjects from the start, those between them are taken to be off as
well, with the basis `neighbours`.

Code edited in place stays ok, unless its subject left or most of it was replaced. Pinned citations
are graded at their commit, and those in dated documents at the commit that wrote them. A link
pinned to a commit that this clone lacks is advisory. So is a citation of a made-up file that was
never here: one under `path/to`, or in a comment one named `foo`, `bar` or `baz`.""",
        why="""\
Any edit above a cited line moves it, and the old number still leads somewhere. A reader, or an
agent, then trusts the wrong code.""",
        fixes="""\
A fix rewrites the numbers, and the path if the file or the code moved. It is safe when the target
is unique and no witness disagrees; otherwise the finding says why it is not. Where the code is
gone, the unsafe fix pins the citation to the commit that wrote it.""",
        blind_spots="""\
- A citation that was wrong when written, names nothing and has no telling neighbours is ok. The
  summary counts it as only unmoved, and `require-subject` makes it unverified.
- Whether the sentence is true of the code that it cites.
- Definitions in a language with no symbol index. History and quoted text still count there.
- A bare `line N` with no path before it, and approximate numbers such as `around line N`.""",
        precision="""\
Of 297 citations that maintainers later renumbered, 296 are caught. Of 466 right ones, none is
called drift. Of 268 safe fixes, 4 land more than three lines from the maintainers' own. These rows
were also used in development; docs/accuracy.md has the method and the other samples.""",
        example=Example(
            commits=(
                {
                    "app.py": "def connect():\n    return open_socket()\n",
                    "README.md": "Sockets are opened by `connect` (`app.py:1-2`).\n",
                },
                {"app.py": "import socket\n\n\ndef connect():\n    return open_socket()\n"},
            ),
            finds=("README.md:1 drift",),
        ),
    ),
)

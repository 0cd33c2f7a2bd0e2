"""`path-reference`: a file or a name that prose mentions is still there."""

from collections.abc import Iterator

from stilltrue import Docs, Example, Outcome, Rule, Workspace


def _check(workspace: Workspace) -> Iterator[Outcome]:
    from stilltrue_rules.citations.references.mentioned import graded_mentions

    return graded_mentions(workspace)


RULE = Rule(
    id="path-reference",
    check=_check,
    docs=Docs(
        summary="A file, a folder or a backticked name that prose mentions is still there.",
        what="""\
Reads documents, comments and docstrings for file names, for folders in backticks, and for names \
of functions, types and constants in backticks. One that exists is ok. One that does not is a \
claim only if history proves that it existed while the text stood there, and then it is drift. So \
a plan, an example and a note on what was removed are left alone.

A name is gone when no file defines it and no code or data uses it. If up to three files still \
use it, it is drift only where the definition was plainly renamed. In comments, only the names \
that are gone are counted.

`path@commit`, and the paths in a document marked `as-of`, are graded at that commit. Dated \
documents make no claims for this rule.

These findings are advisory:

- A path that the reader's project may have too: a tool's configuration file, or a generic name \
in a published manual. This does not apply to text for maintainers.
- A mention introduced as the old name or next to the new one, a name beside a pinned citation, \
and any in a blog post, an announcement, a transcript or a changelog.
- A deleted data file whose name the program has in a string.
- A bare file name that is the file's own former name, is a stock name such as `main.go`, or \
was data in another part of the project.
- Something deleted, not renamed, in a migration guide, in a sentence that tells of the past or \
gives an example, or where a sample in the same file defines it.""",
        why="Readers and coding agents go looking for what the prose names.",
        example=Example(
            commits=(
                {
                    "src/net.py": "def open_socket():\n    return Socket(timeout=5)\n",
                    "AGENTS.md": "Network code goes in `src/net.py`.\nAlways use `open_socket`.\n",
                },
                {
                    "src/net.py": None,
                    "src/wire.py": "def open_socket():\n    return Socket(timeout=5)\n",
                },
                {"src/wire.py": "def dial():\n    return Socket(timeout=5)\n"},
            ),
            finds=("AGENTS.md:1 drift", "AGENTS.md:2 drift"),
        ),
        fixes="""\
Safe: following a renamed file or folder, or a definition that was renamed in place with nearly \
the same body, unless that is a stub, the file became several copies, the mention stands in a \
heading, or the sentence is about the change itself. Unsafe: a likely successor, and \
pinning the mention to a commit that had it.""",
        blind_spots="""\
Without history nothing can be drift, and in a shallow clone only what the clone saw go; the run \
says so in a notice. Lost definitions are looked for in the last 5,000 commits or so. Fields, \
options, variables and dotted module names are not followed, nor is a name or a short path that \
something else in the project also has. Code blocks are not read, nor is a path with a space.""",
        precision="""\
Model-labelled: in a random 50 of the 271 failing findings on rigplane-core, and in all 14 on \
aelix-ai, each mention names something that is no longer there. Most of them stand in finished \
plans and specifications, which `dated` would set aside. With definitions renamed at random in \
pydantic, eslint and Django 5.2, it caught 437 of the 455 mentions of them \
(`python -m tests.bench.references PROJECT... --seed 3 --renames 60`).""",
    ),
)

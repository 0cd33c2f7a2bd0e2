"""`symbol-reference`: a file defines the symbol that is written after its path."""

from stilltrue import Claim, Docs, Example, Rule, Workspace
from stilltrue.syntax.prose import has_prose


def _check(workspace: Workspace) -> list[Claim]:
    from stilltrue_rules.citations.references.symbol_grade import graded_symbols

    return workspace.each(graded_symbols, list(filter(has_prose, workspace.claimants())))


RULE = Rule(
    id="symbol-reference",
    check=_check,
    docs=Docs(
        summary="`path::symbol` and `path#symbol` name something that the file defines.",
        what="""\
Reads documents, comments and docstrings. The symbol is a definition in code, a key in TOML, YAML \
or JSON, or in a document a heading's anchor or words quoted from it. \
It may be qualified (`Client.send`, `Client::send`, \
`Client#send`) or cut short with `*`. A name that the file imports or assigns resolves too. The \
path may be full, short or relative; if it fits several files, one of them must have the symbol. \
`path:symbol`, with one colon, is a claim only if it resolves or once did.

`path::symbol@commit`, and a document marked `as-of`, are graded at that commit. In a dated \
document, a reference is ok if it resolved in the commit that wrote it, and in a table, if it \
resolved in a commit that its column's header names. A path that no commit had \
is unverified, and `[[external]]` can waive it.

These findings are advisory:

- A name that occurs in a file with no symbol index, or in one that does not parse.
- A path or a name that never existed and reads as an example, and a data file that never existed.
- Drift in a blog post, an announcement or a transcript.
- Something that is gone, where the passage says that it was removed; with one colon, in any \
sentence that tells of the past.""",
        why="A name outlasts a line number, but not a rename or a move to another file.",
        example=Example(
            commits=(
                {
                    "app.py": "def connect():\n    return open_socket()\n",
                    "README.md": "Sockets are opened by `app.py::connect`.\n",
                },
                {"app.py": "def dial():\n    return open_socket()\n"},
            ),
            finds=("README.md:1 drift",),
        ),
        fixes="""\
Safe: following a renamed file, a definition that moved to one other file, or one that was renamed \
in place with nearly the same body, unless that is a stub. Unsafe: a similar name, and pinning \
the reference to a commit that had the symbol.""",
        blind_spots="""\
It does not follow inheritance, star imports or macros, so cite the file that holds the \
definition. Symbols are indexed in Python, JavaScript, TypeScript, Go, Rust, Java, C, C++, C#, \
Ruby and shell. Code blocks and string literals are not read, nor is a path with a space.""",
        precision="""\
Model-labelled: all 11 failing drift findings on rigplane-core and aelix-ai are real; the rule was \
developed on those two. The 151 unverified ones, all in \
aelix-ai, cite files of another project.""",
    ),
)

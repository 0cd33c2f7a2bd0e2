"""`line-citation`: a cited line number still points at what it meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import Claim, Docs, Example, File, Rule, Workspace, is_document
from stilltrue.syntax.prose import has_prose

if TYPE_CHECKING:
    from pydantic import BaseModel

# Every pattern starts with a literal, which the regex engine skips to quickly.
_ATTACHED = (
    re.compile(r":(?:(?<=[A-Za-z_]:)|(?<=\.[a-z]\w\d:))L?[1-9]"),
    re.compile(r"L(?<=[ #(`]L)[1-9]"),
)
_BARE = re.compile(r":(?<=[\s`(]:)[1-9]"), re.compile(r"ine(?<=[Ll]ine)s?\s+`?[1-9]")


def _may_cite(file: File) -> bool:
    return any(pattern.search(file.text) for pattern in (*_ATTACHED, *_BARE)) or (
        is_document(file.path) and bool(re.search(r":(?<=\w:)[1-9]", file.text))
    )


def _grade(workspace: Workspace, file: File) -> Iterator[Claim]:
    if _may_cite(file):
        from stilltrue_rules.citations.lines.grade import grade_file

        yield from grade_file(workspace, file)


def _check(workspace: Workspace) -> list[Claim]:
    return workspace.each(_grade, list(filter(has_prose, workspace.claimants())))


def _options() -> type[BaseModel]:
    from pydantic import BaseModel, Field

    class Options(BaseModel):
        require_subject: bool = Field(
            default=False,
            alias="require-subject",
            description="A citation that is only unmoved, with no name to confirm it, is unverified.",
        )

    return Options


RULE = Rule(
    id="line-citation",
    check=_check,
    options=_options,
    docs=Docs(
        summary="A cited line number still points at what it meant.",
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

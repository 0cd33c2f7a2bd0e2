"""Ruling out, unparsed, the many files that cite no line. It may pass too many, never too few."""

import re

from stilltrue import File, Workspace, is_document

REACH = 200  # Characters.
# Every pattern starts with a literal, which the regex engine skips to quickly.
_AFTER_A_WORD = re.compile(r":(?<=[\w)]:)L?[1-9]")
_UNATTACHED = (
    re.compile(r"L(?<=[ #(`]L)[1-9]"),
    re.compile(r":(?<=[\s`(]:)[1-9]"),
    re.compile(r"ine(?<=\b[Ll]ine)s?:?\s+`?[1-9]"),
)
_IN_A_TABLE_HEADER = re.compile(
    r"(?:ine|INE)(?<=\b[Ll]...).{0,1000}+\n[> \t]*+[: -]*+\|[:| -]*+$", re.MULTILINE
)
_NAME_BACKWARDS = re.compile(r"[^\s/\\`'\"{,=<>\[]*")
_SUFFIX = re.compile(r"\.[^\W\d]")


def may_cite(workspace: Workspace, file: File) -> bool:
    text = file.text
    return (
        any(pattern.search(text) for pattern in _UNATTACHED)
        or any(_follows_a_file(workspace, text, m.start()) for m in _AFTER_A_WORD.finditer(text))
        or (is_document(file.path) and bool(_IN_A_TABLE_HEADER.search(text)))
    )


def _follows_a_file(workspace: Workspace, text: str, colon: int) -> bool:
    """Not in `localhost:8080` or `{width:2}`."""
    run = _NAME_BACKWARDS.match(text[max(0, colon - REACH) : colon][::-1])
    name = run[0][::-1] if run else ""
    return bool(_SUFFIX.search(name)) or any(map(workspace.named, re.findall(r"[\w.+-]+", name)))

"""Registries that a repository seems to keep by hand, for `init` to write down."""

import re
from collections.abc import Iterator
from typing import Any

from stilltrue import File, Workspace, is_markdown
from stilltrue.syntax.markdown import blocks
from stilltrue_rules.verbs.registry.declared import extractor
from stilltrue_rules.verbs.registry.documents import plain
from stilltrue_rules.verbs.registry.listing import Listing, NothingMatchedError
from stilltrue_rules.verbs.registry.numbers import NUMBER, value_of
from stilltrue_rules.verbs.registry.read import read
from stilltrue_rules.verbs.registry.spelling import as_names
from stilltrue_rules.verbs.scripts import scripts

Table = dict[str, Any]
MIN_NAMES = 3
# A set that shares less with the commands is a selection or something else, and not a stale copy.
MIN_SHARE = 0.8
_COUNTED = re.compile(r"[- ](?:CLI |top-level )?(?:verb|subcommand|command)s?\b", re.IGNORECASE)
_CONSTANT = re.compile(r"^[A-Z_]*(?:VERBS|COMMANDS|CMDS|WIRED)[A-Z_]*\b", re.MULTILINE)


def propose_registries(workspace: Workspace) -> list[Table]:
    """A `[[registry]]` table for each program whose commands are listed or counted elsewhere."""
    paths = [p for p in workspace.own_files() if not workspace.is_dated(p)]
    paths = [path for path in paths if is_markdown(path) or path.endswith(".py")]
    tables: dict[tuple[str, ...], Table] = {}
    for name in dict.fromkeys(script.name for script in scripts(workspace) if script.entry):
        source = _listing(workspace, {"cli": name})
        if not source or source.doubt or len(source.required) < MIN_NAMES:
            continue
        candidates = workspace.each(_candidates_in, paths, tuple(source.required))
        copies = [
            copy for copy in candidates if "count" in copy or _agrees(workspace, source, copy)
        ]
        if copies:
            table = {
                "name": f"{name} commands",
                "source": {"cli": name},
                "copies": _innermost(copies),
            }
            tables.setdefault(tuple(source.required), table)
    return list(tables.values())


def _listing(workspace: Workspace, table: Table) -> Listing | None:
    try:
        return read(workspace, extractor(table))
    except NothingMatchedError:
        return None


def _candidates_in(workspace: Workspace, file: File, verbs: tuple[str, ...]) -> Iterator[Table]:
    holds_most = sum(verb in file.text for verb in verbs) >= MIN_SHARE * len(verbs)
    if file.path.endswith(".py"):
        named = dict.fromkeys(_CONSTANT.findall(file.text) if holds_most else ())
        yield from ({"python": f"{file.path}::{name}"} for name in named)
        return
    yield from _counts(file, len(verbs))
    if holds_most:
        titles = dict.fromkeys(plain(b.text) for b in blocks(file) if b.kind == "heading")
        for kind in ("table", "list", "headings"):
            yield from ({kind: file.path, "section": title} for title in titles if title)


def _counts(file: File, size: int) -> Iterator[Table]:
    """Only a phrase whose every use is right today: "three commands" is usually about others."""
    said: dict[str, set[int]] = {}
    for noun in _COUNTED.finditer(file.text):
        before = NUMBER.finditer(file.text, max(0, noun.start() - 40), noun.start())
        for number in (number for number in before if number.end() == noun.start()):
            said.setdefault(noun[0], set()).add(value_of(number[0]))
    for phrase, values in said.items():
        if values == {size} and size > MIN_NAMES + 1:
            yield {"count": file.path, "pattern": rf"(\w+){phrase}\b"}


def _agrees(workspace: Workspace, source: Listing, table: Table) -> bool:
    copy = _listing(workspace, table)
    if copy is None or copy.doubt:
        return False
    held, verbs = set(as_names(copy, source.by_text).required), set(source.required)
    return len(held & verbs) >= MIN_SHARE * len(verbs | (held - source.by_text.keys()))


def _innermost(copies: list[Table]) -> list[Table]:
    """A section and the one around it find the same table; the later heading is the inner one."""
    by_place = {tuple(i for i in copy.items() if i[0] != "section"): copy for copy in copies}
    return list(by_place.values())

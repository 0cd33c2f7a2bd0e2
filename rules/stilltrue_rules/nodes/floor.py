"""Scopes, sensitive paths, and the lowest authority that they allow."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from stilltrue import Workspace
from stilltrue_rules.nodes.bundle import Bundle, node_at
from stilltrue_rules.nodes.node import Node

AUTHORITIES = ("process", "ai-verify", "plan", "human")
FLOORS = {
    "": "process",
    "mechanical": "process",
    "data": "plan",
    "architecture": "plan",
    "security": "human",
}
_WILDCARD = re.compile(r"[*?\[]")


def scope_of(bundle: Bundle, node: Node) -> list[str]:
    return _rooted(bundle, node.front.strings("scope"))


def sensitive_paths(bundle: Bundle, index: Node | None) -> list[str]:
    return _rooted(bundle, index.front.strings("sensitive_paths")) if index else []


def in_scope(path: str, scope: Iterable[str]) -> bool:
    """Whether an entry names the file or a folder above it. Here `*` stays within one folder."""
    return any(
        f"{path}/".startswith(f"{entry}/") or (_WILDCARD.search(entry) and _walk(entry, path)[0])
        for entry in scope
    )


def is_sensitive(path: str, patterns: Sequence[str]) -> bool:
    """As in ADD, `*` in a sensitive path also crosses folders, so `*.pem` holds at any depth."""
    return any(fnmatchcase(path, pattern) for pattern in patterns) or in_scope(path, patterns)


def floor_of(workspace: Workspace, bundle: Bundle, node: Node) -> tuple[str, str]:
    """The lowest authority that may freeze or gate the node, and why."""
    scope = scope_of(bundle, node)
    for pattern in sensitive_paths(bundle, node_at(workspace, bundle.index)) if scope else ():
        for entry in scope:
            if _touches(workspace, entry, pattern):
                return "human", f"its scope `{entry}` touches the sensitive path `{pattern}`"
    sensitivity = node.front.text("sensitivity")
    why = f"its sensitivity is `{sensitivity}`" if sensitivity else "it declares no sensitivity"
    return FLOORS.get(sensitivity, "human"), why


def _touches(workspace: Workspace, entry: str, pattern: str) -> bool:
    if is_sensitive(entry, [pattern]) or in_scope(pattern, [entry]):
        return True
    start, guarded = _prefix(entry), _prefix(pattern)
    # `src/**/*.py` reaches into `src/auth/*` before any file is there.
    if start and len(guarded) > len(start) and any(_walk(entry, guarded)):
        return True
    nearby = (path for path in workspace.paths() if path.startswith((start, entry)))
    return any(
        path.startswith(guarded) and in_scope(path, [entry]) and is_sensitive(path, [pattern])
        for path in nearby
    )


def _rooted(bundle: Bundle, entries: Iterable[str]) -> list[str]:
    paths = (
        posixpath.normpath(bundle.parent + e.strip().lstrip("/")) for e in entries if e.strip()
    )
    return ["**" if path == "." else path for path in paths]


def _prefix(pattern: str) -> str:
    """The folders before the first wildcard."""
    return "/".join(takewhile(lambda part: not _WILDCARD.search(part), pattern.split("/")))


def _walk(pattern: str, path: str) -> tuple[bool, bool]:
    """Whether the glob matches the path or a folder above it, and whether it could match below."""
    parts = pattern.split("/")
    states = {0}
    for name in path.split("/"):
        for at, part in enumerate(parts):
            if at in states and part == "**":
                states.add(at + 1)
        if len(parts) in states:
            break
        states = {
            at + (parts[at] != "**")
            for at in states
            if name == parts[at] or fnmatchcase(name, parts[at])
        }
    return len(parts) in states or any(set(parts[at:]) == {"**"} for at in states), bool(states)

"""The configuration that `init` writes, worked out from a run without one."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import tomli_w

from stilltrue.model.report import Result
from stilltrue.model.wording import plural
from stilltrue.workspace.kinds import looks_dated
from stilltrue.workspace.workspace import Workspace
from stilltrue_rules.verbs.proposals import propose_registries

# A rule with fewer claims could lose them all to one honest edit, and then block every commit.
REQUIRED_CLAIMS = 5
# A few citations of files that never existed are mistakes. Many, of several files, are a project.
EXTERNAL_CLAIMS = 10
EXTERNAL_FILES = 3
_COMMENTS = {
    "require": "These rules must each grade something, so that a check cannot go blind and pass.",
    "dated": "Records of their day: advisory, and never rewritten. This replaces the default list.",
    "external": "Citations into another project. Name it in `reason`, or delete the entry.",
    "registry": "Lists that must agree with their source.",
}
_GLOB_SYNTAX = re.compile(r"([*?\[\\])")


def propose(workspace: Workspace, results: Sequence[Result]) -> dict[str, Any]:
    config = {
        "require": _required(results),
        "dated": _dated(workspace),
        "external": list(_external(workspace, results)),
        "registry": propose_registries(workspace),
    }
    return {key: value for key, value in config.items() if value}


def as_toml(config: dict[str, Any]) -> str:
    parts = (f"# {_COMMENTS[key]}\n{tomli_w.dumps({key: value})}" for key, value in config.items())
    return "\n".join(("# stilltrue checks the claims that this repository makes.\n", *parts))


def _required(results: Sequence[Result]) -> list[str]:
    """Claims in commit messages come and go with the range of commits, so they do not count."""
    held = Counter(
        result.rule
        for result in results
        if result.claim.span and not result.waived and not result.claim.foreign
    )
    return sorted(rule for rule, count in held.items() if count >= REQUIRED_CLAIMS)


def _dated(workspace: Workspace) -> list[str]:
    """The documents that the defaults take as dated, as globs that also cover their successors."""
    return sorted({_dated_glob(path) for path in workspace.documents() if looks_dated(path)})


def _dated_glob(path: str) -> str:
    *folders, name = _literal(path).split("/")
    suffix = posixpath.splitext(name)[1]
    for depth in range(len(folders) + 1):
        parent = "".join(f"/{folder}" for folder in folders[:depth])
        if looks_dated(f"{parent}/any{suffix}") and not folders[depth - 1][0].isdigit():
            return f"{parent}/**/*{suffix}".removeprefix("/")
        if re.match(r"(?:19|20)\d\d-?\d\d-?\d\d", (*folders, name)[depth]):
            below = "/**/*" * (depth < len(folders))
            return f"{parent}/[12][0-9][0-9][0-9]*{below}{suffix}".removeprefix("/" * bool(depth))
    return _literal(path) if folders else f"/{name}"


def _external(workspace: Workspace, results: Sequence[Result]) -> Iterator[dict[str, Any]]:
    groups: dict[str, list[str]] = {}
    suffixes = {posixpath.splitext(path)[1] for path in workspace.paths()}
    for result in results:
        path = result.claim.foreign
        if path and result.fails and (glob := _elsewhere(workspace, path, suffixes)):
            groups.setdefault(glob, []).append(path)
    for glob, paths in sorted(groups.items()):
        if len(paths) >= EXTERNAL_CLAIMS and len(set(paths)) >= EXTERNAL_FILES:
            files = plural(len(set(paths)), "file")
            yield {"paths": [glob], "reason": f"another project: {files} that were never here"}


def _elsewhere(workspace: Workspace, path: str, suffixes: set[str]) -> str | None:
    """A glob for a whole language or folder that this repository has nothing of."""
    suffix = posixpath.splitext(path)[1]
    if suffix not in suffixes and suffix:
        return f"*{_literal(suffix)}"
    parts = path.split("/")
    for depth in range(1, len(parts)):
        folder = "/".join(parts[:depth])
        if not workspace.history.ever_under(folder) and not any(
            f"/{folder}/" in f"/{own}" for own in workspace.paths()
        ):
            return f"{_literal(folder)}/**"
    return None


def _literal(path: str) -> str:
    return _GLOB_SYNTAX.sub(r"\\\1", path)

"""What a path says about a file: document, dated, vendored."""

import re
from collections.abc import Callable, Iterable
from functools import cache

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules")
# Sphinx projects such as Django keep their reStructuredText in .txt files.
_SPHINX_TEXT = re.compile(r"(?:^|/)docs?/.*\.txt$")

_NOT_OURS = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|node_modules|site-packages|\.venv|dist"
    r"|_*generated_*|_*fixtures_*|test[_-]?(?:data|fixtures)|tests?/resources|_*snapshots_*)/"
    r"|(?:^|/)\.add/(?:tooling|personas-[^/]*)/"  # A task bundle's copy of its own engine.
    r"|[.-]min\.(?:js|css)$|_pb2\.pyi?$|\.pb\.go$|\.generated\.\w+$"
    r"|(?:^|/)(?:package-lock\.json|pnpm-lock\.yaml)$",
    re.IGNORECASE,
)
_DATED = re.compile(
    r"(?:^|/)(?:change-?logs?|changes|history|news|release[-_]?notes|releases)"
    r"(?:[-_.](?:v?\d[^/]*|old|archived?|legacy|[a-z]{2}(?:[-_][a-z]{2})?))?"
    r"\.(?:md|markdown|mdx|rst|txt)$"
    r"|(?:^|/)[._]?(?:changelogs?|changelog\.d|changeset|release[-_]?notes|releases|adrs?|decisions"
    r"|archives|completed|(?:(?:\.[\w.-]+|docs?|plans?|specs?|tasks?)[-_])?archived?)"
    r"/.*\.(?:md|markdown|mdx|rst|txt)$"
    r"|(?:^|/)(?:19|20)\d\d-?[01]\d-?[0-3]\d(?!\d).*\.(?:md|markdown|mdx|rst|txt)$",
    re.IGNORECASE,
)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(_MARKDOWN)


def is_document(path: str) -> bool:
    """Markdown, MDX, reStructuredText or an agent instruction file."""
    lowered = path.lower()
    if lowered.endswith(".txt"):
        return bool(_SPHINX_TEXT.search(lowered))
    return lowered.endswith((*_MARKDOWN, ".rst"))


def looks_vendored(path: str) -> bool:
    """Whether the usual names mark it as vendored, generated or a fixture."""
    return bool(_NOT_OURS.search(path))


def looks_dated(path: str) -> bool:
    return bool(_DATED.search(path))


def is_under(path: str, prefixes: Iterable[str]) -> bool:
    """Whether the path is one of the files, or in one of the folders. "" is the root."""
    return any(not p or path == p or path.startswith(f"{p}/") for p in prefixes)


def matches(path: str, patterns: Iterable[str]) -> bool:
    """Whether any of the globs, written as in `.gitignore`, matches the path."""
    patterns = tuple(patterns)
    return bool(patterns) and _matcher(patterns)(path)


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(p.removeprefix("./") for p in patterns).match_file

"""Whether a test that a receipt names is defined in the project."""

import re
from collections.abc import Iterable, Iterator

from stilltrue import File, UnreadableError, Workspace, fact
from stilltrue_rules.testfiles import is_test

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".rb", ".bats")
_COMPILED = (".go", ".rs", ".java", ".kt", ".cs", ".c", ".cc", ".cpp", ".swift", ".php", ".sh")
_PYTHON_TEST = re.compile(r"^[ \t]*(?:(?:async )?def (\w+)|(test\w*) *=)", re.MULTILINE)
_TITLE = re.compile(
    r"""(?:\b(?:it|test|specify|scenario)(?:\.\w+)*|[)`])[ (]\s*(["'`])((?:\\.|(?!\1).){1,400})\1"""
)
_FUNCTION = re.compile(r"(\w+)[ \t]*[(),]")
_TITLE_SLOT = re.compile(r"%[sdifjop#]|\$\{[^}]*\}|\$[\w.]+")


def is_defined(workspace: Workspace, test_id: str) -> bool:
    """An id is `where::name`, as ADD joins junit's `classname` and `name`."""
    where, found, name = test_id.partition("::")
    where, name = (where, name) if found else ("", where)
    return any(_defines(file, name) for file in _candidates(workspace, where, name))


def _candidates(workspace: Workspace, where: str, name: str) -> Iterator[File]:
    """The files that `where` names. Where it is a suite's title or a package, any test file."""
    module = where.removesuffix(".py").replace("/", ".").split(".")
    paths: Iterable[str]
    if where.endswith(_SCRIPTS):
        paths = _ending_in(workspace, where)
    elif name.startswith("test") and any(is_test(f"{part}.py") for part in module):
        paths = _python_files(workspace, module)
    else:
        paths = (
            path
            for path in workspace.paths()
            if path.endswith(_COMPILED) or (is_test(path) and path.endswith((*_SCRIPTS, ".py")))
        )
    return filter(None, map(workspace.file, paths))


def _python_files(workspace: Workspace, parts: list[str]) -> Iterator[str]:
    """The parts after the module are classes, which may inherit a test from any test file."""
    for length in range(len(parts), 0, -1):
        for path in _ending_in(workspace, "/".join(parts[:length]) + ".py"):
            file = workspace.file(path)
            headers = [_class_header(file, name) if file else None for name in parts[length:]]
            if all(headers):
                yield path
            if headers and all(headers) and re.search(r"\((?!\w*\.?TestCase\))", headers[-1] or ""):
                yield from (p for p in workspace.paths() if p.endswith(".py") and is_test(p))


def _class_header(file: File, name: str) -> str | None:
    header = re.search(rf"\bclass {re.escape(name)}\b.*", _text(file))
    return header and header[0]


def _ending_in(workspace: Workspace, suffix: str) -> list[str]:
    """Ids are relative to whichever subproject the runner started in."""
    suffix = suffix.replace("\\", "/").removeprefix("./")
    named = workspace.named(suffix.rpartition("/")[2])
    return [p for p in named if f"/{p}".endswith(f"/{suffix}") or suffix.endswith(f"/{p}")]


def _defines(file: File, name: str) -> bool:
    if file.path.endswith(_SCRIPTS):
        return any(_has_title(name, title) for title in _tests_in(file))
    return re.split(r" *[\[(/]", name)[0].rpartition("::")[2] in _tests_in(file)


def _has_title(name: str, title: str) -> bool:
    """Runners put the titles of the enclosing suites first, and fill in a template's slots."""
    first, *rest = pieces = _TITLE_SLOT.split(title)
    if not rest:
        return name == title or name.endswith(f" {title}")
    at = 0
    for piece in pieces:
        if (at := name.find(piece, at)) < 0:
            return False
        at += len(piece)
    return bool((first + "".join(rest)).strip()) and name.endswith(rest[-1])


@fact
def _tests_in(file: File) -> tuple[str, ...]:
    text = _text(file)
    if file.path.endswith(".py"):
        return tuple(function or alias for function, alias in _PYTHON_TEST.findall(text))
    if file.path.endswith(_SCRIPTS):
        return tuple(re.sub(r"\\(.)", r"\1", title) for _, title in _TITLE.findall(text))
    return tuple(sorted(set(_FUNCTION.findall(text))))


def _text(file: File) -> str:
    try:
        return file.text
    except UnreadableError:
        return ""  # No runner could have loaded a test from it either.

"""Names that stand in the shape of code: under a decorator, in a dispatch chain, in a query."""

import ast
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from stilltrue import File, Span, Workspace
from stilltrue.syntax import python, tree
from stilltrue.syntax.languages import language_of
from stilltrue_rules.verbs.registry.declared import Extractor
from stilltrue_rules.verbs.registry.listing import (
    Listing,
    Name,
    NothingMatchedError,
    file_at,
    gathered,
)
from stilltrue_rules.verbs.wording import listed

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_NAMING_KEYWORDS = ("path", "rule", "uri", "name")
_MATCHING = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def module_of(file: File) -> ast.Module:
    if error := python.syntax_error(file):
        raise NothingMatchedError(f"{file.path} cannot be parsed at line {error[0]}: {error[1]}")
    return python.parse(file) or ast.Module([], [])


def read_decorated(workspace: Workspace, extractor: Extractor) -> Listing:
    return gathered(workspace, extractor, _decorated_in, f"nothing is under {listed(extractor.by)}")


def _decorated_in(workspace: Workspace, file: File, extractor: Extractor) -> Iterator[Listing]:
    if not file.path.endswith(".py") or "@" not in file.text:
        return
    for node in ast.walk(module_of(file)):
        for decorator in node.decorator_list if isinstance(node, _Function | ast.ClassDef) else ():
            call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
            dotted = f".{ast.unparse(call.func)}"
            if any(fnmatchcase(dotted, f"*.{by.lstrip('@')}") for by in extractor.by):
                assert isinstance(node, _Function | ast.ClassDef)
                given = _name_argument(call, extractor.field)
                own = Name(node.name, file.line_span(node.lineno))
                yield _listing(file, own.span, [given]) if given else Listing(own.span, (own,))


def _name_argument(call: ast.Call, field: str) -> ast.expr | None:
    """None where the function's own name counts."""
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if field:
        return keywords.get(field)
    named = (keywords[key] for key in _NAMING_KEYWORDS if key in keywords)
    given = (node for node in (*call.args[:1], *named) if ast.unparse(node) != "None")
    return next(given, None)


def _listing(file: File, span: Span, nodes: list[ast.expr]) -> Listing:
    names = tuple(Name(text, python.span(file, n)) for n in nodes if (text := _string(n)))
    computed = not all(isinstance(node, ast.Constant) for node in nodes)
    return Listing(span, names, f"a name is computed in {file.path}" * computed)


def _string(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def read_dispatch(workspace: Workspace, extractor: Extractor) -> Listing:
    file = file_at(workspace, extractor.path)
    scope: ast.AST = module_of(file)
    for part in extractor.member.split("."):
        inner = (n for n in ast.walk(scope) if isinstance(n, _Function | ast.ClassDef))
        found = next((node for node in inner if node.name == part), None)
        if found is None:
            raise NothingMatchedError(f"{file.path} has no function `{extractor.member}`")
        scope, span = found, file.line_span(found.lineno)
    chains: dict[str, list[ast.expr]] = {}
    for subject, other in _comparisons(scope):
        plural = isinstance(other, ast.Tuple | ast.List | ast.Set)
        chains.setdefault(ast.unparse(subject), []).extend(
            getattr(other, "elts", [other]) if plural else [other]
        )
    strings = {subject: sum(map(bool, map(_string, nodes))) for subject, nodes in chains.items()}
    chosen = extractor.on.replace('"', "'") or max(strings, key=strings.__getitem__, default="")
    if not strings.get(chosen):
        others = listed(subject for subject, count in strings.items() if count)
        subject_text = f"`{extractor.on}`" if extractor.on else "nothing"
        verb = "is not compared" if extractor.on else "is compared"
        raise NothingMatchedError(
            f"{subject_text} {verb} with a string" + f"; try {others}" * bool(others)
        )
    listing = _listing(file, span, sorted(chains[chosen], key=lambda n: (n.lineno, n.col_offset)))
    # A chain of verbs also answers `--help` and `--version`, which are not verbs.
    has_verbs = not all(name.text.startswith("-") for name in listing.names)
    names = (replace(n, optional=has_verbs and n.text.startswith("-")) for n in listing.names)
    return replace(listing, names=tuple(names))


def _comparisons(scope: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each subject, with what it is matched against."""
    for node in ast.walk(scope):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], _MATCHING):
            if not _string(node.left):
                yield node.left, node.comparators[0]
            elif isinstance(node.ops[0], ast.Eq | ast.NotEq):
                yield node.comparators[0], node.left
        elif isinstance(node, ast.Match):
            for case in node.cases:
                yield from ((node.subject, value) for value in _case_values(case.pattern))


def _case_values(pattern: ast.pattern | None) -> Iterator[ast.expr]:
    """Of `case ["add", name]`, the first word."""
    if isinstance(pattern, ast.MatchValue):
        yield pattern.value
    elif isinstance(pattern, ast.MatchAs):
        yield from _case_values(pattern.pattern)
    elif isinstance(pattern, ast.MatchOr | ast.MatchSequence):
        for inner in pattern.patterns[: None if isinstance(pattern, ast.MatchOr) else 1]:
            yield from _case_values(inner)


def read_query(workspace: Workspace, extractor: Extractor) -> Listing:
    return gathered(workspace, extractor, _captured_in, "the query captures no `@name`")


def _captured_in(workspace: Workspace, file: File, extractor: Extractor) -> Iterator[Listing]:
    language = language_of(file.path)
    if language is None:
        raise NothingMatchedError(
            f"there is no grammar for {file.path}; use `text` with a `pattern`"
        )
    try:
        found = tree.query(file, language, extractor.captures)
    except ValueError as error:
        raise NothingMatchedError(f"the query is not valid for {language.name}: {error}") from error
    nodes = sorted(
        (n for match in found for n in match.get("name", ())), key=lambda n: n.start_byte
    )
    names = [Name(tree.text_of(n).strip("\"'`"), file.span(*tree.bounds(file, n))) for n in nodes]
    broken = tree.parse(file, language).has_error
    if names or broken:
        span = names[0].span if names else file.line_span(1)
        yield Listing(span, tuple(names), f"{file.path} has a syntax error" * broken)

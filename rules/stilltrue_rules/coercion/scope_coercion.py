"""The rule `scope-coercion`: Python that treats a possible string as a list."""

import re
from collections.abc import Iterator
from contextlib import suppress

from stilltrue import Claim, Edit, Fix, Related, Rule, Span, UnreadableError, Workspace
from stilltrue.syntax.python import syntax_error
from stilltrue_rules.coercion.evidence import ADVISORY, REASONS, graded_uses
from stilltrue_rules.coercion.flows import Action
from stilltrue_rules.coercion.keys import settings
from stilltrue_rules.coercion.modules import module_of
from stilltrue_rules.coercion.pages import SCOPE_COERCION
from stilltrue_rules.coercion.scopes import binding
from stilltrue_rules.coercion.sightings import Sighting
from stilltrue_rules.coercion.survey import is_python, survey

MAX_SHOWN = 60
_EFFECTS: dict[Action, str] = {
    "iterate": "the loop would get one character at a time",
    "convert": "this would make one entry of each character",
    "collect": "its characters would become the entries",
    "unpack": "unpacking would give its characters",
    "extend": "each character would be added on its own",
    "join": "the separator would go between its characters",
    "in": "`in` would test for a substring",
    "assign": "it stands where a collection is expected",
    "pass": "the parameter expects a collection of strings",
}
_HELP = (
    "Test `isinstance(value, str)` first, then wrap the string in a list, split it or reject it."
)


def check(workspace: Workspace) -> Iterator[Claim]:
    if not any(map(is_python, workspace.claimants())):
        return
    for path, line, reason in dict.fromkeys((*survey(workspace).unparsed, *_named(workspace))):
        yield _unparsed(workspace, Span(path, line, 1, line, 1), reason)
    for use in graded_uses(workspace):
        text = _shown(use.text)
        if not use.evidence:
            yield Claim("ok", use.span, text, f"`{text}` cannot be a lone string here")
        elif claim := _finding(workspace, use, text):
            yield claim


def _named(workspace: Workspace) -> Iterator[tuple[str, int, str]]:
    """The survey leaves most test files unparsed, but one that was asked for must parse."""
    for file in filter(None, map(workspace.file, filter(is_python, workspace.selection()))):
        module = module_of(file)
        if module.is_test and not module.error and (error := syntax_error(file)):
            yield file.path, *error


def _shown(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= MAX_SHOWN else f"{text[: MAX_SHOWN - 1]}…"


def _unparsed(workspace: Workspace, span: Span, reason: str) -> Claim:
    return Claim(
        "unverified",
        span,
        span.path,
        f"this Python file was not checked: {reason}",
        help="Repair the file, or add it to `exclude` if it is not meant to be Python 3.",
        advisory=span.path not in workspace.selection(),
        key=reason,
    )


def _finding(workspace: Workspace, use: Sighting, text: str) -> Claim | None:
    file = workspace.file(use.span.path)
    if not file or use.evidence in ("", "key"):
        return None
    match binding(file, *use.closure, use.span) if use.closure else "steady":
        case "rebound":
            return None
        case "too-deep":
            return _unparsed(workspace, use.span, "the function nests too deeply for LibCST")
    related = tuple(
        Related(source.line_span(step.line), step.message)
        for step in use.steps
        if (source := workspace.file(step.path))
    )
    return Claim(
        "drift",
        use.span,
        text,
        f"`{text}` {REASONS[use.evidence]}: {_EFFECTS[use.action]}",
        evidence=tuple(f"{step.path}:{step.line}: {step.message}" for step in use.steps),
        basis=(use.evidence,),
        help="" if use.comma else _HELP,
        fix=_fix(workspace, use),
        related=related,
        advisory=use.evidence in ADVISORY,
    )


def _fix(workspace: Workspace, use: Sighting) -> Fix | None:
    if string := use.comma:
        end = Span(string.path, *(string.end_line, string.end_column) * 2)
        return Fix("Add the comma", (Edit(end, ","),), _is_comma_safe(workspace, use, string))
    if use.evidence == "argument":
        return Fix("Wrap it in a list", (Edit(use.span, f"[{use.text}]"),), safe=False)
    if not use.repeatable or use.evidence == "literal":
        return None
    wrapped = f"([{use.text}] if isinstance({use.text}, str) else {use.text})"
    return Fix("Wrap a lone string in a list", (Edit(use.span, wrapped),), safe=False)


def _is_comma_safe(workspace: Workspace, use: Sighting, string: Span) -> bool:
    file = workspace.file(string.path)
    if not file or string.path not in workspace.own_files():
        return False
    # `("a, b")` was meant as two entries, which one more comma would not make it.
    if "," in file.lines[string.line - 1][string.column : string.end_column - 1]:
        return False
    if use.span == string:
        return True
    # Behind a name, the string may have other readers, and those may want a string.
    name = re.escape(use.text.rpartition(".")[2])
    uses = {s.span for s in survey(workspace).linked.sightings if s.comma == string}
    is_importable = not file.lines[string.line - 1][0].isspace()
    paths = filter(is_python, workspace.own_files()) if is_importable else [string.path]
    for reader in filter(None, map(workspace.file, paths)):
        with suppress(UnreadableError):
            mentions = len(re.findall(rf"\b{name}\b", reader.text))
            # One mention defines or imports it.
            is_bound = reader is file or re.search(rf"(?<![\w.]){name}\b", reader.text)
            if mentions > sum(span.path == reader.path for span in uses) + bool(is_bound):
                return False
    return True


RULE = Rule("scope-coercion", SCOPE_COERCION, check, settings=settings)

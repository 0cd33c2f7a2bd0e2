"""The rule `scalar-for-list`: data that gives a string where a list is read."""

import json
import re
from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import Claim, Edit, Fix, Related, Rule, Workspace
from stilltrue_rules.coercion.data.datum import Datum
from stilltrue_rules.coercion.data.files import is_data
from stilltrue_rules.coercion.keys import settings
from stilltrue_rules.coercion.pages import SCALAR_FOR_LIST
from stilltrue_rules.coercion.ties import Tie, ties
from stilltrue_rules.nodes.node import PLACEHOLDER

MAX_READERS = 3
_QUOTED_LIST = re.compile(r"\[[^\[\]]*\]")
# A comma inside braces or brackets belongs to a glob, as in `*.{py,pyi}`.
_ENTRY = re.compile(r"""(?:\{[^{}]*\}|\[[^\[\]]*\]|"[^"]*"|'[^']*'|[^,])+""")
_NEEDS_QUOTES = re.compile(
    r"""[,\[\]{}?#"']|:(?:\s|$)|^[^\w./]|^(?i:[\d._:+-]+|0[xob]\w+|y|n|yes|no|on|off|true|false|null)$"""
)


def check(workspace: Workspace) -> Iterator[Claim]:
    if not any(map(is_data, workspace.claimants())):
        return
    found = ties(workspace)
    for unparsed in found.unparsed:
        yield Claim(
            "unverified",
            unparsed.span,
            unparsed.key,
            f"`{unparsed.key}` is in `list-keys`, but the file is {unparsed.reason}",
            help="Repair the file, or add it to `exclude` if it is a template.",
        )
    for tie in found.ties:
        key, string = tie.datum.key, tie.datum.string
        if string is None:
            yield Claim("ok", tie.datum.span, key, f"`{key}` is a list", basis=_basis(tie))
        elif not (tie.datum.language == "bundle" and PLACEHOLDER.fullmatch(string)):
            yield _finding(tie, string)


def _basis(tie: Tie) -> tuple[str, ...]:
    return ("list-key",) * tie.is_declared + ("shared-key" if tie.is_guess else "reader",) * bool(
        tie.readers
    )


def _finding(tie: Tie, string: str) -> Claim:
    datum, readers = tie.datum, list({reader.span: reader for reader in tie.readers})[:MAX_READERS]
    shape, fix = _shape(datum, string.strip())
    if fix and not (tie.is_declared or any(s.read and s.read.language for s in tie.readers)):
        fix = replace(fix, safe=False)  # Only its name suggests that this code reads this file.
    said = "this goes through it with no guard"
    evidence = [f"{span.path}:{span.line}: {said}" for span in readers]
    if tie.is_declared:
        evidence.insert(0, f"`{datum.key}` is in `list-keys`")
    return Claim(
        "drift",
        datum.span,
        f"{datum.key}: {' '.join(string.split())}",
        f"`{datum.key}` is read as a list, but this is {shape}",
        evidence=tuple(evidence),
        basis=_basis(tie),
        help="" if fix else "Write it as a list.",
        fix=fix,
        advisory=tie.is_guess,
        related=tuple(Related(span, said) for span in readers),
    )


def _shape(datum: Datum, string: str) -> tuple[str, Fix | None]:
    """What the string looks like, and the list that it most likely stands for."""
    if _QUOTED_LIST.fullmatch(string):
        entries = [entry.strip("\"'") for entry in _entries(string[1:-1])]
        return "a quoted list, which is one string", _fix(datum, "Unquote the list", entries)
    if len(entries := _entries(string)) > 1 or string.endswith(","):
        return "one string with commas in it", _fix(datum, "Split it at the commas", entries)
    # With a space, it may be several entries. ADD's seal covers `gives` exactly as it is written.
    is_safe = len(string.split()) == 1 and (datum.language, datum.key) != ("bundle", "gives")
    return "a lone string", _fix(datum, "Wrap it in a list", [datum.string or ""], is_safe)


def _entries(text: str) -> list[str]:
    return [entry for part in _ENTRY.findall(text) if (entry := part.strip())]


def _fix(datum: Datum, title: str, entries: list[str], is_safe: bool = False) -> Fix | None:
    if not datum.written:
        return None
    written = [_written(datum, entry) for entry in entries]
    if datum.language == "bundle" and any("\\" in entry for entry in written):
        return None  # Its front matter has no escapes.
    return Fix(title, (Edit(datum.span, f"[{', '.join(written)}]"),), is_safe)


def _written(datum: Datum, entry: str) -> str:
    """An entry of a list in brackets, in the quotes that the user chose where that is possible."""
    is_quoted = datum.written[0] in "\"'"
    if is_quoted and entry == datum.string:
        return datum.written
    if datum.language != "toml" and not _NEEDS_QUOTES.search(entry):
        return entry
    return json.dumps(entry, ensure_ascii=False)


RULE = Rule("scalar-for-list", SCALAR_FOR_LIST, check, settings=settings)

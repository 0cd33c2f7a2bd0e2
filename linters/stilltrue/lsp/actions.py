"""Quick fixes and fix-all. They are the fixes that `check --fix` would choose."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec import Struct

from stilltrue.engine.edits import choose_fixes
from stilltrue.lsp.snapshot import Position, Snapshot
from stilltrue.model.claim import Edit
from stilltrue.model.report import Result
from stilltrue.model.wording import plural
from stilltrue.reports.lsp import Json
from stilltrue.reports.view import one_line

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.stilltrue"
# Not a kind of fix-all, because editors run those on save and this one edits other files.
FIX_CITERS = "source.updateCitations.stilltrue"
KINDS = (QUICK_FIX, FIX_ALL, FIX_CITERS)


class Action(Struct, frozen=True):
    kind: str
    title: str
    edits: dict[str, list[Edit]]
    fixes: Result | None = None


def actions(snapshot: Snapshot, path: str, start: Position, end: Position) -> Iterator[Action]:
    """A cursor anywhere on a finding's line is near enough; the finding under it comes first."""
    may_rewrite = cache(snapshot.may_rewrite)
    under = snapshot.at(path, start, end)
    near = snapshot.at(path, (start[0], 0), (end[0], 2**31))
    for result in sorted(near, key=lambda result: result not in under):
        edits, count = choose_fixes([result], True, may_rewrite)
        if count and (fix := result.claim.fix):
            title = fix.title if fix.safe else f"{fix.title} (unsafe: check the result)"
            yield Action(QUICK_FIX, one_line(title), edits, result)
    edits, count = choose_fixes(snapshot.made_in(path), False, may_rewrite)
    if count:
        yield Action(FIX_ALL, f"Fix {plural(count, 'finding')} in this file", edits)
    citing = [result for results in snapshot.citing(path).values() for result in results]
    edits, count = choose_fixes(citing, False, may_rewrite)
    if count:
        yield Action(FIX_CITERS, f"Update {plural(count, 'citation')} of this file", edits)


def is_wanted(action: Action, only: Sequence[str] | None) -> bool:
    """Kinds form a dotted hierarchy, and a request may name any level of it."""
    return not only or any(f"{action.kind}.".startswith(f"{kind}.") for kind in only)


def code_action(snapshot: Snapshot, action: Action, versions: dict[str, int] | None) -> Json:
    """With `versions`, the editor refuses the edit if a document has changed in the meantime."""
    uri = snapshot.translator.uri
    edits = {path: _text_edits(snapshot, path, own) for path, own in action.edits.items()}
    found: Json = {"title": action.title, "kind": action.kind}
    if versions is None:
        found["edit"] = {"changes": {uri(path): own for path, own in edits.items()}}
    else:
        changes = [
            {"textDocument": {"uri": uri(path), "version": versions.get(path)}, "edits": own}
            for path, own in edits.items()
        ]
        found["edit"] = {"documentChanges": changes}
    if action.fixes and (fix := action.fixes.claim.fix):
        found["diagnostics"] = [snapshot.translator.finding(action.fixes)]
        found["isPreferred"] = fix.safe
    return found


def _text_edits(snapshot: Snapshot, path: str, edits: list[Edit]) -> list[Json]:
    file = snapshot.file(path)
    line_end = "\r\n" if file and b"\r\n" in file.data else "\n"
    return [
        {
            "range": snapshot.translator.range(edit.span),
            "newText": edit.text.replace("\n", line_end),
        }
        for edit in sorted(edits)
    ]

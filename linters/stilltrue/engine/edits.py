"""Choosing fixes, and turning edits into the bytes of a file."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable

from stilltrue.model.claim import Edit
from stilltrue.model.report import Result
from stilltrue.workspace.file import File

NEAR = range(-2, 3)  # The lines over which a sentence may be wrapped.


def choose_fixes(
    results: Iterable[Result], unsafe: bool, may_rewrite: Callable[[str], bool]
) -> tuple[dict[str, list[Edit]], int]:
    """The edits to make in each file, and how many findings they fix.

    A fix that overlaps an earlier one waits for the next pass. So does an unsafe fix near another
    rule's: that one may be enough, and the two together may say something false.
    """
    chosen: dict[str, list[Edit]] = {}
    editors: dict[tuple[str, int], str] = {}
    count = 0
    for result in sorted(results, key=lambda r: not (r.claim.fix and r.claim.fix.safe)):
        fix = result.claim.fix
        if not fix or result.waived not in (None, "advisory") or not (fix.safe or unsafe):
            continue
        near = ((e.span.path, e.span.line + step) for e in fix.edits for step in NEAR)
        if not fix.safe and any(editors.get(line, result.rule) != result.rule for line in near):
            continue
        edits = [edit for edit in fix.edits if edit not in chosen.get(edit.span.path, ())]
        if all(
            may_rewrite(edit.span.path)
            and not any(_overlap(edit, other) for other in chosen.get(edit.span.path, ()))
            for edit in edits
        ):
            count += 1
            for edit in edits:
                chosen.setdefault(edit.span.path, []).append(edit)
                editors.setdefault((edit.span.path, edit.span.line), result.rule)
    return chosen, count


def _overlap(one: Edit, other: Edit) -> bool:
    a, b = sorted((one.span, other.span))
    return (b.line, b.column) < (a.end_line, a.end_column) or a == b


def edited(file: File, edits: Iterable[Edit]) -> bytes:
    """The file's bytes with the edits made. The BOM and every other line end stay as they are."""
    bom = BOM_UTF8 if file.data.startswith(BOM_UTF8) else b""
    lines = file.data.removeprefix(bom).decode("utf-8", "surrogateescape").split("\n")
    returns = [line.endswith("\r") for line in lines[:-1]] or [False]
    for edit in sorted(edits, reverse=True):
        span = edit.span
        line_end = "\r\n" if returns[min(span.line, len(returns)) - 1] else "\n"
        lines += [""] * (span.end_line - len(lines))
        before = lines[span.line - 1][: span.column - 1]
        after = lines[span.end_line - 1][span.end_column - 1 :]
        lines[span.line - 1 : span.end_line] = [before + edit.text.replace("\n", line_end) + after]
    return bom + "\n".join(lines).encode("utf-8", "surrogateescape")

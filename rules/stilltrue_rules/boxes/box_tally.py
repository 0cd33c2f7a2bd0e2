"""`box-tally`: a written tally matches the boxes under it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import (
    Claim,
    Docs,
    Edit,
    Example,
    File,
    Fix,
    Notice,
    Outcome,
    Rule,
    Span,
    Workspace,
    plural,
)
from stilltrue_rules.boxes.scanner import scan

if TYPE_CHECKING:
    from stilltrue_rules.boxes.tallies import Count, Tally
    from stilltrue_rules.boxes.tally_proof import Proven

# A heading or progress line may have outlived all its boxes.
_ORPHAN = re.compile(
    r"\n(?:#[^\n]{0,200}|[^\w\n]{0,6}+(?:(?:\w++ )?(?i:progress|status|done|completed?)\W{1,6})?"
    r"\d{0,3})(?:\d ?(?:/|of) ?\d+ ?(?:[()\]\n*]|tasks|done|complete)|\d% (?:done|complete))"
    r"|\n[^\w\n]{0,6}+(?i:progress)\W{1,6}\d{1,3}%"
)
_BAR = re.compile(r"[█▓▒░■▰]|[=#]{3}[ .-]*\]")


def check(workspace: Workspace) -> list[Outcome]:
    return workspace.each(_grade, workspace.markdown())


def _grade(workspace: Workspace, file: File) -> Iterator[Outcome]:
    found = scan(file)
    if not (found.boxes or found.misses or _ORPHAN.search(f"\n{file.text}")):
        return
    from stilltrue_rules.boxes.tally_proof import proven_tallies

    proven, unknown = proven_tallies(workspace, file)
    yield from (_claim(file, one) for one in proven)
    for tally in unknown:
        yield Notice(
            f"{file.path}:{tally.line}: without git history, box-tally cannot tell whether"
            f" `{tally.wording.figures[0]}` once counted the boxes under it"
        )


def _claim(file: File, proven: Proven) -> Claim:
    tally, count = proven.tally, proven.count
    start, end = tally.wording.bounds
    span = Span(file.path, tally.line, start + 1, tally.line, end + 1)
    text = file.lines[tally.line - 1][start:end]
    text += ")" * (text.count("(") - text.count(")"))
    if count is None:
        message = f"the boxes that `{text}` counted are gone"
        way_out = "restore the boxes, or remove the tally"
        return Claim("unverified", span, text, message, (proven.evidence,), help=way_out)
    state = "open" if tally.wording.counts_open else "ticked"
    truth = f"{tally.said(count)} of {plural(count.total, 'box', 'boxes')}"
    truth += f" {'is' if tally.said(count) == 1 else 'are'} {state}"
    if tally.agrees(count):
        return Claim("ok", span, text, truth, basis=("boxes",))
    edits = tuple(_edits(file, tally, count))
    fix = Fix("recount the boxes", edits, safe=_is_safe(file, proven))
    message = f"the tally says `{text}`, but {truth}"
    return Claim("drift", span, text, message, (proven.evidence,), ("boxes",), fix=fix)


def _edits(file: File, tally: Tally, count: Count) -> Iterator[Edit]:
    figures = {"count": str(tally.said(count)), "total": str(count.total)}
    if percent := tally.wording.group("percent"):
        figures["percent"] = _percent(tally.said(count), count.total, percent["percent"])
    for name, text in figures.items():
        if (match := tally.wording.group(name)) and match[name] != text:
            start, end = match.span(name)
            yield Edit(Span(file.path, tally.line, start + 1, tally.line, end + 1), text)


def _percent(part: int, total: int, model: str) -> str:
    """Written like the model, and never rounded up to 100."""
    decimals = len(model.replace(",", ".").partition(".")[2])
    share = 100.0 if part == total else min(100 * part / total, 100 - 10.0**-decimals)
    return f"{share:.{decimals}f}".replace(".", "," if "," in model else ".")


def _is_safe(file: File, proven: Proven) -> bool:
    tally = proven.tally
    has_near_miss = not set(scan(file).misses).isdisjoint(proven.items)
    digits = "-*".join(re.findall(r"\d+", tally.wording.figures[0]))
    is_linked = tally.place == "heading" and re.search(rf"\]\(#[^)\s]*{digits}", file.text)
    has_bar = _BAR.search(file.lines[tally.line - 1])
    return proven.certain and not (has_near_miss or is_linked or has_bar)


RULE = Rule(
    "box-tally",
    Docs(
        summary="A written tally matches the boxes under it.",
        what=(
            "Compares `3/4`, `3 of 4 done`, `75%` or `3/4 (75%)` in a heading, a parent item or a"
            " progress line with the boxes under it. Figures are a tally where the wording is"
            " plain, where their total is the number of boxes, or where it was so in the commit"
            " that wrote them. `Phase 1/2` and `403/404 split` are none. Nested boxes may be"
            " counted all, or the outermost, or the innermost. A tally whose boxes have all been"
            " deleted is unverified."
        ),
        why="People read the tally instead of the list, and ticking a box does not update it.",
        example=Example(
            ({"TODO.md": "## Launch (2/2 done)\n\n- [x] Write it\n- [ ] Ship it\n"},),
            ("TODO.md:1 drift",),
        ),
        fixes=(
            "Rewrites the figures. The fix is unsafe where the boxes can be counted in several"
            " ways, the total is far from their number, a near miss is among them, the line has"
            " a progress bar, or the document links to the heading."
        ),
        blind_spots=(
            "Plain wording is English only. Tallies in tables, and of boxes in other files, are"
            " not read. Without history, a bare `(3/4)` over five boxes gets only a notice. A"
            " parent item that has lost every child, and a heading's bare `(75%)` in a document"
            " that has lost every box, are no longer read as tallies."
        ),
        precision=(
            "In 44 public repositories, all 14 findings disagree with their boxes "
            "(model-labelled); 13 are percentages, which may have been meant as estimates. The"
            " rule was adjusted on these repositories, so expect less on yours."
        ),
    ),
    check,
)

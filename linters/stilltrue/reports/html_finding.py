"""One finding on the HTML page: its passage, the code then and now, and the way out."""

import textwrap
from collections.abc import Iterable, Iterator
from posixpath import basename

from stilltrue.model.claim import Excerpt, Span
from stilltrue.model.report import Result
from stilltrue.reports.findings import as_html, message_html, remedies, state, status
from stilltrue.reports.view import View, grounds, place

CONTEXT_LINES = 2
CONTEXT_WIDTH = 240
MARKED_LINES = 8


def group(result: Result) -> str:
    return result.claim.path or "(commit messages)"


def article(result: Result, view: View) -> str:
    claim = result.claim
    fix = "none" if not claim.fix else "safe" if claim.fix.safe else "unsafe"
    notes = [*remedies(claim), *([("waived", result.reason)] if result.reason else [])]
    evidence = "".join(f"<li>{message_html(ground)}</li>" for ground in grounds(claim))
    parts = (
        f'<article class="{state(result)}" tabindex="-1" data-state="{state(result)}"'
        f' data-rule="{as_html(result.rule)}" data-document="{as_html(group(result))}"'
        f' data-fix="{fix}">',
        f'<h3><span class="badge {state(result)}">{status(result)}</span>'
        f' <span class="place">{as_html(place(claim))}</span>'
        f' <span class="rule">{as_html(result.rule)}</span></h3>',
        f"<p>{message_html(claim.message)}</p>",
        _figure(_passage(claim.span, view)) if claim.span else "",
        f'<div class="code">{"".join(map(_excerpt, claim.excerpts))}</div>' * bool(claim.excerpts),
        f"<ul>{evidence}</ul>" if evidence else "",
        *(f'<p class="remedy"><b>{label}</b> {message_html(text)}</p>' for label, text in notes),
        "</article>",
    )
    return "\n".join(filter(None, parts))


def _figure(rows: Iterable[tuple[int | str, str]], caption: str = "") -> str:
    body = "".join(f'<div data-line="{number}"><span>{row}</span></div>' for number, row in rows)
    return f"<figure>{caption}{body}</figure>"


def _excerpt(excerpt: Excerpt) -> str:
    lines = textwrap.dedent("\n".join(excerpt.text).expandtabs(4)).split("\n")
    rows: list[tuple[int | str, str]] = list(enumerate(map(as_html, lines), excerpt.lines.start))
    if excerpt.lines.start + len(lines) <= excerpt.lines.end:
        rows.append(("…", ""))
    where = str(excerpt.lines)
    name = f'<span title="{as_html(where)}">{as_html(basename(where))}</span>'
    return _figure(rows, f"<figcaption>{as_html(excerpt.label)} {name}</figcaption>")


def _passage(span: Span, view: View) -> Iterator[tuple[int, str]]:
    """The claim's lines, marked, with their neighbours in the same paragraph."""
    first, last = span.line, min(span.end_line, span.line + MARKED_LINES - 1)
    while first > span.line - CONTEXT_LINES and view.line(span.path, first - 1).strip():
        first -= 1
    while last < span.line + CONTEXT_LINES and view.line(span.path, last + 1).strip():
        last += 1
    for number in range(first, last + 1):
        line = view.line(span.path, number)
        if not span.line <= number <= span.end_line:
            yield number, as_html(_head(line, CONTEXT_WIDTH // 2))
            continue
        start = span.column - 1 if number == span.line else 0
        end = span.end_column - 1 if number == span.end_line else len(line)
        before = "…" * (start > CONTEXT_WIDTH) + line[max(0, start - CONTEXT_WIDTH) : start]
        marked, after = _head(line[start:end], CONTEXT_WIDTH), _head(line[end:], CONTEXT_WIDTH)
        yield number, f"{as_html(before)}<mark>{as_html(marked)}</mark>{as_html(after)}"


def _head(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[:width]}…"

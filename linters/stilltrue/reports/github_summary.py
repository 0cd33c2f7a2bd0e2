"""The step summary for GitHub Actions.

The repository's text stands only inside HTML blocks, where Markdown is not interpreted.
"""

from collections.abc import Iterator
from itertools import accumulate

from stilltrue.model.report import Report, Result
from stilltrue.reports.findings import (
    OUTCOMES,
    as_html,
    located,
    message_html,
    remedies,
    status,
    verdict_html,
)
from stilltrue.reports.view import View, closing_lines, place

MAX_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB.


def render(report: Report, view: View) -> str:
    *counts, verdict = closing_lines(report)
    heading = (
        f"## stilltrue: {OUTCOMES[report.exit_code].lower()}\n\n"
        f"<p>{verdict_html(verdict)}</p>\n"
        f"<p>{'<br>'.join(map(as_html, counts))}</p>\n"
    )
    rows = list(_rows(report, view))
    room = sum(size <= MAX_BYTES for size in accumulate(len(row.encode()) + 1 for row in rows))
    if room < len(rows):
        rows[room:] = [_row("", "", "", f"and {len(rows) - room} more, which the log lists")]
    header = "<tr><th>Verdict</th><th>Where</th><th>Rule</th><th>What</th></tr>"
    return heading + ("\n".join(("<table>", header, *rows, "</table>\n\n")) if rows else "\n")


def _rows(report: Report, view: View) -> Iterator[str]:
    for blocker in report.blockers:
        yield _row("<b>blocker</b>", "", as_html(blocker.kind), message_html(located(blocker)))
    yield from (_row("note", "", "", message_html(notice)) for notice in report.notices)
    yield from (_result(result) for result in report.results if result.fails)
    for result in report.results:
        if result.waived == "baseline" or (view.everything and not result.fails):
            yield _result(result)


def _result(result: Result) -> str:
    claim = result.claim
    notes = [("waived", result.reason)] if result.reason else remedies(claim)
    what = (message_html(claim.message), *(f"<i>{k}:</i> {message_html(v)}" for k, v in notes))
    where = f"<code>{as_html(place(claim))}</code>"
    return _row(status(result), where, as_html(result.rule), "<br>".join(what))


def _row(*cells: str) -> str:
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"

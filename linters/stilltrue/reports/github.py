"""GitHub Actions workflow commands, which become annotations on a pull request."""

from collections import Counter
from collections.abc import Iterator

from stilltrue.model.report import Report, Result
from stilltrue.reports.findings import explanation, located, status
from stilltrue.reports.view import View, closing_lines, place, printable

ANNOTATIONS_SHOWN = 10  # For each level, in one step.
_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report, view: View) -> str:
    return "\n".join((*_commands(report, view), *closing_lines(report))) + "\n"


def _commands(report: Report, view: View) -> Iterator[str]:
    # Blockers come first, so that they are among the annotations that GitHub shows.
    for blocker in report.blockers:
        title = f"stilltrue blocker [{blocker.kind}]"
        yield _command("error", located(blocker), title=title, file=blocker.path, line=blocker.line)
    results = report.shown(view.everything)
    levels = Counter(map(_level, results)) + Counter(error=len(report.blockers))
    if max(levels["error"], levels["warning"]) > ANNOTATIONS_SHOWN:
        message = (
            f"GitHub shows only {ANNOTATIONS_SHOWN} annotations of each level;"
            " the step's summary and log have the rest"
        )
        yield _command("notice", message, title="stilltrue")
    yield from (_command("notice", notice, title="stilltrue") for notice in report.notices)
    yield from map(_annotation, results)


def _level(result: Result) -> str:
    if not result.fails:
        return "notice"
    return "error" if result.claim.verdict == "drift" else "warning"


def _annotation(result: Result) -> str:
    span = result.claim.span
    where: dict[str, object] = {}
    if span:
        where = {"file": span.path, "line": span.line, "endLine": span.end_line}
        if span.line == span.end_line:  # GitHub takes columns only within one line.
            where |= {"col": span.column, "endColumn": span.end_column}
    # The log shows the message without the properties, so it names the place too.
    message = f"{place(result.claim)}: {explanation(result)}"
    title = f"stilltrue {status(result)} [{result.rule}]"
    return _command(_level(result), message, title=title, **where)


def _command(name: str, message: str, **properties: object) -> str:
    listed = ",".join(
        f"{key}={printable(str(value)).translate(_PROPERTY)}"
        for key, value in properties.items()
        if value
    )
    return f"::{name} {listed}::{printable(message).translate(_DATA)}"

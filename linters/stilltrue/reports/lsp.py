"""An array of the Language Server Protocol's `PublishDiagnosticsParams`.

The protocol counts lines from 0 and columns in UTF-16 units, and only this module knows that.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from stilltrue.model.claim import Blocker, Claim, Lines, Span
from stilltrue.model.errors import UsageError
from stilltrue.model.report import Report, Result
from stilltrue.reports.view import View, place, printable
from stilltrue.workspace.file import File
from stilltrue.workspace.memo import fact

Json = dict[str, Any]
ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4
SOURCE = "stilltrue"
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def render(report: Report, view: View) -> str:
    """What concerns no file, such as a commit message, is given the repository's own URI."""
    translator = Translator(view.file, lambda path: Path(view.root, path).as_uri())
    found = translator.diagnostics(report.shown(view.everything), report.blockers)
    found.setdefault("", []).extend(
        diagnostic(line_range(1), INFORMATION, "notice", notice) for notice in report.notices
    )
    published = [
        {"uri": translator.uri(path), "diagnostics": diagnostics}
        for path, diagnostics in sorted(found.items())
        if diagnostics
    ]
    return json.dumps(published) + "\n"


def diagnostic(where: Json, severity: int, code: str, message: str) -> Json:
    return {
        "range": where,
        "severity": severity,
        "source": SOURCE,
        "code": code,
        "message": printable(message),
    }


def line_range(line: int) -> Json:
    """A whole line, with its line end."""
    return {"start": {"line": line - 1, "character": 0}, "end": {"line": line, "character": 0}}


def line_start(line: int) -> Json:
    """An empty range."""
    return dict.fromkeys(("start", "end"), line_range(line)["start"])


def describe(result: Result) -> str:
    """The finding, why it is waived, its evidence and the way out, a line for each."""
    claim = result.claim
    lines = [claim.message if claim.verdict == "drift" else f"{claim.verdict}: {claim.message}"]
    if claim.span is None:
        lines[0] = f"{place(claim)}: {lines[0]}"
    if result.waived:
        lines.append(f"waived ({result.waived})" + (f": {result.reason}" if result.reason else ""))
    return "\n".join((*lines, *claim.evidence, *([f"help: {claim.help}"] if claim.help else [])))


@fact
def _wide_columns(file: File) -> dict[int, list[int]]:
    """For each line that has any, the columns of the characters that take two units."""
    found: dict[int, list[int]] = {}
    for match in () if file.text.isascii() else _TWO_UNITS.finditer(file.text):
        span = file.span(*match.span())
        found.setdefault(span.line, []).append(span.column)
    return found


class Translator:
    """Puts the places and findings of one run into the protocol's terms."""

    def __init__(self, file: Callable[[str], File | None], uri: Callable[[str], str]) -> None:
        self.uri = cache(uri)
        self._file = file
        self._wide: dict[str, dict[int, list[int]]] = {}

    def _position(self, path: str, line: int, column: int) -> Json:
        if path not in self._wide:
            try:
                self._wide[path] = _wide_columns(file) if (file := self._file(path)) else {}
            except UsageError:
                self._wide[path] = {}
        surplus = bisect_left(self._wide[path].get(line, ()), column)
        return {"line": line - 1, "character": column - 1 + surplus}

    def range(self, span: Span) -> Json:
        return {
            "start": self._position(span.path, span.line, span.column),
            "end": self._position(span.path, span.end_line, span.end_column),
        }

    def touches(self, span: Span, start: tuple[int, int], end: tuple[int, int]) -> bool:
        """Whether a span meets the range between two of the protocol's positions."""
        first, last = ((at["line"], at["character"]) for at in self.range(span).values())
        return first <= end and start <= last

    def location(self, where: Span | Lines) -> Json:
        if isinstance(where, Lines):
            where = Span(where.path, max(where.start, 1), 1, max(where.start, where.end, 1) + 1, 1)
        return {"uri": self.uri(where.path), "range": self.range(where)}

    def finding(self, result: Result) -> Json:
        claim = result.claim
        severity = HINT if not result.fails else ERROR if claim.verdict == "drift" else WARNING
        where = self.range(claim.span) if claim.span else line_range(1)
        found = diagnostic(where, severity, result.rule, describe(result))
        if related := list(self._related(claim)):
            found["relatedInformation"] = related
        return found

    def related(self, where: Span | Lines, message: str) -> Json:
        return {"location": self.location(where), "message": printable(message)}

    def _related(self, claim: Claim) -> Iterator[Json]:
        if claim.actual and claim.actual != claim.cited:
            yield self.related(claim.actual, "the cited code is here now")
        for other in claim.related:
            yield self.related(other.span, other.message)

    def diagnostics(
        self, results: Iterable[Result], blockers: Iterable[Blocker]
    ) -> dict[str, list[Json]]:
        """By path, with "" for what concerns no file."""
        found: dict[str, list[Json]] = {}
        for result in results:
            found.setdefault(result.claim.path or "", []).append(self.finding(result))
        for blocker in blockers:
            found.setdefault(blocker.path or "", []).append(
                diagnostic(line_range(blocker.line or 1), ERROR, blocker.kind, blocker.message)
            )
        return found

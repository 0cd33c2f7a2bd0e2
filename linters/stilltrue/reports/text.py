"""The report for people: each finding with its passage, its evidence and its repair."""

import textwrap
from collections.abc import Iterator
from unicodedata import combining, east_asian_width

from stilltrue.model.claim import Blocker, Excerpt, Span
from stilltrue.model.report import Report, Result
from stilltrue.reports.colour import painted
from stilltrue.reports.view import View, closing_lines, grounds, one_line, place

PASSAGE_WIDTH = 110
EXCERPT_LINES = 4
GROUP_PLACES = 10
_STYLES = {"drift": "1;31", "unverified": "1;33", "ok": "32", "bold": "1", "dim": "2", "fix": "36"}


def render(report: Report, view: View) -> str:
    return "\n".join(_Text(view).report(report)) + "\n"


class _Text:
    def __init__(self, view: View) -> None:
        self._view = view

    def _paint(self, style: str, text: str) -> str:
        return painted(one_line(text), _STYLES[style], self._view.colour)

    def report(self, report: Report) -> Iterator[str]:
        groups: dict[object, list[Result]] = {}
        for index, result in enumerate(report.results):
            if result.fails:
                cause = result.claim.cause
                groups.setdefault(
                    (result.rule, result.claim.verdict, cause) if cause else index, []
                ).append(result)
        for group in groups.values():
            yield from self._finding(group[0]) if len(group) == 1 else self._group(group)
            yield ""
        everything = self._view.everything
        listed = [
            r for r in report.results if r.waived == "baseline" or (everything and not r.fails)
        ]
        remarks = [
            *map(self._headline, listed),
            *(f"{self._paint('dim', 'note:')} {one_line(notice)}" for notice in report.notices),
            *(line for blocker in report.blockers for line in self._blocker(blocker)),
        ]
        yield from (*remarks, "") if remarks else ()
        *counts, verdict = closing_lines(report)
        yield from counts
        yield self._paint(("ok", "drift", "unverified")[report.exit_code], verdict)

    def _headline(self, result: Result) -> str:
        claim = result.claim
        label = self._paint("dim" if result.waived else claim.verdict, claim.verdict)
        where = self._paint("bold", place(claim))
        line = f"{where}: {label} [{result.rule}] {one_line(claim.message)}"
        if result.waived:
            name = "registered" if result.waived == "baseline" else result.waived
            line += self._paint(
                "dim", f" ({name}: {result.reason})" if result.reason else f" ({name})"
            )
        return line

    def _blocker(self, blocker: Blocker) -> Iterator[str]:
        where = f"{blocker.path}:{blocker.line}: " if blocker.line else ""
        if blocker.path and not where and blocker.path not in blocker.message:
            where = f"{blocker.path}: "
        for line in blocker.message.split("\n"):
            label = self._paint("unverified", "blocker")
            yield f"{label} [{blocker.kind}] {one_line(where + line)}"

    def _finding(self, result: Result) -> Iterator[str]:
        claim = result.claim
        yield self._headline(result)
        if claim.span:
            yield from self._passage(claim.span, claim.verdict)
        for excerpt in claim.excerpts:
            yield from self._excerpt(excerpt)
        yield from (f"  - {one_line(evidence)}" for evidence in grounds(claim))
        if claim.fix:
            label = "fix:" if claim.fix.safe else "unsafe fix:"
            yield f"  {self._paint('fix', label)} {one_line(claim.fix.title)}"
        if claim.help:
            yield f"  {self._paint('fix', 'help:')} {one_line(claim.help)}"

    def _group(self, results: list[Result]) -> Iterator[str]:
        first = results[0].claim
        label = self._paint(first.verdict, first.verdict)
        yield f"{label} [{results[0].rule}] {len(results)} claims: {one_line(first.cause)}"
        shown = results if self._view.everything else results[:GROUP_PLACES]
        for result in shown:
            fix = result.claim.fix
            repair = f"  ({'fix' if fix.safe else 'unsafe fix'}: {fix.title})" if fix else ""
            where = self._paint("bold", place(result.claim))
            yield f"  - {where}  {one_line(result.claim.text + repair)}"
        if len(shown) < len(results):
            yield f"  - and {len(results) - len(shown)} more, which --all lists"
        if first.help:
            yield f"  {self._paint('fix', 'help:')} {one_line(first.help)}"

    def _passage(self, span: Span, style: str) -> Iterator[str]:
        line = one_line(self._view.line(span.path, span.line)).replace("\t", " ")
        if not line:
            return
        start = span.column - 1
        end = span.end_column - 1 if span.end_line == span.line else len(line)
        cut = max(0, min(start - PASSAGE_WIDTH // 3, len(line) - PASSAGE_WIDTH))
        stop = cut + PASSAGE_WIDTH
        lead = "…" * bool(cut)
        yield f"{self._gutter(span.line)}{lead}{line[cut:stop]}{'…' * (len(line) > stop)}"
        carets = "^" * max(1, _width(line[start : min(end, stop)]))
        indent = " " * _width(lead + line[cut:start])
        yield f"{self._gutter('')}{indent}{self._paint(style, carets)}"

    def _excerpt(self, excerpt: Excerpt) -> Iterator[str]:
        yield self._paint("dim", f"  {excerpt.label} ({excerpt.lines}):")
        shown = textwrap.dedent("\n".join(excerpt.text[:EXCERPT_LINES]).expandtabs(4)).split("\n")
        for number, line in enumerate(shown, excerpt.lines.start):
            yield f"{self._gutter(number)}{one_line(line[:PASSAGE_WIDTH])}".rstrip()

    def _gutter(self, number: int | str) -> str:
        return self._paint("dim", f"{number:>7} | ")


def _width(text: str) -> int:
    """Terminal cells, so that the caret lines up after wide and combining characters."""
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)

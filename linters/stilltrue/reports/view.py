"""What every format shares: how to show a report, and its closing words."""

import re
from collections.abc import Callable

from msgspec import Struct

from stilltrue.model.claim import Claim
from stilltrue.model.errors import UnreadableError
from stilltrue.model.report import Report
from stilltrue.model.wording import plural
from stilltrue.workspace.file import File

# Controls, bidirectional overrides, and the surrogates that stand for bytes that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class View(Struct, frozen=True):
    root: str
    """The repository's absolute path, for formats that need URIs."""
    file: Callable[[str], File | None] = lambda path: None
    everything: bool = False
    """`--all`."""
    colour: bool = False

    def line(self, path: str, number: int) -> str:
        """A line of a file, or "" if it cannot be had."""
        file = self.file(path)
        try:
            return file.lines[number - 1] if file and 0 < number <= len(file.lines) else ""
        except UnreadableError:
            return ""


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor. Each character stays one character."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Printable text that cannot start a line of its own, where CI would read it as a command."""
    return printable(text).replace("\n", " ")


def place(claim: Claim) -> str:
    span = claim.span
    return (
        f"{span.path}:{span.line}:{span.column}" if span else f"commit {(claim.commit or '')[:10]}"
    )


def grounds(claim: Claim) -> list[str]:
    related = (f"{other.span.path}:{other.span.line}: {other.message}" for other in claim.related)
    return list(dict.fromkeys((*claim.evidence, *related)))


def closing_lines(report: Report) -> list[str]:
    """The counts, non-vacuity, and one sentence with the exit code and the next step."""
    summary = report.summary
    ok = f"ok={summary.ok}"
    if summary.unmoved:
        ok += f" ({summary.ok - summary.unmoved} confirmed, {summary.unmoved} only unmoved)"
    waived = f"waived={summary.waived}"
    if summary.waivers:
        waived += f" ({', '.join(f'{count} {name}' for name, count in summary.waivers.items())})"
    checked = f"checked={summary.checked} of {summary.extracted} extracted"
    if summary.passed_over:
        checked += (
            f"; passed over {plural(summary.passed_over, 'vendored, generated or fixture file')}"
        )
    return [
        checked,
        f"{ok} drift={summary.drift} unverified={summary.unverified} {waived}",
        f"Non-vacuity: {'PASS' if summary.non_vacuous else 'FAIL'}",
        f"Exit {report.exit_code}: {_next_step(report)}.",
    ]


def _next_step(report: Report) -> str:
    summary = report.summary
    if summary.drift:
        safe = sum(bool(r.fails and r.claim.fix and r.claim.fix.safe) for r in report.results)
        drifted = f"{plural(summary.drift, 'claim has', 'claims have')} drifted"
        if safe:
            # Without --since, the fixes of the older findings would be applied as well.
            how = "adding `--fix`" if "since" in summary.waivers else "`stilltrue check --fix`"
            return f"{drifted}; {how} repairs {safe}"
        return f"{drifted}; repair {'it' if summary.drift == 1 else 'them'} as shown above"
    if report.blockers:
        return f"could not verify; clear the {plural(len(report.blockers), 'blocker')} above"
    if summary.unverified:
        return (
            f"could not verify {plural(summary.unverified, 'claim')}; follow the help above, or"
            " register with `stilltrue baseline add --reason TEXT`"
        )
    return "every claim is ok or waived; nothing to do"

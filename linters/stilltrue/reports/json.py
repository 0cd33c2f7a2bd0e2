"""The JSON report. Its shape is a contract: add to it, never change it."""

import json
from typing import Any

from msgspec.structs import asdict

from stilltrue.model.report import Report, Result
from stilltrue.reports.view import View

VERSION = 1
_NOWHERE = dict.fromkeys(("path", "line", "column", "end_line", "end_column"))


def render(report: Report, view: View) -> str:
    return json.dumps(as_data(report, view.everything)) + "\n"


def as_data(report: Report, everything: bool) -> dict[str, Any]:
    return {
        "version": VERSION,
        "exit_code": report.exit_code,
        "summary": asdict(report.summary),
        "blockers": [asdict(blocker) for blocker in report.blockers],
        "notices": list(report.notices),
        "results": [_result(result) for result in report.shown(everything)],
    }


def _result(result: Result) -> dict[str, Any]:
    claim, fix = result.claim, result.claim.fix
    return {
        "rule": result.rule,
        "verdict": claim.verdict,
        "waived": result.waived,
        "reason": result.reason or None,
        **(asdict(claim.span) if claim.span else _NOWHERE),
        "commit": claim.commit,
        "claim": claim.text,
        "message": claim.message,
        "evidence": list(claim.evidence),
        "basis": list(claim.basis),
        "help": claim.help or None,
        "cited": claim.cited and asdict(claim.cited),
        "actual": claim.actual and asdict(claim.actual),
        "related": [{**asdict(other.span), "message": other.message} for other in claim.related],
        "fix": fix
        and {
            "safe": fix.safe,
            "title": fix.title,
            "edits": [{**asdict(edit.span), "text": edit.text} for edit in fix.edits],
        },
    }

"""GitLab's Code Quality report."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from stilltrue.model.report import Report
from stilltrue.reports.findings import NO_FILE, findings, fingerprint, status
from stilltrue.reports.view import View, one_line, place

_SEVERITIES = {"drift": "major", "unverified": "minor"}


def render(report: Report, view: View) -> str:
    return json.dumps([*_blockers(report), *_claims(report, view)]) + "\n"


def _blockers(report: Report) -> Iterator[dict[str, Any]]:
    seen: Counter[tuple[str, str, str]] = Counter()
    for blocker in report.blockers:
        seen[identity := (blocker.kind, blocker.path or NO_FILE, blocker.message)] += 1
        yield {
            "check_name": blocker.kind,
            "description": one_line(f"blocker: {blocker.message}"),
            "severity": "blocker",
            "fingerprint": fingerprint(*identity, str(seen[identity])),
            "location": _location(blocker.path, blocker.line),
        }


def _claims(report: Report, view: View) -> Iterator[dict[str, Any]]:
    for finding in findings(report, view.everything):
        result = finding.result
        claim = result.claim
        commit = "" if claim.span else f"{place(claim)}: "
        yield {
            "check_name": result.rule,
            "description": one_line(f"{status(result)}: {commit}{claim.message}"),
            "severity": _SEVERITIES[claim.verdict] if result.fails else "info",
            "fingerprint": finding.fingerprint,
            "location": _location(claim.path, claim.span.line if claim.span else None),
        }


def _location(path: str | None, line: int | None) -> dict[str, Any]:
    return {"path": one_line(path or NO_FILE), "lines": {"begin": line or 1}}

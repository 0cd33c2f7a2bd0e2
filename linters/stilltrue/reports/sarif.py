"""SARIF 2.1.0, for code scanning services and SARIF viewers."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any
from urllib.parse import quote

from msgspec.structs import asdict

from stilltrue.model.claim import Blocker, Claim, Edit, Fix, Span
from stilltrue.model.report import Report
from stilltrue.reports.findings import NO_FILE, Finding, explanation, findings, located
from stilltrue.reports.view import View, place, printable
from stilltrue.version import VERSION

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
MAX_RESULTS = 25_000  # GitHub rejects a run that has more.
_LEVELS = {"drift": "error", "unverified": "warning", "ok": "none"}
_LINK = re.compile(r"\[([^\[\]]*)\](?=\()")

Json = dict[str, Any]


def render(report: Report, view: View) -> str:
    listed = list(findings(report, view.everything))
    notices = list(report.notices)
    if len(listed) > MAX_RESULTS:
        notices.append(f"only {MAX_RESULTS} of {len(listed)} results are listed")
        listed = sorted(listed, key=lambda finding: not finding.result.fails)[:MAX_RESULTS]
    rules = {rule: index for index, rule in enumerate(report.rules)}
    invocation = {
        "executionSuccessful": not report.blockers,
        "exitCode": report.exit_code,
        "toolExecutionNotifications": [
            *map(_blocker, report.blockers),
            *({"level": "note", "message": _message(notice)} for notice in notices),
        ],
    }
    driver = {
        "name": "stilltrue",
        "version": VERSION,
        "rules": [_rule(*rule) for rule in report.rules.items()],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [_result(finding, rules[finding.result.rule], view) for finding in listed],
        "properties": {"summary": asdict(report.summary)},
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _message(text: str) -> Json:
    """In a SARIF message, braces are placeholders and `[text](target)` is a link."""
    literal = _LINK.sub(r"\\[\1\\]", printable(text))
    return {"text": literal.replace("{", "{{").replace("}", "}}")}


def _rule(name: str, summary: str) -> Json:
    return {
        "id": name,
        "shortDescription": _message(summary),
        "fullDescription": _message(summary),
        "help": _message(f"`stilltrue rule {name}` explains this rule."),
    }


def _blocker(blocker: Blocker) -> Json:
    notification: Json = {
        "descriptor": {"id": blocker.kind},
        "level": "error",
        "message": _message(located(blocker)),
    }
    if blocker.path:
        notification["locations"] = [_location(blocker.path, {"startLine": blocker.line or 1})]
    return notification


def _result(finding: Finding, rule_index: int, view: View) -> Json:
    result = finding.result
    claim, span = result.claim, result.claim.span
    text = explanation(result) if span else f"{place(claim)}: {explanation(result)}"
    where = _location(span.path, _region(span)) if span else _location(NO_FILE, {"startLine": 1})
    data: Json = {
        "ruleId": result.rule,
        "ruleIndex": rule_index,
        "kind": "pass" if claim.verdict == "ok" else "fail",
        "level": _LEVELS[claim.verdict],
        "message": _message(text),
        "locations": [where],
        "partialFingerprints": {"stilltrueClaim/v1": finding.fingerprint},
        "properties": {"verdict": claim.verdict, "waived": result.waived},
    }
    if related := list(_related(claim, view)):
        data["relatedLocations"] = [{"id": id_, **other} for id_, other in enumerate(related, 1)]
    if claim.fix:
        data["fixes"] = [_fix(claim.fix, view)]
    if result.waived:
        kind = "inSource" if result.waived == "inline" else "external"
        justification = printable(result.reason or result.waived)
        data["suppressions"] = [{"kind": kind, "justification": justification}]
    return data


def _related(claim: Claim, view: View) -> Iterator[Json]:
    for other in claim.related:
        yield _location(other.span.path, _region(other.span)) | {"message": _message(other.message)}
    moved = claim.actual if claim.actual != claim.cited else None
    for label, lines in (("The cited lines", claim.cited), ("Where the code is now", moved)):
        if lines and 1 <= lines.start <= lines.end and view.file(lines.path):
            region = {"startLine": lines.start, "endLine": lines.end}
            yield _location(lines.path, region) | {"message": _message(label)}


def _fix(fix: Fix, view: View) -> Json:
    changes = [
        {
            "artifactLocation": _artifact(path),
            "replacements": [_replacement(edit, view) for edit in edits],
        }
        for path, edits in groupby(sorted(fix.edits), lambda edit: edit.span.path)
    ]
    return {
        "description": _message(fix.title if fix.safe else f"Unsafe: {fix.title}"),
        "artifactChanges": changes,
        "properties": {"safe": fix.safe},
    }


def _replacement(edit: Edit, view: View) -> Json:
    file = view.file(edit.span.path) if "\n" in edit.text else None
    text = edit.text.replace("\n", "\r\n") if file and b"\r\n" in file.data else edit.text
    return {"deletedRegion": _region(edit.span), "insertedContent": {"text": text}}


def _artifact(path: str) -> Json:
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _location(path: str, region: Json) -> Json:
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}


def _region(span: Span) -> Json:
    return {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }

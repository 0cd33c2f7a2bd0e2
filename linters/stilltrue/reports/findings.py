"""A finding's words and identity, for the formats that other programs display."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from html import escape

from msgspec import Struct

from stilltrue.model.claim import Blocker, Claim
from stilltrue.model.report import Report, Result
from stilltrue.reports.view import grounds, one_line, place

NO_FILE = "."
"""The place of a commit's claim or of a blocker, in a format that insists on a path."""
OUTCOMES = ("Clean", "Drift", "Could not verify")
"""By exit code."""
STATES = ("drift", "unverified", "waived", "ok")
_CODE = re.compile(r"`([^`]+)`")


class Finding(Struct, frozen=True):
    result: Result
    occurrence: int
    """Counts the rule's claims with this text in this document, whatever their verdicts."""

    @property
    def fingerprint(self) -> str:
        """It holds no position, so edits around the claim leave it the same."""
        return fingerprint(*_identity(self.result), str(self.occurrence))


def findings(report: Report, everything: bool) -> Iterator[Finding]:
    seen: Counter[tuple[str, str, str]] = Counter()
    for result in report.results:
        seen[identity := _identity(result)] += 1
        if everything or result.fails:
            yield Finding(result, seen[identity])


def fingerprint(*parts: str) -> str:
    return sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _identity(result: Result) -> tuple[str, str, str]:
    claim = result.claim
    return result.rule, claim.path or claim.commit or "", claim.text


def document(claim: Claim) -> str:
    return claim.path or place(claim)


def state(result: Result) -> str:
    """One of `STATES`."""
    return "waived" if result.waived else result.claim.verdict


def status(result: Result) -> str:
    """`drift`, or `drift (waived: baseline)`."""
    verdict = result.claim.verdict
    return f"{verdict} (waived: {result.waived})" if result.waived else verdict


def remedies(claim: Claim) -> Iterator[tuple[str, str]]:
    if claim.fix:
        yield "fix" if claim.fix.safe else "unsafe fix", claim.fix.title
    if claim.help:
        yield "help", claim.help


def explanation(result: Result) -> str:
    """The message, the evidence and the way out, one to a line."""
    claim = result.claim
    lines = (
        claim.message,
        *(f"- {ground}" for ground in grounds(claim)),
        *(f"{label}: {text}" for label, text in remedies(claim)),
        *([f"waived: {result.reason}"] if result.reason else []),
    )
    return "\n".join(map(one_line, lines))


def located(blocker: Blocker) -> str:
    """A blocker's message, led by its place unless it already names it."""
    if blocker.line:
        return f"{blocker.path}:{blocker.line}: {blocker.message}"
    if blocker.path and blocker.path not in blocker.message:
        return f"{blocker.path}: {blocker.message}"
    return blocker.message


def as_html(text: str) -> str:
    return escape(one_line(text))


def message_html(message: str) -> str:
    """Escaped text in which `code` is set as code."""
    return _CODE.sub(r"<code>\1</code>", as_html(message))


def verdict_html(sentence: str) -> str:
    """The closing sentence, for a page that puts it before the findings."""
    return message_html(sentence.replace(" above", " below"))

"""JUnit XML: a suite for each rule. Drift is a failure, and "could not verify" is an error."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from stilltrue.model.report import Report
from stilltrue.model.wording import plural
from stilltrue.reports.findings import Finding, document, explanation, findings, located
from stilltrue.reports.view import View, closing_lines, one_line, place, printable

_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report, view: View) -> str:
    root = Element("testsuites", name="stilltrue")
    _add_run(SubElement(root, "testsuite", name="stilltrue"), report)
    suites = {rule: Element("testsuite", name=rule) for rule in report.rules}
    for finding in findings(report, view.everything):
        _add_claim(suites[finding.result.rule], finding)
    if not view.everything:
        passed = (r.rule for r in report.results if r.claim.verdict == "ok" and not r.waived)
        for rule, count in Counter(passed).items():
            case = SubElement(suites[rule], "testcase", classname=rule, name="claims that hold")
            SubElement(case, "system-out").text = plural(count, "claim")
    root.extend(suite for suite in suites.values() if len(suite))
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    text = printable(tostring(root, encoding="unicode")).translate(_NOT_XML)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _add_run(suite: Element, report: Report) -> None:
    """The run's own suite is never empty, since CI servers treat a report without tests as bad."""
    if not report.blockers:
        SubElement(suite, "testcase", classname="stilltrue", name="no blockers")
    for blocker in report.blockers:
        message = one_line(located(blocker))
        case = SubElement(suite, "testcase", classname=f"blocker.{blocker.kind}", name=message)
        SubElement(case, "error", type=blocker.kind, message=message).text = message
    notes = (one_line(f"note: {notice}") for notice in report.notices)
    SubElement(suite, "system-out").text = "\n".join((*notes, *closing_lines(report)))


def _add_claim(suite: Element, finding: Finding) -> None:
    result = finding.result
    claim = result.claim
    # Servers follow a test by its names, and merge tests that share them.
    name = f"[{result.rule}] {claim.text}"
    name += f" ({finding.occurrence})" if finding.occurrence > 1 else ""
    case = SubElement(suite, "testcase", classname=document(claim), name=name)
    if claim.span:
        case.attrib |= {"file": claim.span.path, "line": str(claim.span.line)}
    if result.waived:
        SubElement(case, "skipped", message=f"{result.waived}: {result.reason or claim.message}")
    elif result.fails:
        tag = "failure" if claim.verdict == "drift" else "error"
        outcome = SubElement(case, tag, type=claim.verdict, message=claim.message)
        outcome.text = f"{one_line(place(claim))}: {explanation(result)}"

"""What the body of a task must hold once it is frozen."""

import re
from collections.abc import Iterator

from stilltrue import Claim
from stilltrue_rules.nodes.node import PLACEHOLDER, Node, Stamp, without_code

_NO_SCOPE = re.compile(r"(?i)(?:none|n/a|[-–—]|\[\])(?!\S)|<[^<>]*>$")


def contract(node: Node, freeze: Stamp) -> Iterator[Claim]:
    headings = {name: node.headings(name) for name in ("RULES", "CHECKS")}
    # ADD's one-call lane freezes a quick task that has neither section.
    if any(headings.values()) or not (node.is_quick and freeze["direction"] in node.seals()):
        for name, lines in headings.items():
            fault = None if lines else f"the task is frozen and has no `## {name}`"
            if len(lines) > 1:
                fault = f"`## {name}` is repeated, and the seal covers only the first"
            yield node.judge(lines[-1] if lines else freeze.line, f"## {name}", fault)
    for name in ("RULES", "ASSUMPTIONS", "CHECKS"):
        for line, text in node.section(name):
            if text.startswith("- ") and (slot := PLACEHOLDER.search(without_code(text))):
                fault = f"the task is frozen, and `## {name}` still has the placeholder {slot[0]}"
                yield node.judge(line, text, fault, "write it out, then freeze again")
    if not node.front.items("scope"):
        for line in _scope_lines(node):
            fault = "`scope:` stands only in the body, where nothing reads it"
            way_out = "list the paths in the front matter: the floor and freshness depend on them"
            yield node.judge(line, "scope", fault, way_out)
    if node.is_explore:
        budgets = (text for _, text in node.section("PLAN") if text.startswith("budget:"))
        budgeted = any(_is_written(text.removeprefix("budget:")) for text in budgets)
        fault = None if budgeted else "the explore task is frozen with no `budget:` in `## PLAN`"
        yield node.judge((node.headings("PLAN") or [freeze.line])[0], "budget", fault)


def _scope_lines(node: Node) -> Iterator[int]:
    fenced = False
    following = [text for _, text in node.body[1:]]
    for (line, text), after in zip(node.body, (*following, ""), strict=False):
        fenced ^= text.lstrip().startswith(("```", "~~~"))
        if not fenced and text.startswith("scope:"):
            value = text.removeprefix("scope:").strip()
            if not _NO_SCOPE.match(value) and (value or after.lstrip().startswith(("- ", "* "))):
                yield line


def _is_written(text: str) -> bool:
    return bool(text.strip()) and not PLACEHOLDER.match(text.strip())


def findings(node: Node) -> Iterator[Claim]:
    """An explore task's answer, once it has closed."""
    gate = node.closing_gate
    if node.status != "done" and not (gate and gate["outcome"] == "PASS"):
        return
    lines = [text for _, text in node.section("FINDINGS") if text.strip()]
    written = "\n".join(text for text in lines if not PLACEHOLDER.search(without_code(text)))
    cited = re.findall(r"answers (M\d+)\b(?=.*\(evidence:\s*[^)\s<])", "\n".join(lines))
    fault = None if written or cited else "the explore task closed without findings"
    if not fault and gate and gate["kind"] == "sources":
        asked = (re.match(r"-\s*(M\d+)\b", text) for _, text in node.section("RULES"))
        if unanswered := [match[1] for match in asked if match and match[1] not in cited]:
            fault = f"the explore task closed with no cited finding for {', '.join(unanswered)}"
    line = (node.headings("FINDINGS") or [gate.line if gate else node.front.line("status")])[0]
    way_out = "under `## FINDINGS`, write `- F1 (answers M1) · the finding · (evidence: where)`"
    yield node.judge(line, "## FINDINGS", fault, way_out)

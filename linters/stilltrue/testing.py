"""The harness for testing rules, ours and yours."""

import ast
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from stilltrue.app.check import Request, check
from stilltrue.app.fix import fix, planned
from stilltrue.app.project import Options, Project
from stilltrue.model.report import Report, Result
from stilltrue.model.rule import Rule
from stilltrue.workspace.scratch import Files, Scratch

__all__ = ["Scratch", "assert_example", "assert_rule", "describe", "run_rule"]


def describe(result: Result) -> str:
    """`path:line verdict`, then the waiver if there is one. A commit's claim starts `commit`."""
    span = result.claim.span
    place = f"{span.path}:{span.line}" if span else "commit"
    return " ".join(filter(None, (place, result.claim.verdict, result.waived)))


def run_rule(rule: Rule, root: Path) -> Report:
    """Run one rule on a folder, cold and then from the cache, and require the same report."""
    reports = []
    for _ in range(2):
        with Project(str(root), Options(rules=(rule,))) as project:
            reports.append(check(project, Request(select=(rule.id,))).report)
    _require_equal("the cached run differs from the cold one", reports[1], reports[0])
    return reports[0]


def assert_rule(
    rule: Rule,
    *commits: Files,
    finds: Sequence[str],
    ok: int | None = None,
    blockers: Sequence[str] = (),
    uncommitted: Files | None = None,
    fixed: Mapping[str, str] | None = None,
    unsafe: bool = False,
    git: bool = True,
) -> Report:
    """Build a repository commit by commit, run the rule, and fail on a missing or extra finding.

    `finds` lists every claim that is not ok, as `describe` writes it. `ok` is how many are ok, and
    `blockers` their kinds. Fixes are then applied: they must settle, leave Python parsing, and
    give the files in `fixed`. The report returned is the one from before the fixes.
    """
    with TemporaryDirectory() as folder:
        scratch = Scratch(Path(folder), git)
        for files in commits:
            content = {path: text for path, text in files.items() if path != ":message"}
            if git:
                scratch.commit(content, str(files.get(":message", "Change")))
            else:
                scratch.write(content)
        scratch.write(uncommitted or {})
        report = run_rule(rule, scratch.root)
        raised = [blocker for blocker in report.blockers if blocker.kind != "vacuous-rule"]
        _require_equal(f"blockers {raised}", sorted(b.kind for b in raised), sorted(blockers))
        found = [result for result in report.results if result.claim.verdict != "ok"]
        messages = [result.claim.message for result in found]
        _require_equal(f"findings {messages}", sorted(map(describe, found)), sorted(finds))
        if ok is not None:
            _require_equal("ok claims", len(report.results) - len(found), ok)
        if any(result.claim.fix for result in found):
            _assert_fixes_settle(rule, scratch, unsafe)
        for path, text in (fixed or {}).items():
            _require_equal(f"{path} after the fixes", scratch.read(path), text)
    return report


def assert_example(rule: Rule) -> None:
    """Require that the example on a rule's page finds what it says."""
    example = rule.docs.example
    if example is None:
        raise AssertionError(f"{rule.id} has no example")
    assert_rule(rule, *example.commits, finds=example.finds)


def _assert_fixes_settle(rule: Rule, scratch: Scratch, unsafe: bool) -> None:
    request = Request(select=(rule.id,))
    with Project(str(scratch.root), Options(rules=(rule,))) as project:
        touched = [rewrite.path for rewrite in planned(check(project, request), unsafe)[0]]
        left = planned(fix(project, request, unsafe), unsafe)[0]
    _require_equal("files that a second --fix would change", [r.path for r in left], [])
    for path in touched:
        if path.endswith(".py"):
            ast.parse((scratch.root / path).read_bytes(), path)


def _require_equal(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise AssertionError(f"{what}\n   got: {got!r}\nwanted: {wanted!r}")

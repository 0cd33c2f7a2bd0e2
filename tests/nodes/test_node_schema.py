import pytest

from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.nodes.node_schema import RULE
from tests.nodes.bundles import BODY, FREEZE, HEALTHY, RECEIPT, RULES, TASK, faults, stamp, task

SOURCES = stamp("gate", ", outcome: PASS, kind: sources")
BUDGETED = BODY.replace("scope: <files>", "budget: 10 searches")


def test_example():
    assert_example(RULE)


def test_a_healthy_bundle_is_quiet_however_it_is_saved():
    assert not faults(RULE, {TASK: "\ufeff" + task().replace("\n", "\r\n").rstrip()})


def test_the_rules_need_an_index_and_skip_vendored_folders():
    broken = "---\ntype: Nonsense\n---\n"
    assert_rule(RULE, {TASK: broken}, finds=[], ok=0, git=False)
    assert not faults(RULE, {".add/tooling/a.md": broken, ".add/personas-teacher/a.md": broken})


def test_a_bundle_whose_index_is_marked_as_generated_is_still_checked():
    changes = {".add/.gitattributes": "index.md linguist-generated=true\n", TASK: task(status="x")}
    assert faults(RULE, changes, 4, git=True)


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("type: Task", "type: task", 2, "did you mean `Task`"),
        ("type: Task", "#", 1, "no `type`"),
        ("status: done", "status: dnoe", 4, "did you mean `done`"),
        ("status: done", "#", 1, "no `status`"),
        ("title: Fix: the cart", "depth: shallow", 3, "none of quick"),
        ("title: Fix: the cart", "sensitivity: high", 3, "none of mechanical"),
        ("title: Fix: the cart", "sensitive_paths: [a]", 3, "guards nothing"),
        ("title: Fix: the cart", "verified: []", 8, "repeated"),
        ("- S1 total", "- total", 7, "`S1`"),
        ("  - S1", "- S1", 7, "does not read"),
        ("act: brief", "act: bless", 10, "`act: bless`"),
        ("act: brief, authority: process", "act: brief, authority: root", 10, "`authority: root`"),
        ("by: Ada, at: 2026-01-31, act: brief", "at: 2026-01-31, act: brief", 10, "no `by`"),
        ("gate, authority: process, outcome: PASS", "gate", 12, "no `outcome`"),
        ("gate, authority: process, outcome: PASS", "gate, outcome: RISK-ACCEPTED", 12, "`reason`"),
        ('direction: "sha256:', 'direction: "md5:', 9, "16 hex digits"),
        ("## RULES", "## Rules of old", 9, "no `## RULES`"),
        ("## CHECKS", "## RULES\n## CHECKS", 20, "repeated"),
        (RULES, "- M1 <the rule that must hold>", 15, "placeholder"),
        ("---\ntype", "\n---\ntype", 1, "no front matter"),
        ("}\n---\n", "}\n", 1, "no front matter"),
    ],
)
def test_one_deleted_or_forged_thing(old, new, line, said):
    assert said in faults(RULE, {TASK: task().replace(old, new), RECEIPT: None}, line)


def test_a_stamp_that_swallows_the_next_is_reported_with_it():
    stamps = (FREEZE.replace(" }", ""), SOURCES)
    assert "does not read" in faults(RULE, {TASK: task(stamps)}, 9, 10)


@pytest.mark.parametrize(
    "edge", ["launch", "/milestones/launch.md", "../milestones/launch.md#exit", "cart.md#gives"]
)
def test_edges_by_slug_id_and_relative_path(edge):
    assert not faults(RULE, {TASK: task(more=f"needs: [{edge}]\n")})


@pytest.mark.parametrize("edge", ["gone", "/tasks/launch.md", "cart.md#nothing", "/notes.md"])
def test_an_edge_that_leads_nowhere(edge):
    assert faults(RULE, {TASK: task(more=f"needs: {edge}\n"), ".add/notes.md": "Prose.\n"}, 13)


def test_a_scaffold_is_free_until_it_is_frozen():
    body = "## RULES\n- M1 <the rule>\n## PLAN\nscope: src/\n"
    assert not faults(RULE, {TASK: task((), "direction", "", body=body)})


def test_scope_only_in_the_body():
    body = BODY.replace("<files>", "src/cart.py")
    assert "only in the body" in faults(RULE, {TASK: task(scope="", body=body)}, 18)
    assert not faults(RULE, {TASK: task(body=body)})
    assert not faults(RULE, {TASK: task(scope="")})


@pytest.mark.parametrize("budget", ["", "budget:", "budget: <one number>"])
def test_an_explore_task_needs_a_budget(budget):
    text = task(
        [FREEZE], "build", more="kind: explore\n", body=BODY.replace("scope: <files>", budget)
    )
    assert "budget" in faults(RULE, {TASK: text}, 15)


@pytest.mark.parametrize(
    ("findings", "lines"),
    [
        ("## FINDINGS\n- F1 (answers M1) · they do · (evidence: src/cart.py)\n", []),
        ("", [10]),
        ("## FINDINGS\n- F1 (answers M1) · <finding> · (evidence: <ref>)\n", [21]),
        ("## FINDINGS\nAll fine.\n", [21]),
    ],
)
def test_an_explore_task_closes_on_cited_findings(findings, lines):
    text = task([FREEZE, SOURCES], more="kind: explore\n", body=BUDGETED + findings)
    assert bool(faults(RULE, {TASK: text}, *lines)) == bool(lines)


def test_front_matter_nested_past_the_limit_is_refused():
    files = HEALTHY | {TASK: task(more="a: " + "[" * 60 + "]" * 60 + "\n")}
    assert_rule(
        RULE, files, finds=[f"{RECEIPT}:3 drift"], blockers=["unreadable-document"], git=False
    )


def test_an_emptied_task_is_not_clean():
    assert "no front matter" in faults(RULE, {TASK: "", RECEIPT: None}, 1)

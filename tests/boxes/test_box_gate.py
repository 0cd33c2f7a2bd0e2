import pytest

from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.boxes.box_gate import RULE
from tests.nodes.bundles import INDEX, MILESTONE, milestone

CONFIG = '[[gate]]\nfiles = ["plans/*.md"]\nsection = "Exit"\nwhen = { status = "done" }\n'
DONE = "---\nstatus: done\n---\n"


def check(text, finds, path="plans/a.md", **options):
    files = {"stilltrue.toml": CONFIG, path: text}
    return assert_rule(RULE, files, finds=[f"{path}:{f}" for f in finds], git=False, **options)


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    ("body", "finds"),
    [
        ("## exit\n- [x] a\n### More\n1. [X] b\n## Later\n- [ ] c\n", []),
        ("## Exit\n- [x] a\n### More\n> * [ ] b\n", ["7 drift"]),
        ("## Exit\n- [x] a\n- [~] b\n", ["6 drift"]),
        ("## Exit\n- [x] <criterion>\n", ["5 drift"]),
        ("## Exit\n- [x] a\n\n<div>\n- [ ] b\n", ["8 drift"]),
        ("Shipped.\n", ["1 unverified"]),
        ("## Exit criteria\n- [x] a\n", ["4 unverified"]),
        ("## Exit\n- [x] a\n## Exit\n- [x] b\n", ["6 unverified"]),
        ("## Exit\n", ["4 unverified"]),
        ("## Exit\n```\n- [x] a\n```\n<!--\n- [x] b\n-->\n", ["4 unverified"]),
        ("## Exit\n- [x] a\n```\n- [ ] b\n", ["6 unverified"]),
        ("```\n## Exit\n- [x] a\n```\n", ["1 unverified"]),
    ],
)
def test_only_one_section_of_ticked_boxes_passes(body, finds):
    check(DONE + body, finds)


@pytest.mark.parametrize(
    "front",
    [
        '---\nstatus: "Done" # at last\n---\n',
        '+++\nstatus = "done"\n+++\n',
        "\ufeff---\r\nstatus: done\r\n---\r\n",
    ],
)
def test_front_matter_as_people_write_it_binds(front):
    check(f"{front}## Exit\n- [ ] a", ["5 drift"])


def test_a_dated_plan_is_still_gated():
    check(f"{DONE}## Exit\n- [ ] a\n", ["5 drift"], "plans/2026-01-31-launch.md")


def test_a_draft_is_not_gated_yet():
    check("---\nstatus: draft\n---\n## Exit\n- [ ] a\n", [], ok=1)


@pytest.mark.parametrize("front", ["", "---\nstate: done\n---\n", "---\nstatus:\n---\n"])
def test_a_file_without_the_key_is_a_blocker(front):
    check(f"{front}## Exit\n- [ ] a\n", [], blockers=["gate-without-key"])


def test_a_gate_that_matches_nothing_is_a_blocker():
    check(DONE, [], "moved/a.md", blockers=["empty-gate"])


@pytest.mark.parametrize(
    ("status", "body", "finds"),
    [
        ("done", "## EXIT\n- [x] a\n", []),
        ("build", "## EXIT\n- [ ] a\n", []),
        ("archived", "## EXIT\n- [ ] a\n", ["6 drift"]),
        ("done", "### EXIT\n- [x] a\n", ["1 unverified"]),
        ("done", "## EXIT\n- [x] a\n<!--\n- [ ] b\n-->\n", ["8 drift"]),
    ],
)
def test_done_milestones_are_gated_with_no_configuration(status, body, finds):
    files = INDEX | {MILESTONE: milestone(body, status)}
    assert_rule(RULE, files, finds=[f"{MILESTONE}:{f}" for f in finds], git=False)

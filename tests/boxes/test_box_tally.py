import pytest

from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.boxes.box_tally import RULE

TWO_OF_FOUR = "- [x] a\n- [x] b\n- [ ] c\n- [ ] d\n"


def check(text, finds, fixed=None, **options):
    fixed = fixed and {"a.md": fixed}
    return assert_rule(RULE, {"a.md": text}, finds=finds, fixed=fixed, git=False, **options)


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("## Launch 3/4", "## Launch 2/4"),
        ("## Phase 2 (3/4)", "## Phase 2 (2/4)"),
        ("## Запуск [3/4]", "## Запуск [2/4]"),
        ("## Launch: 3 of 5 done", "## Launch: 2 of 4 done"),
        ("## Tasks (3/5)", "## Tasks (2/4)"),
        ("## Rollout (3/4)", "## Rollout (2/4)"),
        ("## Goal (3/4)", "## Goal (2/4)"),
        ("## High priority (3/4)", "## High priority (2/4)"),
        ("## Coverage: 75% done", "## Coverage: 50% done"),
        ("## Due (3 of 4 done)", "## Due (2 of 4 done)"),
        ("## Launch (75%)", "## Launch (50%)"),
        ("## Launch (80% complete)", "## Launch (50% complete)"),
        ("## Launch (1/4 remaining)", "## Launch (2/4 remaining)"),
        ("**Progress:** 3/5 tasks (60.0%)", "**Progress:** 2/4 tasks (50.0%)"),
        ("Progress: 75% (3/4)", "Progress: 50% (2/4)"),
        ("> Status: in progress, 3 of 4 done", "> Status: in progress, 2 of 4 done"),
        ("**Backend** (3/4)", "**Backend** (2/4)"),
        ("<summary>Backend (3/4)</summary>", "<summary>Backend (2/4)</summary>"),
    ],
)
def test_a_wrong_tally_is_recounted(wrong, right):
    check(f"{wrong}\n\n{TWO_OF_FOUR}", ["a.md:1 drift"], f"{right}\n\n{TWO_OF_FOUR}")
    check(f"{right}\n\n{TWO_OF_FOUR}", [], ok=1)


@pytest.mark.parametrize(
    "line",
    [
        "## Phase 1/4",
        "## Step 3 of 4 complete",
        "## 403/404 split",
        "## Support 24/7",
        "## Release (due 3/4)",
        "## Notes of 3/4/2026",
        "## Guide (1/3)",
        "## In progress (2/10)",
        "## Completed tasks (4/10)",
        "## Coverage (75%)",
        "## Rollout (25%)",
        "## Priority (1/4)",
        "## Goal: 4/4 done",
        "Pick 1 of 4:",
        "Choose any 3 of 4",
        "## Launch (~75% done)",
        "## Safety margin 70-75%",
        "## The `3/4` case",
        "## Evidence: suite 4/4 green",
        "About 3/4 of users want these:",
        "100% green after the change",
        "Status: 3/7 servers done",
    ],
)
def test_look_alikes_are_no_claims(line):
    check(f"{line}\n\n{TWO_OF_FOUR}", [], ok=0)


def test_a_series_of_parts_and_a_marking_scheme_are_no_tallies():
    three = "- [ ] a\n- [ ] b\n- [ ] c\n"
    check("".join(f"## {name} ({n}/3)\n{three}" for n, name in enumerate("ABC", 1)), [], ok=0)
    check(f"## Code (75%)\n{TWO_OF_FOUR}## Style (25%)\n{TWO_OF_FOUR}", [], ok=0)


def test_a_parent_item_counts_its_children_and_a_leaf_counts_nothing():
    text = (
        "- [ ] Launch ({}/2)\n  - [x] a\n  - [ ] b\n- [x] Import (3/4 done)\n- Other\n  - [ ] c\n"
    )
    check(text.format(2), ["a.md:1 drift"], text.format(1), ok=0)


@pytest.mark.parametrize("tally", ["2/4", "1/2", "2/3"])
def test_nested_boxes_count_all_or_outermost_or_innermost(tally):
    check(f"# A ({tally} done)\n- [ ] a\n  - [x] b\n  - [ ] c\n- [x] d\n", [], ok=1)


def test_a_section_takes_in_its_subsections_and_stops_at_its_peer():
    check("## A (2/3)\n- [x] a\n### B (1/2)\n- [x] b\n- [ ] c\n## C\n- [ ] d\n", [], ok=2)


def test_a_summary_may_count_the_whole_document_or_the_part_that_it_names():
    body = f"## Tasks\n{TWO_OF_FOUR}## Exit criteria\n- [x] e\n"
    text = "# Plan\n## Summary\nProgress: {}/5\n" + body
    check(text.format(1), ["a.md:3 drift"], text.format(3))
    text = "# Plan\n{} exit criteria met\n" + body
    check(text.format("0/1"), ["a.md:2 drift"], text.format("1/1"))


def test_history_shows_that_bare_figures_were_a_tally():
    before = f"## Launch (2/4)\n{TWO_OF_FOUR}"
    after = f"{before}- [ ] e\n"
    fixed = {"a.md": after.replace("2/4", "2/5")}
    assert_rule(RULE, {"a.md": before}, {"a.md": after}, finds=["a.md:1 drift"], fixed=fixed)
    assert_rule(RULE, {"a.md": before}, uncommitted={"a.md": after}, finds=["a.md:1 drift"])
    assert not assert_rule(RULE, {"a.md": after}, finds=[], ok=0).notices
    assert "without git history" in check(after, [], ok=0).notices[0]


@pytest.mark.parametrize(
    "title",
    ["## Launch (10/20)", "Progress: 10/20 (50%)", "**Progress:** 50%", "10 of 20 done"],
)
def test_deleting_the_boxes_is_not_clean(title):
    before = {"a.md": f"{title}\n{TWO_OF_FOUR * 5}"}
    assert_rule(RULE, before, {"a.md": f"{title}\n"}, finds=["a.md:1 unverified"])


def test_a_tally_that_never_had_boxes_is_no_claim():
    assert_rule(RULE, {"a.md": "## Launch (2/4 done)\nSee the board.\n"}, finds=[], ok=0)


@pytest.mark.parametrize(
    "text",
    [
        f"## A (12/15 done)\n{TWO_OF_FOUR}",
        "## A (2/2 done)\n- [x] a\n- [~] b\n",
        f"Progress: ███░ 75%\n{TWO_OF_FOUR}",
        f"## A (3/4)\n{TWO_OF_FOUR}\n[A](#a-34)\n",
    ],
)
def test_a_doubtful_recount_is_unsafe(text):
    assert not check(text, ["a.md:1 drift"], text).results[0].claim.fix.safe


def test_a_percentage_may_be_rounded_either_way_but_not_up_to_everything():
    for percent in ("66", "67", "66.7"):
        check(f"Progress: {percent}%\n- [x] a\n- [x] b\n- [ ] c\n", [], ok=1)
    boxes = "- [x] a\n" * 300 + "- [ ] b\n"
    check(f"Progress: 100%\n{boxes}", ["a.md:1 drift"], f"Progress: 99%\n{boxes}")


@pytest.mark.parametrize(
    ("line", "finds"),
    [("Progress: 3/5", ["a.md:2 drift"]), ("Progress: 9/12", []), ("Status: 85% complete", [])],
)
def test_a_status_line_far_from_the_boxes_must_be_plausible_for_them(line, finds):
    check(f"# Report\n{line}\n## Checklist\n{TWO_OF_FOUR}", finds, ok=0)


def test_a_report_is_not_summed_up_by_a_checklist_somewhere_in_it():
    prose = "It went well.\n" * 12
    check(f"# Report\nStatus: 100% complete\n{prose}## Next steps\n{TWO_OF_FOUR}", [], ok=0)
    check(f"## Checks\n{TWO_OF_FOUR}## Summary\nProgress: 3/4 phases\n", [], ok=0)


def test_a_document_past_the_limit_is_refused():
    check("## A (1/1)\n- [x] a\n" * 1001, [], blockers=["unreadable-document"])

import pytest

from stilltrue.testing import assert_example
from stilltrue_rules.nodes.node_seal import RULE
from tests.nodes.bundles import BRIEF, FREEZE, GATE, REOPEN, RUN, SEAL, TASK, faults, stamp, task

REFREEZE = FREEZE.replace("freeze", "refreeze")


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("add up", "add up  \n"), ("\n", "\r\n"), ("<files>", "elsewhere"), ("the cart", "a cart")],
)
def test_edits_outside_the_contract_keep_the_seal(old, new):
    assert not faults(RULE, {TASK: task().replace(old, new)})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("add up", "vary"),
        ("the sum", "nothing"),
        ("cents", "euros"),
        ("## RULES", ""),
        (SEAL, "0" * 16),
    ],
)
def test_an_edited_contract_or_a_forged_digest_breaks_it(old, new):
    assert "seal is broken" in faults(RULE, {TASK: task().replace(old, new)}, 9)


@pytest.mark.parametrize(
    ("stamps", "line", "said"),
    [
        ([RUN, GATE], 10, "R:UNSEALED"),
        ([GATE, FREEZE], 9, "R:UNSEALED"),
        ([], 4, "no passing gate"),
        ([FREEZE, BRIEF, RUN, GATE, REOPEN], 4, "no passing gate"),
        ([FREEZE, RUN, GATE], 10, "R:UNBRIEFED"),
        ([FREEZE, RUN, BRIEF, GATE], 10, "R:UNBRIEFED"),
        ([FREEZE, BRIEF, REFREEZE, RUN, GATE], 12, "R:UNBRIEFED"),
        ([FREEZE, BRIEF, RUN, REFREEZE, GATE], 11, "R:UNBRIEFED"),
    ],
)
def test_a_stamp_that_is_deleted_or_out_of_order(stamps, line, said):
    assert said in faults(RULE, {TASK: task(stamps)}, line)


@pytest.mark.parametrize(
    "stamps",
    [
        [stamp("freeze"), RUN, GATE],
        [FREEZE.replace(SEAL, "0" * 16), REFREEZE, BRIEF, RUN, GATE],
        [FREEZE, RUN, BRIEF, RUN, GATE],
    ],
)
def test_no_digest_a_refreeze_and_a_second_run_are_fine(stamps):
    assert not faults(RULE, {TASK: task(stamps)})


def test_a_quick_task_needs_no_brief_but_still_a_freeze():
    assert not faults(RULE, {TASK: task([FREEZE, RUN, GATE], more="depth: quick\n")})
    assert "R:UNSEALED" in faults(RULE, {TASK: task([RUN, GATE], more="depth: quick\n")}, 10)

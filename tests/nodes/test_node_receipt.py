import pytest

from stilltrue import blob_id
from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.nodes.node_receipt import RULE
from tests.nodes.bundles import (
    BRIEF,
    FREEZE,
    GATE,
    HEALTHY,
    RECEIPT,
    REOPEN,
    RUN,
    TASK,
    faults,
    receipt,
    stamp,
    task,
)

TESTS = {
    "api/tests/test_tax.py": "class TestTax(Base):\n    async def test_rate(self): ...\n",
    "api/tests/base.py": "class Base:\n    def test_shared(self): ...\n",
    "web/cart.test.ts": "it('adds the user\\'s item', f)\ntest.each(rows)(`takes %s coins`, f)\n",
    "cart_test.go": "func TestTotal(t *testing.T) {}\n",
}
CODE = b"total = 1\n"
ENTRY = f'{{ path: src/cart.py, blob: "sha1:{blob_id(CODE)}" }}'
DIGEST = f"  freshness: content\n  scope_digest:\n    - {ENTRY}\n"
OPEN = {TASK: task([FREEZE, BRIEF, RUN], "build"), RECEIPT: receipt(more=DIGEST)}


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({RECEIPT: None}, "is missing"),
        ({RECEIPT: "It passed.\n"}, "holds no `receipt:`"),
        ({RECEIPT: receipt().replace("exit: 0", "exit: 1")}, "exit code 1"),
        ({RECEIPT: receipt().replace("exit: 0", "")}, "no exit code"),
        ({RECEIPT: receipt().replace("passed:", "other:")}, "lists no passed test"),
        ({RECEIPT: receipt(more="  failed: [a::test_total]\n")}, "as failed"),
        ({TASK: task([FREEZE, BRIEF, RUN.replace("PASS", "FAIL"), GATE])}, "says FAIL"),
        ({TASK: task([FREEZE, BRIEF, RUN, stamp("gate", ", outcome: PASS")])}, "no receipt"),
        (
            {
                TASK: task().replace("cart.d", "tax.d"),
                ".add/tasks/tax.d/runs/1.md": receipt().replace("/cart.md", "/tax.md"),
            },
            "another task",
        ),
    ],
)
def test_a_deleted_or_forged_receipt(changes, said):
    assert said in faults(RULE, changes, 12)


def test_only_an_explore_task_may_pass_on_sources():
    stamps = [FREEZE, stamp("gate", ", outcome: PASS, kind: sources")]
    assert faults(RULE, {TASK: task(stamps)}, 10)
    assert not faults(RULE, {TASK: task(stamps, more="kind: explore\n")})


def test_a_skipped_test_that_the_task_does_not_cite_is_no_failure():
    assert not faults(RULE, {RECEIPT: receipt(more="  failed: [a::test_slow]\n")})


def test_reopening_cancels_the_gate():
    assert not faults(RULE, {TASK: task([FREEZE, GATE, REOPEN], "build"), RECEIPT: None})


@pytest.mark.parametrize(
    "test",
    [
        "tests.test_cart::test_total[a::b]",
        "test_total",
        "tests.test_tax.TestTax::test_rate",
        "tests.test_tax.TestTax::test_shared",
        "cart.test.ts::cart > adds the user's item",
        "cart takes 3 coins::cart takes 3 coins",
        "example.com/shop::TestTotal/empty",
    ],
)
def test_real_tests_are_found_in_any_subproject(test):
    assert not faults(RULE, TESTS | {RECEIPT: receipt(test)})


@pytest.mark.parametrize(
    "test",
    [
        "tests.test_cart::test_tot",
        "tests.test_cart::test_rate",
        "tests.test_gone::test_total",
        "tests.test_tax.TestGone::test_rate",
        "cart.test.ts::removes an item",
        "example.com/shop::TestGone",
        "TestTotal is only the first word of this title",
    ],
)
def test_an_invented_test(test):
    assert "does not exist" in faults(RULE, TESTS | {RECEIPT: receipt(test)}, 12, git=True)


def test_a_test_that_was_deleted_later_is_fine_but_only_history_can_tell():
    gone = {"shop/tests/test_cart.py": ""}
    assert_rule(RULE, HEALTHY, gone, finds=[], ok=2)
    finds = [f"{TASK}:12 unverified"]
    assert_rule(RULE, HEALTHY | gone, finds=finds, blockers=["missing-history"], git=False)


@pytest.mark.parametrize(
    ("code", "lines"), [(CODE, []), (b"total = 1\r\n", []), (b"total = 2\n", [11]), (None, [11])]
)
def test_an_open_task_needs_a_fresh_digest(code, lines):
    assert bool(faults(RULE, OPEN | {"src/cart.py": code}, *lines)) == bool(lines)


def test_a_closed_task_may_go_stale():
    assert not faults(RULE, {RECEIPT: receipt(more=DIGEST)})


def test_a_deleted_digest_is_not_fresh():
    files = HEALTHY | OPEN | {RECEIPT: receipt(more="  freshness: content\n")}
    assert_rule(RULE, files, finds=[f"{TASK}:11 unverified"], git=False)

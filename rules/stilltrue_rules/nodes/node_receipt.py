"""`node-receipt`: the evidence behind a gate exists and says what the gate says."""

from collections.abc import Iterator

from stilltrue import Claim, Docs, Example, File, Outcome, Rule, Workspace
from stilltrue_rules.nodes.bundle import EXAMPLE_INDEX, Bundle, each_file
from stilltrue_rules.nodes.node import read_node


def check(workspace: Workspace) -> Iterator[Outcome]:
    return each_file(workspace, _grade)


def _grade(workspace: Workspace, file: File, bundle: Bundle) -> Iterator[Claim]:
    from stilltrue_rules.nodes.receipts import Receipt

    node = read_node(file)
    if not node or node.status == "dropped":
        return
    gate, run = node.closing_gate, node.latest("run")
    passed = gate if gate and gate["outcome"] != "RISK-ACCEPTED" else None
    if passed and passed["receipt"]:
        yield from Receipt(workspace, bundle, node, passed["receipt"]).supports(passed)
    elif passed:
        by_sources = node.is_explore and passed["kind"] == "sources"
        fault = None if by_sources else "the gate passed, and names no receipt"
        yield node.judge(passed.line, "evidence", fault, "run `add run`, then gate again")
    if node.is_open and run and run["receipt"]:
        yield from Receipt(workspace, bundle, node, run["receipt"]).freshness(run.line)


RULE = Rule(
    "node-receipt",
    Docs(
        summary="The receipt behind a gate in an ADD bundle exists, passed, and names real tests.",
        what=(
            "The current PASS gate needs the task's own receipt with exit code 0. Under"
            " `kind: test-ids` it must list tests, each defined now or in the commit that added"
            " the receipt. For an open task, the blobs in the last run's `scope_digest` must be"
            " those of today's files."
        ),
        why="A receipt is a text file, and a made-up test name reads like a real one.",
        example=Example(
            (
                {
                    **EXAMPLE_INDEX,
                    ".add/tasks/login.md": (
                        "---\ntype: Task\nstatus: done\nverified:\n"
                        "  - { by: Ada, at: 2026-01-31, act: gate, outcome: PASS,"
                        " receipt: /tasks/login.d/runs/1.md }\n---\n"
                    ),
                },
            ),
            (".add/tasks/login.md:5 drift",),
        ),
        fixes="None.",
        blind_spots=(
            "Tests are found by name and never run. A name that is computed at run time is not"
            " found. Outside Python and JavaScript, any function of that name will do."
        ),
        precision=("No finding among 8 receipts and their 85 tests in pilotspace/hydroa."),
    ),
    check,
    declared=True,
)

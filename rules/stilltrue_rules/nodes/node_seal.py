"""`node-seal`: what passed is what was approved."""

from collections.abc import Iterator

from stilltrue import Claim, Docs, Example, File, Outcome, Rule, Workspace
from stilltrue_rules.nodes.bundle import EXAMPLE_INDEX, Bundle, each_file
from stilltrue_rules.nodes.node import FREEZES, Node, Stamp, read_node


def check(workspace: Workspace) -> Iterator[Outcome]:
    return each_file(workspace, _grade)


def _grade(workspace: Workspace, file: File, bundle: Bundle) -> Iterator[Claim]:
    node = read_node(file)
    if not node or node.status == "dropped":
        return
    yield from _approval(node)
    freeze = node.freeze
    if freeze and freeze["direction"]:
        yield _seal(node, freeze)
        if node.type == "Task" and not node.is_quick:
            yield from _briefing(node, freeze)
    elif freeze:
        message = "the freeze carries no digest, which ADD tolerates"
        yield node.claim("ok", freeze.line, "seal", message, basis=("bundle",))


def _approval(node: Node) -> Iterator[Claim]:
    closed = node.type == "Task" and node.status == "done"
    overridden = closed and (done := node.latest("done")) and done["override"] and node.gates
    gate = node.closing_gate or (node.gates[-1] if overridden else None)
    if gate:
        sealed = node.latest(*FREEZES, before=gate)
        fault = None if sealed else "R:UNSEALED: the gate passed with no freeze before it"
        yield node.judge(gate.line, "approval", fault, "run `add freeze`, then gate again")
    elif closed:
        fault = "R:UNSEALED: the task says `done`, but no passing gate stands"
        yield node.judge(node.front.line("status"), "approval", fault, "run `add gate`")


def _seal(node: Node, freeze: Stamp) -> Claim:
    seals, fault = node.seals(), None
    if freeze["direction"] not in seals:
        fault = (
            f"the seal is broken: RULES, CHECKS or `gives` changed after the {freeze['act']}"
            f" (sealed {freeze['direction']}, now {seals[0]})"
        )
    return node.judge(freeze.line, "seal", fault, "undo the edit, or approve it with `add freeze`")


def _briefing(node: Node, freeze: Stamp) -> Iterator[Claim]:
    """Only the last run counts: stamps cannot be removed, so the remedy is to run again."""
    run, gate = node.latest("run"), node.closing_gate
    passed = gate and gate["outcome"] == "PASS" and gate.position > freeze.position
    if run and (run.position > freeze.position or (passed and gate and gate["receipt"])):
        brief = node.latest("brief", before=run)
        briefed = brief and brief.position > freeze.position
        fault = None if briefed else "R:UNBRIEFED: the task ran with no brief after its last freeze"
        yield node.judge(run.line, "briefing", fault, "run `add brief`, then `add run` again")


RULE = Rule(
    "node-seal",
    Docs(
        summary="What passed a gate in an ADD bundle is what was approved.",
        what=(
            "The latest freeze's digest must match RULES, CHECKS and `gives` as they are now; a"
            " freeze without a digest is tolerated. `R:UNSEALED`: a passing gate has no freeze"
            " before it, or a done task has no passing gate. `R:UNBRIEFED`: the last run of a"
            " sealed task that is not quick had no brief after the latest freeze."
        ),
        why="ADD checks these when it gates. Nothing checks them again after a later edit.",
        example=Example(
            (
                {
                    **EXAMPLE_INDEX,
                    ".add/tasks/login.md": (
                        "---\ntype: Task\nstatus: done\nverified:\n"
                        "  - { by: Ada, at: 2026-01-31, act: gate, outcome: PASS }\n---\n"
                    ),
                },
            ),
            (".add/tasks/login.md:5 drift",),
        ),
        fixes="None: recomputing a seal would forge an approval.",
        blind_spots="Stamps are not signed, so one that is forged with the right digest passes.",
        precision=("No finding among 25 claims in pilotspace/hydroa, whose 9 seals all match."),
    ),
    check,
    declared=True,
)

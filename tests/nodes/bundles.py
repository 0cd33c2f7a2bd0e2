"""A small healthy bundle, for tests to damage."""

from hashlib import sha256

from stilltrue.testing import assert_rule

INDEX = {".add/index.md": "---\nname: shop\nsensitive_paths: [src/auth/*]\n---\n"}
MILESTONE = ".add/milestones/launch.md"
TASK = ".add/tasks/cart.md"
RECEIPT = ".add/tasks/cart.d/runs/1.md"
RULES = "- M1 totals add up"
CHECKS = "- test_total · covers: M1 · the sum"
GIVES = "S1 total(cart): returns cents"
SEAL = sha256(f"{RULES}\n{CHECKS}\n{GIVES}".encode()).hexdigest()[:16]
BODY = f"## RULES\n{RULES}\n\n## PLAN\nscope: <files>\n\n## CHECKS\n{CHECKS}\n"


def stamp(act, more="", authority="process"):
    return f"  - {{ by: Ada, at: 2026-01-31, act: {act}, authority: {authority}{more} }}\n"


FREEZE = stamp("freeze", f', direction: "sha256:{SEAL}"')
BRIEF = stamp("brief", ', brief: "sha256:0"')
RUN = stamp("run", ", outcome: PASS, receipt: /tasks/cart.d/runs/1.md")
GATE = stamp("gate", ", outcome: PASS, receipt: /tasks/cart.d/runs/1.md")
REOPEN = stamp("reopen", ', to: build, reason: "a bug"')


def milestone(body, status="done"):
    return f"---\ntype: Milestone\nstatus: {status}\n---\n{body}"


def task(stamps=(FREEZE, BRIEF, RUN, GATE), status="done", scope="src/cart.py", more="", body=BODY):
    """The stamps start at line 9, and `more` keys follow them."""
    return (
        f"---\ntype: Task\ntitle: Fix: the cart\nstatus: {status}\nscope: [{scope}]\n"
        f"gives:\n  - {GIVES}\nverified:\n{''.join(stamps)}{more}---\n{body}"
    )


def receipt(test="tests.test_cart::test_total", more=""):
    return (
        "---\ntype: Run\ntask: /tasks/cart.md\nreceipt:\n  kind: test-ids\n  exit: 0\n"
        f"  passed:\n    - {test}\n{more}---\n"
    )


HEALTHY = INDEX | {
    TASK: task(),
    RECEIPT: receipt(),
    MILESTONE: milestone("## EXIT\n- [x] It sells\n"),
    "src/cart.py": "",
    "shop/tests/test_cart.py": "def test_total():\n    pass\n",
}


def faults(rule, changes, *lines, git=False):
    """Require drift at these lines of the task, and give the messages."""
    files = {path: text for path, text in (HEALTHY | changes).items() if text is not None}
    finds = [f"{TASK}:{line} drift" for line in lines]
    report = assert_rule(rule, files, finds=finds, git=git)
    return " ".join(result.claim.message for result in report.results if result.fails)

"""Against ADD itself: the engine that `pilotspace-add` 3.3.0 ships."""

import subprocess
import sys
from importlib.metadata import distribution
from importlib.util import module_from_spec, spec_from_file_location
from random import Random

import pytest

from stilltrue_rules.nodes.frontmatter import parse
from tests.boxes.commands import command
from tests.nodes.bundles import MILESTONE, TASK

TOOLING = distribution("pilotspace-add").locate_file("add_method/_bundled/tooling")
RULES = "box-syntax,box-gate,node-schema,node-seal,node-scope,node-receipt"
CARD = "## CARD\ngoal: sell\nwhy: money\n\n"
CONTRACT = "## RULES\n- M1 totals add up\n\n## CHECKS\n- test_total · covers: M1 · the sum\n"
REPORT = '<testsuite><testcase classname="tests.test_cart" name="test_total"/></testsuite>'


@pytest.fixture(scope="module")
def engine():
    spec = spec_from_file_location("add", TOOLING / "add.py")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    # `init` would copy in some 250 files of personas, which are no nodes.
    module.CORPUS_SRC = module.INDEX_SRC = TOOLING / "absent"
    return module


@pytest.fixture
def add(engine, repo):
    """ADD's verbs on a fresh bundle with a milestone and a task."""
    root = repo.root / ".add"
    engine.init(root, title="shop")
    engine.new(root, "Milestone", "launch")
    engine.new(root, "Task", "cart", milestone="launch", scope=["src/cart.py"])
    return lambda verb, path, *more, **options: getattr(engine, verb)(
        root, path.removeprefix(".add"), *more, **options
    )


def set_body(repo, path, body):
    repo.write({path: repo.read(path).partition("## CARD")[0] + CARD + body})


def check(capsys, repo):
    return command(capsys, repo, "check", "--select", RULES)


def test_a_fresh_bundle_is_quiet(add, capsys, repo):
    assert command(capsys, repo, "check", "--select", "box-syntax,box-gate,node-schema")[0] == 0


def test_each_reads_the_ticks_and_stamps_of_the_other(add, capsys, repo):
    set_body(repo, MILESTONE, "## EXIT\n- [ ] one\n- [ ] two\n- [ ] three\n")
    add("check", MILESTONE, [1], by="Ada", via="tty")
    command(capsys, repo, "box", "check", MILESTONE, "2", "--by", 'Bo "{')
    assert not add("milestone_done", MILESTONE)[0]
    add("check", MILESTONE, [3])
    line = "(3/3 exit criteria met, checked by Ada, Bo '( (unattended), process:check (unattended))"
    cli = [sys.executable, TOOLING / "cli.py", "milestone-done", "launch"]
    assert line in subprocess.check_output(cli, cwd=repo.root, encoding="utf-8")
    assert command(capsys, repo, "box", "gate", MILESTONE) == (0, f"{MILESTONE} passes {line}\n")


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("", 2),
        ("## Exit criteria\n- [ ] open\n", 2),
        ("## EXIT\n- [x] met\n\n## EXIT\n- [ ] open\n", 2),
        ("## EXIT\n- [x] met\n* [ ] open\n", 1),
        ("## EXIT\n- [x] met\n- [~] half\n", 1),
    ],
)
def test_what_closes_a_milestone_there_fails_here(add, capsys, repo, body, code):
    set_body(repo, MILESTONE, body)
    assert add("milestone_done", MILESTONE)[0]
    assert command(capsys, repo, "box", "gate", MILESTONE)[0] == code
    result, said = command(capsys, repo, "check", "--select", "box-gate")
    assert result == code
    assert f"{MILESTONE}:" in said


def test_a_task_is_clean_at_each_step_and_not_after_an_edit(add, capsys, repo):
    repo.write({"src/cart.py": "", "tests/test_cart.py": "def test_total(): ...\n"})
    set_body(repo, TASK, CONTRACT)
    repo.write({TASK: repo.read(TASK).replace("S1 <the surface", "S1 total(cart): <the surface")})
    add("freeze", TASK, "Ada")
    add("brief_stamp", TASK)
    report = repo.root / "junit.xml"
    add("run", TASK, ["sh", "-c", 'echo "$0" > "$1"', REPORT, report], junit=report)
    assert check(capsys, repo)[0] == 0
    repo.write({"src/cart.py": "changed\n"})
    assert "out of date" in check(capsys, repo)[1]
    repo.write({"src/cart.py": ""})
    assert add("gate", TASK, "PASS", "Ada")[0]
    assert check(capsys, repo)[0] == 0
    repo.write({TASK: repo.read(TASK).replace("add up", "vary")})
    assert "seal is broken" in check(capsys, repo)[1]


VALUES = [
    "",
    "a",
    "Fix: it",
    "[a, 'b, c']",
    "{ k: v, n: [1] }",
    "{ k: v",
    '"a',
    "it's # c",
    ">",
    "|",
]
LINE = (["", "", "  ", "  ", "    "], ["a: ", "b: ", "c: ", "- ", "- ", "# ", ""], VALUES)


def without_stray_items(value):
    """ADD makes keys of items that belong to no list. Nothing looks them up."""
    if not isinstance(value, dict):
        return value
    return {k: without_stray_items(v) for k, v in value.items() if not k.startswith("- ")}


def test_generated_front_matter_is_read_as_add_reads_it(engine):
    random = Random(1)
    for _ in range(3000):
        lines = ("".join(map(random.choice, LINE)) for _ in range(random.randint(1, 8)))
        text = "\n".join(["type: Task", *lines])
        ours = {entry.key: entry.value for entry in parse("a.md", text).entries}
        assert ours == without_stray_items(engine.parse(f"---\n{text}\n---\n")[0]), text

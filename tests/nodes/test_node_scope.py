import pytest

from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.nodes.node_scope import RULE
from tests.nodes.bundles import FREEZE, HEALTHY, TASK, faults, stamp, task

UNDECLARED = [".add/index.md:3 drift"]
SECRET = {"src/auth/login.py": "changed\n"}


def frozen(authority, **options):
    return {TASK: task([stamp("freeze", authority=authority)], "build", **options)}


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    ("sensitivity", "below", "floor"),
    [("data", "ai-verify", "plan"), ("security", "plan", "human"), ("high", "plan", "human")],
)
def test_sensitivity_sets_the_floor(sensitivity, below, floor):
    more = f"sensitivity: {sensitivity}\n"
    assert f"floor `{floor}`" in faults(RULE, frozen(below, more=more), 9, git=True)
    assert not faults(RULE, frozen(floor, more=more), git=True)


@pytest.mark.parametrize("authority", ["", "emperor"])
def test_a_deleted_or_invented_authority_is_below_the_floor(authority):
    assert faults(RULE, frozen(authority, more="sensitivity: data\n"), 9, git=True)


@pytest.mark.parametrize(
    "scope", ["src/", ".", "./src/auth/new.py", "src/**/*.py", "**/login.py", "src/x/../auth"]
)
def test_a_scope_touches_a_sensitive_path_from_either_side(scope):
    assert "sensitive path" in faults(RULE, SECRET | frozen("plan", scope=scope), 9, git=True)


@pytest.mark.parametrize("scope", ["src/*.py", "src/authors.py", "srcs/", "**/*.md"])
def test_a_neighbour_does_not(scope):
    assert not faults(RULE, SECRET | frozen("process", scope=scope), git=True)


def test_a_lone_string_is_one_entry():
    index = {".add/index.md": "---\nsensitive_paths: src/auth/*\n---\n"}
    text = task([FREEZE], "build").replace("[src/cart.py]", "src/")
    assert faults(RULE, index | {TASK: text}, 9, git=True)


@pytest.mark.parametrize("change", [{"src/auth/login.py": "x"}, {"src/auth/login.py": None}])
def test_a_changed_sensitive_file_needs_an_open_task(change):
    assert_rule(RULE, HEALTHY | SECRET, uncommitted=change, finds=UNDECLARED)
    assert_rule(
        RULE, HEALTHY | SECRET | frozen("human", scope="src/auth"), uncommitted=change, finds=[]
    )


def test_a_task_that_closed_earlier_covers_nothing_and_one_that_closes_now_does():
    stamps = [stamp("freeze", authority="human"), stamp("gate", ", outcome: PASS", "human")]
    closed = {TASK: task(stamps, scope="src/auth")}
    assert_rule(RULE, HEALTHY | closed, uncommitted=SECRET, finds=UNDECLARED)
    assert_rule(RULE, HEALTHY | frozen("human"), uncommitted=SECRET | closed, finds=[])


def test_striking_the_path_out_in_the_same_change_does_not_help():
    index = {".add/index.md": "---\nname: shop\nsensitive_paths: []\n---\n"}
    assert_rule(RULE, HEALTHY, uncommitted=SECRET | index, finds=UNDECLARED)


def test_an_ordinary_undeclared_file_is_no_finding():
    assert_rule(RULE, HEALTHY, uncommitted={"src/other.py": ""}, finds=[])


def test_without_git_it_is_unverified():
    assert_rule(RULE, HEALTHY, finds=[".add/index.md:3 unverified"], git=False)


def test_since_sees_committed_changes(repo):
    base = repo.commit(HEALTHY)
    repo.commit(SECRET)
    assert repo.run("check", "--select", "node-scope").returncode == 0
    done = repo.run("check", "--select", "node-scope", "--since", base)
    assert done.returncode == 1
    assert "R:UNDECLARED_SENSITIVE: src/auth/login.py" in done.stdout

import pytest

from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.coercion.scalar_for_list import RULE
from tests.coercion.marked import BUNDLE, assert_marked

KEYS = {"stilltrue.toml": 'list-keys = ["scope"]\n'}
TASK = ".add/tasks/ui.md"


def assert_fixed(path, before, after, line, unsafe=False, setup=KEYS):
    files, finds = setup | {path: before}, [f"{path}:{line} drift"]
    report = assert_rule(RULE, files, finds=finds, fixed={path: after}, unsafe=unsafe, git=False)
    return next(result.claim for result in report.results if result.claim.verdict == "drift")


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    ("path", "text", "value", "line"),
    [
        ("a.yaml", "# é😀\nscope:   @  # why\n", "src/ü.py", 2),
        ("a.yml", "\ufeffa: 1\r\n---\r\ntasks:\r\n  - 'scope': @\r\n", "'a.py'", 4),
        ("a.yaml", "task: {é: 1, scope: @}", '"*.py"', 1),
        ("a.yaml", "scope:\n  @\n", "src", 2),
        ("a.toml", '[task]\n"é" = 1\nscope\t= @ # why\n', '"src"', 3),
        ("a.toml", 'tasks = [{ a."scope" = @ }]\r\n', "'src'", 1),
        ("a.md", "---\ntitle: A\nscope: @\n---\nscope: prose\n", "src", 3),
        ("a.md", "---\ntitle: Fix: the parser\nscope: @ # why\n---\n", "src", 3),
        ("a.md", "+++\nscope = @\n+++\n", '"src"', 2),
    ],
)
def test_a_lone_string_is_wrapped_in_place(path, text, value, line):
    assert_fixed(path, text.replace("@", value), text.replace("@", f"[{value}]"), line)


def test_a_plain_glob_is_quoted_where_brackets_would_change_it():
    assert_fixed("a.yaml", "scope: src/*.{a,b}\n", 'scope: ["src/*.{a,b}"]\n', 1)


@pytest.mark.parametrize(
    ("value", "shape", "guess"),
    [
        ("a.py, b.py", "one string with commas", "[a.py, b.py]"),
        ("'[a.py, \"b.py\"]'", "a quoted list", "[a.py, b.py]"),
        ("2020-01-01, 0x1f", "one string with commas", '["2020-01-01", "0x1f"]'),
        ('"[]"', "a quoted list", "[]"),
        ("a.py b.py", "a lone string", "[a.py b.py]"),
    ],
)
def test_several_entries_in_one_string_have_no_safe_fix(value, shape, guess):
    before = f"scope: {value}\n"
    assert shape in assert_fixed("a.yaml", before, before, 1).message
    assert_fixed("a.yaml", before, f"scope: {guess}\n", 1, unsafe=True)


@pytest.mark.parametrize("text", ["scope: |\n  a.py\n  b.py\n", "scope: &first a.py\n"])
def test_a_block_or_an_anchor_has_no_fix(text):
    assert assert_fixed("a.yaml", text, text, 1, unsafe=True).fix is None


def test_lists_are_ok_and_other_values_make_no_claim():
    text = "scope: [a]\nb:\n  scope:\n  - a\nc: {scope: }\nd: {scope: ''}\ne: |\n  scope: a\n"
    assert_rule(RULE, KEYS | {"a.yaml": text, "b.toml": "scope = []"}, finds=[], ok=3, git=False)


def test_the_default_keys_hold_only_inside_a_bundle():
    task = "---\ntitle: Fix: it\nscope: src/ui.py  # why\ndepends_on:\ngives: S1\n---\n"
    setup = BUNDLE | {"docs/a.md": "---\nscope: all\n---\n", "ci.yaml": "depends_on: build\n"}
    assert_fixed(TASK, task, task.replace("src/ui.py", "[src/ui.py]"), 3, setup=setup)


def test_a_placeholder_in_a_new_task_is_quiet():
    assert_rule(RULE, BUNDLE | {TASK: "---\nscope: <files>\n---\n"}, finds=[], git=False)


def test_a_workflow_may_give_a_string():
    files = {"stilltrue.toml": 'list-keys = ["needs"]', ".github/workflows/a.yml": "needs: build"}
    assert_rule(RULE, files, finds=[], git=False)


def test_a_key_that_code_iterates_unguarded():
    files = {
        "app.py": """
            import tomllib
            def run():
                tool = tomllib.load(open("app.toml", "rb"))["tool"]
                tags = tool["tags"]
                return list(tool["paths"]), [tags] if isinstance(tags, str) else list(tags)
        """,
        "app.toml": """
            [tool]
            paths = "src"  # want reader
            tags = "one"
            [other]
            paths = "src"
        """,
        "unrelated.toml": '[tool]\npaths = "src"\n',
        "app.yaml": "tool:\n  paths: src\n",
    }
    [claim] = assert_marked(RULE, files)
    assert claim.evidence == ("app.py:5: this goes through it with no guard",)


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.yaml", "scope: [a\n"), ("a.toml", "scope = a\n"), ("a.yaml", "scope: " + "[" * 5000)],
    ids=["yaml", "toml", "deep"],
)
def test_a_malformed_file_with_a_list_key_is_unverified(path, text):
    assert_rule(RULE, KEYS | {path: text}, finds=[f"{path}:1 unverified"], git=False)


def test_list_keys_must_itself_be_a_list():
    files = {"stilltrue.toml": 'list-keys = "scope"\n'}
    assert_rule(RULE, files, finds=[], blockers=["configuration"], git=False)

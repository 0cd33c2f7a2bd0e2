"""Fixes, files that cannot be read, and the cache."""

import pytest

from stilltrue.testing import assert_example, assert_rule, describe, run_rule
from stilltrue_rules.coercion.scope_coercion import RULE

UNION = "def run(x: str | list[str]):\n    return list(x)\n"


def assert_fixed(before, after, **options):
    assert_rule(RULE, {"a.py": before}, fixed={"a.py": after}, git=False, **options)


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "")])
def test_the_comma_is_a_safe_fix(start, end):
    before = f'{start}ok = "é😀" + kind in ( "päth" )  # why{end}'
    assert_fixed(before, before.replace('th"', 'th",'), finds=["a.py:1 drift"])


def test_two_uses_of_one_string_add_one_comma():
    before = 'KINDS = ("path")\na = x in KINDS\nb = y in KINDS\n'
    assert_fixed(before, before.replace('")', '",)'), finds=["a.py:2 drift", "a.py:3 drift"])


def test_a_comma_is_not_safe_where_the_string_is_also_used_as_one():
    for before in ('a = x in ("one, two")\n', 'K = ("one"); a = x in K; b = K.upper()\n'):
        assert_fixed(before, before, finds=["a.py:1 drift"])


def test_wrapping_is_unsafe():
    wrapped = UNION.replace("list(x)", "list(([x] if isinstance(x, str) else x))")
    assert_fixed(UNION, UNION, finds=["a.py:2 drift"])
    assert_fixed(UNION, wrapped, finds=["a.py:2 drift"], unsafe=True)


@pytest.mark.parametrize(
    "code",
    [
        'def run(fm):\n    return list(fm.get("scope") or [])\n',
        'def take(names: list[str]):\n    take("one")\n',
    ],
)
def test_unsafe_fixes_settle(code):
    assert_rule(RULE, {"a.py": code}, finds=["a.py:2 drift"], unsafe=True, git=False)


def test_a_guarded_use_is_an_ok_claim():
    code = "def run(x: str | list[str]):\n    return [x] if isinstance(x, str) else list(x)\n"
    assert_rule(RULE, {"a.py": code}, finds=[], ok=1, git=False)


def test_newer_syntax_is_read():
    code = "type Paths = str | list[str]\ndef run[T](x: Paths):\n    return f'{', '.join(x)}'\n"
    files = {"a.py": code}
    assert_rule(RULE, files, finds=["a.py:3 drift"], git=False, unsafe=False)


@pytest.mark.parametrize(
    "content",
    [
        "def f(:\n",
        "x = a" + ".b()" * 600 + "\n",
        "x = 1" + " + 1" * 20_000 + "\n",
        "x = 1\n".encode("utf-16"),
    ],
    ids=["broken", "chained", "long", "utf-16"],
)
def test_a_file_that_cannot_be_checked_is_unverified(content):
    assert_rule(RULE, {"a.py": content}, finds=["a.py:1 unverified advisory"], git=False)


def test_a_function_too_deep_for_libcst_is_unverified():
    code = UNION.replace("\n", f"\n    def inner(): return a{'.b' * 380}\n", 1)
    assert_rule(RULE, {"a.py": code}, finds=["a.py:3 unverified advisory"], git=False)


@pytest.mark.parametrize("name", ["broken.py", "test_broken.py"])
def test_a_broken_file_fails_the_run_when_it_is_named(folder, name):
    folder.write({name: "def f(:\n", "ok.py": 'a = x in ("path",)\n'})
    assert folder.report("--select", "scope-coercion")["exit_code"] == 0
    assert folder.report("--select", "scope-coercion", name, "ok.py")["exit_code"] == 2


def test_an_edit_to_one_module_changes_the_verdict_in_another(repo):
    repo.commit({"a.py": 'from b import take\ntake("one")\n', "b.py": "def take(names): ...\n"})
    assert run_rule(RULE, repo.root).results == ()
    repo.write({"b.py": "def take(names: list[str]): ...\n"})
    assert [describe(r) for r in run_rule(RULE, repo.root).results] == ["a.py:2 drift"]
    repo.write({"b.py": "def take(names: list[str] | str): ...\n"})
    assert run_rule(RULE, repo.root).results == ()

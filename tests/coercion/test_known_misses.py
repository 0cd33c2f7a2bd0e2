"""Each of these is a real fault that the rules do not see. docs/string-for-list.md lists them."""

import pytest

from stilltrue_rules.coercion import scalar_for_list, scope_coercion
from tests.coercion.marked import assert_marked

PYTHON = {
    "two calls away": """
        def inner(paths): return list(paths)
        def middle(paths): return inner(paths)
        def outer(paths: str | list[str]): return middle(paths)
    """,
    "a parameter of an installed library": """
        from sklearn.metrics import classification_report
        classification_report([], [], target_names="spam")
    """,
    "a method of an object of unknown class": """
        class Job:
            def tag(self, tags: list[str]): ...
        def run(job): job.tag("nightly")
    """,
    "a later round of a loop": """
        def run(first: list[str], rest: str | list[str]):
            for _ in range(2):
                print(list(first))
                first = rest
    """,
    "a value kept in a container": """
        def run(paths: str | list[str]):
            return [list(entry) for entry in [paths]]
    """,
    "JSON that a user wrote": """
        import json
        def run(text): return " ".join(json.loads(text).get("paths", []))
    """,
    "a helper that only sounds like a guard": """
        def is_given(value): return value is not None
        def run(paths: str | list[str]): return list(paths) if is_given(paths) else []
    """,
    "a type that only a docstring gives": '''
        def run(paths):
            """paths: a string or a list of strings"""
            return list(paths)
    ''',
}


@pytest.mark.parametrize("name", PYTHON)
def test_in_python(name):
    assert assert_marked(scope_coercion.RULE, {"app.py": PYTHON[name]}) == []


@pytest.mark.parametrize("data", ["a: &one src\nscope: *one\n", "scope: 12\n"])
def test_an_alias_or_a_number_in_data(data):
    files = {"stilltrue.toml": 'list-keys = ["scope"]\n', "a.yaml": data}
    assert assert_marked(scalar_for_list.RULE, files) == []


def test_in_a_test_file():
    files = {"test_app.py": 'def take(names: list[str]): ...\ntake("one")\n'}
    assert assert_marked(scope_coercion.RULE, files) == []

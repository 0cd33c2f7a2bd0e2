"""Each kind of evidence that a value may be a string, with its near misses."""

import pytest

from stilltrue_rules.coercion.scope_coercion import RULE
from tests.coercion.marked import BUNDLE, assert_marked


def check(code, files=None):
    return assert_marked(RULE, {"app.py": code} | (files or {}))


def test_missing_comma():
    check("""
        MODES = ("fast")
        __all__ = ("run")  # want comma
        HELP = (
            "a long sentence that a formatter wrapped"
        )
        def run(parser, place, mode, c):
            parser.add_argument("--model", choices=("resnet"))  # want comma
            print ("text")
            a = place in ("path")  # want comma
            b = place not in('x')  # want comma
            d = mode in MODES  # want comma
            for name in ("solo"):  # want comma
                print(name)
            e = place in ("user123")  # want comma
            f = place in ("--")  # want comma
            return place in ("path",), mode in HELP, place in ("0123456789"), c in ("rw")
    """)


def test_a_string_for_a_collection_parameter_in_another_module():
    errors = """
        from typing import Iterable, Optional
        Names = list[str]
        class ConfigError(Exception):
            def __init__(self, message: str, path: Optional[Iterable[str]] = None): ...
        class Missing(ConfigError): ...
        def install(names: Names, *, either: str | list[str] = ""): ...
    """
    check(
        """
        import pkg.errors
        from pkg import install as add
        from pkg.errors import ConfigError, Missing
        NAME = "ruff"
        def run(one: str, many: list[str], unknown):
            add(NAME)  # want argument
            add(one)  # want argument
            pkg.errors.install(names=f"{one}-x")  # want argument
            add(many, either="ruff"), add(unknown), add([one])
            Missing("bad", "key")  # want argument
            raise ConfigError("bad", "key")  # want argument
        """,
        {"src/pkg/errors.py": errors, "src/pkg/__init__.py": "from .errors import install\n"},
    )


def test_annotations_that_allow_a_string_or_contradict_their_use():
    check("""
        from typing import Literal, TypeAlias
        Headers: TypeAlias = "Mapping[str, str] | None"
        Name = str
        def take(teams: list[str] | Literal["*"], names: list[str]): ...
        def greet(names: Name | list[str]): ...
        def relay(names: Name | list[Name]):
            greet("Ada"), take([], names)
        def run(headers: Headers, mistyped: str):
            take("*", mistyped or [])
            return [name.lower() for name in headers]
    """)


def test_methods_records_and_declared_variables():
    check("""
        from dataclasses import dataclass
        from pydantic import BaseModel
        @dataclass
        class Job:
            name: str
            tags: list[str]
            def add(self, tags: list[str]): ...
            def reset(self):
                self.add("new")  # want argument
        class Child(Job):
            def add(self, tags: str):
                super().add([tags])
        class Model(BaseModel):
            tags: list[str]
        class Failed(Exception):
            names: list[str] = []
        Failed("a message")
        Job("a", "nightly")  # want argument
        Job.add(Job("a", []), ["x"]), Child("a", []).add("x"), Model(tags="nightly")
        names: list[str] = "solo"  # want argument
        def lint(paths: list[str] = "src"): ...  # want argument
    """)


@pytest.mark.parametrize(
    "annotation",
    ["str | list[str]", "Union[str, Sequence[str]]", "'Optional[Paths]'", "tuple[str, ...] | str"],
)
def test_a_union_that_is_not_narrowed(annotation):
    check(f"""
        from typing import Optional, Sequence, Union
        Paths = Union[str, list[str]]
        def run(paths: {annotation}):
            return [path for path in paths]  # want union
    """)


def test_a_returned_union_is_advisory_if_arguments_may_decide_it():
    check("""
        def setting() -> str | list[str]: ...
        def decode(ids: int | list[int]) -> str | list[str]: ...
        a = list(setting())  # want union
        b = list(decode([1, 2]))  # want returned-union
    """)


def test_a_string_that_stands_for_its_letters():
    check("""
        def strip(text, punctuation: str | list[str], axes: Iterable[str]):
            strip(text, "", "i")
            return set(punctuation)
        def record(name: Iterable[str]):
            return parse(name)
        def parse(name): ...
        record("loss")
    """)


def test_a_union_of_everything_is_no_evidence():
    check("def walk(value: str | list | dict | None):\n    return list(value)\n")


def test_keys_that_another_reader_coerces():
    check("""
        def as_list(value):
            return [value] if isinstance(value, str) else list(value)
        def careful(task):
            owners = task.get("owners") or []
            return owners if isinstance(owners, list) else [owners], as_list(task["labels"])
        def careless(task, other):
            a = sorted(task.get("owners") or [])  # want coerced-key
            b = set(task.get("labels", []))  # want coerced-key
            c = set(task["labels"])  # want shared-key
            d = list(task.setdefault("owners", []))  # want shared-key
            return list(task["steps"]), "x" in other["owners"], bool(task.get("owners"))
    """)


def test_list_keys_replace_the_defaults():
    code = """
        def read(node):
            return list(node.get("gives") or []), list(node["scope"])  # want list-key
    """
    [claim] = check(code, BUNDLE | {"stilltrue.toml": 'list-keys = ["gives"]\n'})
    assert claim.text == 'node.get("gives")'


def test_default_keys_need_a_sign_that_they_hold_lists():
    check('def read(task):\n    return list(task.get("scope") or [])  # want list-key\n')
    check('def read(token):\n    return list(token["scope"])\n')
    check('def read(token):\n    return list(token["scope"])  # want list-key\n', BUNDLE)
    check('def read(node):\n    return list(node["fm"]["scope"])  # want list-key\n')


def test_a_key_that_the_repository_gives_as_a_string():
    code = """
        def run(config):
            for path in config.get("paths", []):  # want data-key
                print(path, list(config.get("other", [])))
    """
    [claim] = check(code, {"config.yaml": "name: x\npaths: src\nother: [a]\n"})
    assert claim.evidence[-1] == "config.yaml:2: `paths` is a string here"


def test_a_key_that_only_shares_its_name_with_data():
    code = 'def send(payload):\n    return list(payload.get("tools", []))\n'
    check(code, {"agent.md": "---\ntools: Read, Write\n---\n", "a.yaml": "tools: grep\n"})


@pytest.mark.parametrize(
    ("imported", "load"),
    [
        ("import tomllib", "tomllib.loads(text)"),
        ("from yaml import safe_load", "safe_load(text) or {}"),
        ("from ruamel.yaml import YAML", "YAML().load(text)"),
        ("import frontmatter", "frontmatter.loads(text).metadata"),
    ],
)
def test_a_value_that_a_user_wrote(imported, load):
    check(f"""
        {imported}
        def load(text):
            return {load}
        def strings(config, key):
            return [x for x in config.get(key, []) if isinstance(x, str)]  # want loaded
        def run(text):
            config = load(text)
            for step in config.get("steps", []):
                print(step["name"])
            for name in config.get("tools", {{}}):
                print(name.upper())
            for entry in config.get("entries", []):  # want loaded-entries
                print(entry)
            print("app" in config.get("tool", []))
            return strings(config, "exclude"), ", ".join(config["project"]["dependencies"])
    """)


def test_a_loader_in_another_module_needs_stronger_signs():
    code = """
        from files import load
        def run(text):
            a = " ".join(load(text).get("paths", []))  # want loaded
            b = " ".join(load(text)["outputs"])  # want loaded-entries
    """
    check(code, {"files.py": "import yaml\ndef load(text): return yaml.safe_load(text)\n"})


def test_values_that_programs_wrote():
    check("""
        import json
        def run(text):
            receipt, built = json.loads(text), {"scope": [text]}
            return ", ".join(receipt.get("passed") or []), ", ".join(built["scope"])
    """, BUNDLE)  # fmt: skip


def test_false_guards():
    check("""
        from collections.abc import Iterable, Sequence
        def valid(event):
            via = event.get("via")
            if not via or not isinstance(via, Sequence):
                return False
            return all(isinstance(v, str) for v in via)  # want false-guard
        def tags(given):
            if not isinstance(given, list):
                given = list(given)  # want not-list
            return " ".join(given)
        @click.argument("words", nargs=-1)
        def search(words):
            def count(cell):
                return " ".join(cell) if isinstance(cell, Iterable) else ""
            return " ".join(words if isinstance(words, list) else list(words))
        def flatten(value):
            return [1 / x for x in value] if isinstance(value, Iterable) else [value]
    """)


def test_a_word_added_to_a_list_of_words():
    check("""
        import string
        def command(out):
            words = ["git", "log"]
            words += "--oneline"  # want literal
            out.extend("text")
            return [c for c in string.hexdigits], set("abc"), [x for x in "xyz"]
    """)


def test_a_test_file_is_searched_only_for_missing_commas():
    code = """
        def take(names: list[str]): ...
        def test_it(kind):
            take("rejected")
            assert kind in ("path")  # want comma
    """
    assert_marked(RULE, {"tests/test_app.py": code})


@pytest.mark.parametrize(
    ("other", "is_safe"),
    [
        ("from app import MODES\nprint(mode in MODES)  # want comma\n", True),
        ("from app import MODES\nprint(MODES.upper())\n", False),
        ("import app\nprint(app.MODES.upper())\n", False),
    ],
)
def test_a_comma_is_unsafe_if_another_module_may_want_the_string(other, is_safe):
    claims = check('MODES = ("fast")\nprint(mode in MODES)  # want comma\n', {"b.py": other})
    assert {claim.fix.safe for claim in claims} == {is_safe}

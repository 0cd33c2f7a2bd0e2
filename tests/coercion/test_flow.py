"""Uses, guards, and the ways in which a value travels."""

import pytest

from stilltrue_rules.coercion.scope_coercion import RULE
from tests.coercion.marked import BUNDLE, assert_marked


def check_body(body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    head = "def wrap(v):\n    return [v] if isinstance(v, str) else v\n"
    code = f"{head}def run(x: str | list[str], out: list[str], name):\n{lines}"
    return assert_marked(RULE, {"app.py": code})


@pytest.mark.parametrize(
    "use",
    [
        "for c in x: print(c)", "return {p: 1 for p in x}", "a, b = x", "print(*x)", "return [*x]",
        "return list(x)", "return set(x)", "return sorted(x)", "return tuple(x or [])",
        "out.extend(x)", "out += x", "return ', '.join(x)", "return name in x", "yield from x",
        "return dict(enumerate(x))", "y = x; return list(y)", "return list(x if name else [])",
        "return list(x) if isinstance(x, Sequence) else []", "return list(x) if len(x) else []",
        "return [p for p in x if isinstance(p, str)]", "return f'{list(x)}'",
        "return os.pathsep.join(x)", "return dict.fromkeys(x)", "return any(p == '*' for p in x)",
        "return [p.count('/') for p in x]",
    ],
)  # fmt: skip
def test_uses(use):
    check_body(f"{use}  # want union")


@pytest.mark.parametrize(
    "body",
    [
        "if isinstance(x, str):\n    x = [x]\nreturn list(x)",
        "if isinstance(x, str):\n    x = x.split(',')\nreturn list(x)",
        "if not isinstance(x, list):\n    raise TypeError\nreturn list(x)",
        "if not isinstance(x, (list, tuple)):\n    sys.exit(1)\nreturn list(x)",
        "assert not isinstance(x, str)\nreturn list(x)",
        "return isinstance(x, list) and name in x",
        "return list(x) if type(x) is list else [x]",
        "single = isinstance(x, str)\nreturn [x] if single else list(x)",
        "if one := isinstance(x, str):\n    return one\nreturn list(x)",
        "match x:\n    case str():\n        return [x]\nreturn list(x)",
        "try:\n    x = x.split()\nexcept AttributeError:\n    pass\nreturn list(x)",
        "if x == '__all__':\n    return None\nreturn name in x",
        "for p in x:\n    if p not in KNOWN:\n        raise ValueError\nreturn list(x)",
        "return list(x) if bool(isinstance(x, list) and x) else []",
        "return [x] if isinstance(x, name) else list(x)",
        "if isinstance(x, str) and x != 'all':\n    return None\nreturn name in x",
        "return list(wrap(x))",
        "x.append(name)\nreturn list(x)",
        "x = unknown(x)\nreturn list(x)",
        "return [x for x in out for _ in x]",
        "return bool(x), len(x)",
        "if isinstance(x, str):\n    return name in x",
    ],
)
def test_real_guards(body):
    check_body(body)


@pytest.mark.parametrize(
    "body",
    [
        "if name:\n    x = wrap(x)\nreturn list(x)  # want union",
        "if isinstance(x, str):\n    print('odd')\nreturn list(x)  # want union",
        "first = list(x)  # want union\nx = wrap(x)",
    ],
)
def test_a_guard_must_stand_on_every_way_to_the_use(body):
    check_body(body)


def test_attributes():
    code = """
        class Raw:
            def __init__(self, paths: str | list[str]):
                self.paths = paths
        class Heir(Raw):
            def run(self):
                return list(self.paths)  # want union
        class Adder:
            def __init__(self):
                self.all = []
            def add(self, paths: str | list[Path]):
                self.all += paths  # want union
        class Intercepted:
            def __init__(self, paths: str | list[str]):
                self.paths = paths
                print(list(self.paths))
            def __setattr__(self, name, value): ...
        class Frozen:
            paths: str | list[str]
            def __post_init__(self):
                if isinstance(self.paths, str):
                    object.__setattr__(self, "paths", [self.paths])
            def run(self):
                return list(self.paths)
        class Normalised:
            def __init__(self, paths: str | list[str]):
                self.paths = paths
                self.settle()
            def settle(self):
                if isinstance(self.paths, str):
                    self.paths = [self.paths]
            def run(self):
                return list(self.paths)
    """
    assert_marked(RULE, {"app.py": code})


def test_pydantic_validation():
    code = """
        import yaml
        from pydantic import BaseModel, field_validator
        class Config(BaseModel):
            paths: list[str]
            tags: str | list[str]
            loose: str | list[str]
            @field_validator("tags")
            def wrap(cls, value): ...
        def run(text):
            data = yaml.safe_load(text)
            config = Config.model_validate(data)
            return " ".join(data["paths"]), " ".join(config.paths)
        def show(config: Config):
            return list(config.tags), list(config.loose)  # want union
    """
    assert [claim.text for claim in assert_marked(RULE, {"app.py": code})] == ["config.loose"]


def test_the_finding_is_at_the_use_and_shows_the_way_there():
    files = {
        "pkg/__init__.py": "",
        "pkg/digest.py": """
            def digest(root, scope):
                return sorted(str(s) for s in (scope or []))  # want list-key
        """,
        "pkg/run.py": """
            from . import digest
            def run(root, node):
                scope = node.get("scope") or []
                return digest.digest(root, scope)
        """,
    }
    [claim] = assert_marked(RULE, BUNDLE | files)
    assert claim.evidence == (
        "pkg/run.py:3: it is read from the key `scope`",
        "pkg/run.py:4: it is passed to `digest` as `scope`",
    )
    assert [(r.span.path, r.span.line) for r in claim.related] == [
        ("pkg/run.py", 3),
        ("pkg/run.py", 4),
    ]


def test_a_key_that_is_normalised_where_it_is_stored():
    code = """
        def load(node):
            if isinstance(node.get("scope"), str):
                node["scope"] = [node["scope"]]
        def run(node):
            return list(node["scope"])
    """
    assert_marked(RULE, BUNDLE | {"app.py": code})


def test_scopes():
    code = """
        def captured(x: str | list[str]):
            def inner():
                return list(x)  # want union
            return inner
        def shadowed(x: str | list[str]):
            return lambda x: list(x)
        class Later:
            def wrapped(self, x: str | list[str]):
                def inner():
                    return [p for p in x]
                x = unknown(x)
                return inner
        def wrapped_inside(x: str | list[str]):
            def settle():
                nonlocal x
                x = unknown(x)
            settle()
            return list(x)
    """
    assert_marked(RULE, {"app.py": code})


def test_cycles_end():
    files = {
        "a.py": "from b import x, A\nclass B(A): ...\ndef f(): return f()\nlist(x or f()), B('x')",
        "b.py": "from a import x, B\nfrom b import *\nclass A(B):\n    t: list[str]\nlist(y)",
    }
    assert assert_marked(RULE, files) == []


def test_a_value_that_is_returned_in_a_tuple():
    code = """
        import frontmatter, yaml
        def parse(text):
            _, head, body = text.split("---", 2)
            return yaml.safe_load(head), {"tags": body}
        def run(text):
            meta, other = parse(text)
            more, _ = frontmatter.parse(text)
            a = " ".join(meta["tags"])  # want loaded
            b = " ".join(more.setdefault("tags", []))  # want loaded
            return " ".join(other["tags"])
    """
    assert_marked(RULE, {"app.py": code})

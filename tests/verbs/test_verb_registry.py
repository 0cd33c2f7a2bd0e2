import pytest

from stilltrue.testing import assert_example, assert_rule, describe
from stilltrue_rules.verbs.registry.numbers import NUMBER, spelled_like, value_of
from stilltrue_rules.verbs.verb_registry import RULE
from tests.verbs.projects import APP, CLI, OPEN_CLI, report_of

SOURCE = 'cli = "app/cli.py"'


def declared(*copies, source=SOURCE):
    tables = ", ".join(f"{{ {copy} }}" for copy in copies)
    text = f'[[registry]]\nname = "verbs"\nsource = {{ {source} }}\ncopies = [{tables}]\n'
    return {"stilltrue.toml": text}


def report(root, copy, files, source=SOURCE):
    return report_of(RULE, root, declared(copy, source=source) | files)


def claims(root, copy, files, source=SOURCE):
    found = report(root, copy, files, source)
    assert found.blockers == ()
    return [result.claim for result in found.results]


FIVE_COPIES = (
    APP
    | declared(
        'python = "tests/test_cli.py::WIRED"',
        r"count = 'README.md', pattern = '(\d+)-verb kernel'",
        r"count = 'docs/intro.md', pattern = '(\w+) verbs'",
        'table = "docs/reference.md", section = "Commands"',
        'python = "tests/test_docs.py::PHANTOM_VERBS", relation = "disjoint"',
    )
    | {
        "tests/test_cli.py": 'WIRED = {"build", "run", "remote"}\n',
        "tests/test_docs.py": 'PHANTOM_VERBS = ("heal", "clean")\n',
        "README.md": "A 3-verb kernel.\n",
        "docs/intro.md": "Three\nverbs. The verbs are short.\n",
        "docs/reference.md": "## Commands\n\n| Verb | Does |\n|---|---|\n"
        "| `app build [TARGET]` | x |\n| `app run` | x |\n| `app remote add NAME` | x |\n",
    }
)


def test_the_example_on_its_page():
    assert_example(RULE)


def test_five_copies_that_agree():
    assert_rule(RULE, FIVE_COPIES, finds=[], ok=5)


def test_one_new_verb_gives_five_findings():
    added = CLI.replace("    parser.parse", '    verbs.add_parser("clean")\n    parser.parse')
    places = ["README.md:1", "docs/intro.md:1", "docs/reference.md:3"]
    places += ["tests/test_cli.py:1", "tests/test_docs.py:1"]
    found = assert_rule(
        RULE,
        FIVE_COPIES,
        {"app/cli.py": added},
        finds=[f"{place} drift" for place in places],
        ok=0,
        unsafe=True,
        fixed={
            "README.md": "A 4-verb kernel.\n",
            "docs/intro.md": "Four\nverbs. The verbs are short.\n",
            "docs/reference.md": FIVE_COPIES["docs/reference.md"] + "| `app clean` | |\n",
        },
    )
    assert [r.claim.fix and r.claim.fix.safe for r in found.results] == [
        True,
        True,
        False,
        None,
        None,
    ]
    assert found.results[3].claim.related[0].span.path == "app/cli.py"


# Each holds `build`, `run` and `gone`, and lacks `remote`.
COPIES = [
    ('python = "a.py::V"', "a.py", 'B = ["build"]\nV = frozenset([*B, "run"]) | {"gone"}\n'),
    ('python = "a.py::V"', "a.py", 'V: dict = {"build": f, "run": g}\nV["gone"] = h\n'),
    ('python = "a.py::V"', "a.py", 'V = "build run gone".split()\n'),
    ('python = "a.py::V"', "a.py", 'V = [("build", f), ("run", g), ("gone", h)]\n'),
    ('python = "a.py::T.V"', "a.py", 'class T:\n    V = ("build", "run", "gone")\n'),
    ('python = "a.py::test.v"', "a.py", 'def test():\n    v = ["build", "run", "gone"]\n'),
    (
        'python = "a.py::test.v"',
        "a.py",
        'def test():\n    b = ["build"]\n    v = [*b, "run"]\n    v.append("gone")\n',
    ),
    (
        'decorated = "a.py", by = "api.get"',
        "a.py",
        '@api.get(None)\ndef build(): ...\n@api.get(name="x", path="run")\ndef x(): ...\n'
        '@api.get("gone", name="y")\ndef y(): ...\n',
    ),
    (
        'dispatch = "a.py::main"',
        "a.py",
        'def main(v):\n    if v in ("-h", "--help"): ...\n'
        '    if v in ("build", "run", "gone"): ...\n',
    ),
    (
        'data = "a.yml::v"',
        "a.yml",
        "b: &b {build: 1}\nv:\n  <<: [*b]\n  run: 2\n  gone: 3\n",
    ),
    (
        'table = "a.md"',
        "a.md",
        "|V|D|\n|-|-|\n| **Basics** | |\n| `$ build` | x |\n| run | x |\n| **gone** | |\n",
    ),
    (
        'python = "a.py::V"',
        "a.py",
        'import typing\nV = typing.Literal["build", "run"] | typing.Literal["gone"]\n',
    ),
    (
        'python = "a.py::V"',
        "a.py",
        "from enum import *\nclass V(StrEnum):\n    BUILD = auto()\n"
        '    R = "run"\n    G = "gone"\n',
    ),
    (
        'python = "a.py::V", field = "id"',
        "a.py",
        'class R:\n    id: str\nV = [R("build"), R(id="run"), {"id": "gone"}]\n',
    ),
    (
        'decorated = "*.py", by = "mcp.tool"',
        "a.py",
        '@mcp.tool\ndef build(): ...\n@self.mcp.tool(name="run")\nasync def x(): ...\n'
        '@mcp.tool("gone")\ndef y(): ...\n@other.tool\ndef z(): ...\n',
    ),
    (
        'dispatch = "a.py::main"',
        "a.py",
        'def main(a):\n    if a.mode == "x": ...\n    if a.verb == "build": ...\n'
        '    elif a.verb in ("run", "gone"): ...\n',
    ),
    (
        'dispatch = "a.py::main", on = "argv"',
        "a.py",
        'def main(argv):\n  match argv:\n    case ["build", "x"]: ...\n'
        '    case ["run" | "gone"]: ...\n',
    ),
    ('data = "a.toml::tool.verbs"', "a.toml", "[tool.verbs]\nbuild = 1\nrun = 2\ngone = 3\n"),
    ("data = 'a.json::\"a.b\"'", "a.json", '{"a.b": ["build", "run", "gone"]}'),
    ('data = "a.yml", field = "id"', "a.yml", "- id: build\n- id: run\n- id: gone\n"),
    (
        'query = "a.go", captures = "(expression_case (expression_list (_) @name))"',
        "a.go",
        'package a\nfunc f() {\n\tswitch v {\n\tcase "build", "run":\n\tcase "gone":\n\t}\n}\n',
    ),
    (r"text = 'a.fish', pattern = '-a (\S+)'", "a.fish", "c -a build\nc -a run\nc -a gone\n"),
    (
        'table = "a.md", column = "Verb"',
        "a.md",
        "Does | Verb\n--|--\nx | [`build`](#b), `b`\nx | **run** <script>\nx | gone\n",
    ),
    (
        'table = "a.md", section = "commands"',
        "a.md",
        "## 2. Commands 🚀\n\n|V|\n|-|\n|`build\\|run`|\n|`gone`|\n\n|Flag|\n|-|\n|`-x`|\n"
        "\n## Other\n\n|V|\n|-|\n|`remote`|\n",
    ),
    (
        'list = "a.md"',
        "a.md",
        "- `build`: makes a `site`\n  - `nested`\n- **run** - runs it\n- gone: for good\n",
    ),
    ('headings = "a.md"', "a.md", "# CLI\n## `app build`\n### Options\n## app run\n## app gone\n"),
]


@pytest.mark.parametrize(("copy", "path", "text"), COPIES)
def test_a_finding_names_what_is_missing_and_what_is_extra(copy, path, text, tmp_path):
    (claim,) = claims(tmp_path, copy, {path: text})
    assert claim.verdict == "drift"
    assert claim.message == (
        "verbs: this lacks `remote`; and lists `gone`, which the source does not have"
    )
    assert claim.path == path


@pytest.mark.parametrize(("source", "path", "text"), COPIES)
def test_any_of_them_can_be_the_source(source, path, text, tmp_path):
    files = {path: text} | {f"pages/{name}.txt": "" for name in ("build", "run", "gone")}
    (claim,) = claims(tmp_path, 'files = "pages/*", relation = "subset"', files, source)
    assert claim.verdict == "ok"


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ('cli = "app"', ["build", "run", "remote"]),
        ('cli = "app/cli.py::main"', ["b", "build", "run", "remote", "debug"]),
        (f"{SOURCE}, under = 'remote'", ["add", "list"]),
        (f"{SOURCE}, take = 'leaves'", ["build", "run", "remote add", "remote list"]),
        (
            f"{SOURCE}, take = 'all', except = 'r[u]n'",
            ["build", "remote", "remote add", "remote list"],
        ),
        (f"{SOURCE}, hidden = true, pattern = '^d.*'", ["debug"]),
        (f"{SOURCE}, under = 'build', take = 'flags'", ["--output", "--cache"]),
    ],
)
def test_parts_of_a_command_tree(source, names, tmp_path):
    def verdict(listed):
        files = {"a.md": "".join(f"- `{name}`\n" for name in listed) + "\n"}
        return report(tmp_path, 'list = "a.md"', files, source).exit_code

    assert verdict(names) == 0
    assert verdict([*names, "remote gone" if "remote add" in names else "gone"]) == 1
    assert verdict([name for name in names if name != names[1 % len(names)]]) != 0


@pytest.mark.parametrize(
    ("relation", "names", "closed", "opened"),
    [
        ("equal", "build run remote", "ok", "unverified"),
        ("equal", "build run remote more", "drift", "unverified"),
        ("equal", "build run", "drift", "drift"),
        ("subset", "build", "ok", "ok"),
        ("subset", "more", "drift", "unverified"),
        ("superset", "build run remote more", "ok", "unverified"),
        ("disjoint", "more", "ok", "unverified"),
        ("disjoint", "more debug", "drift", "drift"),
        ("count", "x y z", "ok", "unverified"),
        ("count", "x y", "drift", "drift"),
        ("count", "w x y z", "drift", "unverified"),
    ],
)
def test_relations_to_closed_and_open_sets(relation, names, closed, opened, tmp_path):
    def verdict(code, source=SOURCE):
        files = {"a.py": f"V = {names.split()}", "app/cli.py": code}
        return claims(tmp_path, f'python = "a.py::V", relation = "{relation}"', files, source)[
            0
        ].verdict

    assert (verdict(CLI), verdict(OPEN_CLI)) == (closed, opened)
    assert verdict(OPEN_CLI, f"{SOURCE}, closed = true") == closed


def test_a_copy_that_is_partly_computed_is_not_said_to_lack_a_name(tmp_path):
    (claim,) = claims(tmp_path, 'python = "a.py::V"', {"a.py": 'V = ["build", *more()]\n'})
    assert (claim.verdict, claim.message) == (
        "unverified",
        "verbs: this may lack `run` and `remote`",
    )


def test_a_count_of_an_open_set_is_never_fixed(tmp_path):
    files = {"a.md": "2 verbs, 3 verbs", "app/cli.py": OPEN_CLI}
    found = claims(tmp_path, r"count = 'a.md', pattern = '(\d+) verbs'", files)
    assert [(c.verdict, c.fix) for c in found] == [("drift", None), ("unverified", None)]


def test_counts_keep_their_style():
    said = "Twenty-one verbs, **1,200** verbs, a dozen verbs,\n> TEN\n> verbs, v1.2 verbs"
    right = "Three verbs, **3** verbs, three verbs,\n> THREE\n> verbs, v1.2 verbs"
    files = APP | declared(r"count = 'a.md', pattern = '(\w+)\** verbs'") | {"a.md": said}
    finds = ["a.md:1 drift"] * 3 + ["a.md:2 drift"]
    assert_rule(RULE, files, finds=finds, fixed={"a.md": right}, git=False)


def test_every_number_in_words_reads_back():
    for count in range(1000):
        words = spelled_like("one", count)
        assert NUMBER.fullmatch(words)
        assert value_of(words) == count


def test_a_missing_item_goes_after_the_whole_of_the_last():
    text = "* `build`\r\n* `run`: it\r\n\r\n  ```\r\n  x\r\n  ```\r\n\r\nEnd"
    fixed = {"a.md": text.replace("\r\n\r\nEnd", "\r\n* `remote`\r\n\r\nEnd")}
    files = APP | declared('list = "a.md"') | {"a.md": text}
    assert_rule(RULE, files, finds=["a.md:1 drift"], unsafe=True, fixed=fixed, git=False)


@pytest.mark.parametrize("source", [SOURCE, 'python = "a.py::V"'])
def test_mentions_in_any_file(source, tmp_path):
    files = {
        "a.py": 'V = ["build", "run"]\n',
        "t/a.md.tmpl": "Use `tool.py heal --reason`, or `tool.py build`.\ntool.py handles it.\n",
        "t/b.sh": "# tool.py is old\npython3 .x/tool.py lock\n",
        "t/c.py": 'print("run tool.py mend first")\nprint("tool.py is done")\n',
        "t/d.png": b"\0",
        "t/e.txt": "Next:\n  tool.py seal now\nThen tool.py wipe --all, and python tool.py zap.\n"
        "Run tool.py again.\n  tool.py handles it, too.\n",
    }
    found = report(tmp_path, 'mentions = "t/**", program = "tool.py"', files, source)
    assert list(map(describe, found.results)) == [
        "t/a.md.tmpl:1 drift",
        "t/a.md.tmpl:1 ok",
        "t/b.sh:2 drift",
        "t/c.py:1 drift",
        "t/e.txt:2 drift",
        "t/e.txt:3 drift",
        "t/e.txt:3 drift",
    ]
    assert (found.blockers, found.notices) == ((), ())


def test_a_mention_into_an_open_set_is_unverified_and_binds(tmp_path):
    files = {"a.md": "`app heal`", "app/cli.py": OPEN_CLI}
    assert report(tmp_path, 'mentions = "a.md", program = "app"', files).exit_code == 2


@pytest.mark.parametrize(
    ("copy", "cause"),
    [
        (r"count = 'a.md', pattern = '(\d+) verbs'", "finds no number"),
        (r"count = 'guide.md', pattern = '(\d+) verbs'", "no file matches guide.md"),
        ('table = "a.md", section = "Comands"', "the nearest is “Commands”"),
        ('table = "a.md", column = "Name"', "no column `Name`, only `Verb`"),
        ('table = "a.md"', "it holds no names"),
        ('list = "a.md"', "no Markdown list"),
        ('headings = "a.md", level = 4', "no heading of level 4"),
        ('table = "guide.md"', "but there is docs/guide.md"),
        ('python = "a.py::WIRD"', "the nearest name is `WIRED`"),
        ('python = "a.py::WIRED", relation = "disjoint"', "it is empty or computed"),
        ('python = "bad.py::V"', "cannot be parsed at line 1"),
        ('decorated = "a.py", by = "tool"', "nothing is under `tool`"),
        ('dispatch = "a.py::main"', "has no function `main`"),
        ('data = "pyproject.toml::project.script"', "the nearest is `scripts`"),
        ('data = "bad.json"', "is not valid JSON"),
        ('files = "pages/*.md"', "no file matches"),
        ('query = "a.py", captures = "(nonsense) @name"', "the query is not valid for python"),
        ('mentions = "a.md", program = "app"', "nowhere followed by a verb"),
        ('cli = "app", under = "remot"', "it has no command `remot`"),
        ('cli = "a.py"', "no argparse, Click or Typer parser"),
    ],
)
def test_an_extractor_that_matches_nothing_is_a_blocker(copy, cause, tmp_path):
    files = {"a.md": "# Commands\n\nSome verbs.\n\n|Verb|\n|-|\n", "docs/guide.md": "3 verbs"}
    files |= {"a.py": "WIRED = ()\n", "bad.py": "V = [\n", "bad.json": "{"}
    found = report(tmp_path, copy, files)
    assert found.exit_code == 2
    assert found.blockers[0].kind == "registry"
    assert cause in found.blockers[0].message


@pytest.mark.parametrize(
    ("source", "copy", "cause"),
    [
        (SOURCE, 'tabel = "a.md"', "the nearest valid key is `table`"),
        (SOURCE, 'section = "x"', "give exactly one of the keys"),
        (SOURCE, 'table = "a.md", list = "a.md"', "cannot stand together"),
        (SOURCE, 'table = "a.md", under = "x"', "`table` does not take `under`"),
        (SOURCE, 'count = "a.md"', "`count` needs `pattern`"),
        (SOURCE, 'count = "a.md", pattern = "("', "not a regular expression"),
        (SOURCE, 'python = "a.py"', "path.py::name"),
        (SOURCE, 'mentions = "a", program = "a", relation = "equal"', "always `subset`"),
        ('count = "a.md", pattern = "x"', 'table = "a.md"', "can only be a copy"),
    ],
)
def test_a_bad_declaration_is_refused(source, copy, cause, tmp_path):
    (blocker,) = report(tmp_path, copy, {}, source).blockers
    assert blocker.kind == "configuration"
    assert cause in blocker.message


def test_plain_entries_may_be_escaped_and_share_a_row(tmp_path):
    files = {"a.py": 'V = ["a_b", "c", "d"]', "a.md": "|V|\n|-|\n| a\\_b |\n| c, d |\n"}
    (claim,) = claims(tmp_path, 'table = "a.md"', files, 'python = "a.py::V"')
    assert claim.verdict == "ok"

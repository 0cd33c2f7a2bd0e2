"""The ways to write a citation: each is found, and its fix keeps its spelling."""

import pytest

from tests.citations.store import PADDING, STORE, graded

FORGE = "https://github.com/acme/shop/blob/main"
HOME = '[project.urls]\nRepository = "https://github.com/acme/shop"\n'


def moved(before, count, name="docs/guide.md", source="src/store.py"):
    """`{a}` and `{b}` stand for lines 7 and 8, and must be repaired to 37 and 38."""
    after = before.replace("{a}", "37").replace("{b}", "38")
    before = before.replace("{a}", "7").replace("{b}", "8")
    line = next(n for n, text in enumerate(after.split("\n"), 1) if "37" in text)
    graded(
        {source: STORE, name: before, "pyproject.toml": HOME},
        {source: PADDING + STORE},
        finds=[f"{name}:{line} drift"] * count,
        ok=0,
        fixed={name: after},
    )


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("See src/store.py:{a}.", 1),
        ("See `store.py:{a}-{b}`.", 1),
        ("See ../src/store.py:{a}–{b}.", 1),
        ("See /home/me/shop/src/store.py:{a}.", 1),
        ("See `…/store.py:{a}` and `.../store.py:{b}`.", 2),
        ("See src\\store.py:{a}.", 1),
        ("See `store.py:{a},{b}`.", 2),
        ("See store.py L{a}-{b}.", 1),
        ("See store.py#L{a}-L{b}.", 1),
        ("See `store.py:load_record:{a}`.", 1),
        ("See store.py:{a}:5.", 1),
        ("See `store.py:{a}` and `:{b}`.", 2),
        ("See store.py (line {a}).", 1),
        ("In `store.py`, lines {a} and {b} read it.", 2),
        ("See lines {a} to {b} of `store.py`.", 1),
        ("See [the reader](../src/store.py#L{a}-L{b}).", 1),
        ("See [store.py:{a}](../src/store.py#L{a}).", 1),
        ("See [`store.py:{a}`](../src/store.py).", 1),
        (f"See <{FORGE}/src/store.py#L{{a}}>.", 1),
        ("[reader]: ../src/store.py#L{a}", 1),
        ("| File | Where |\n|---|---|\n| `store.py` | `:{a}` |", 1),
        ("## `src/store.py`\n\n`read_whole_file` (`:{a}`) reads it.", 1),
        ("- `store.py`\n  - `read_whole_file` (`:{a}`) reads it.", 1),
        ("---\nsource: src/store.py#L{a}\n---\n", 1),
        ("> - 日本語 🙂 **store.py:{a}**", 1),
        ("詳細はsrc/store.py:{a}。", 1),
        ("Read @src/store.py:{a} first.", 1),
        ("See store.py:{a} - {b}.", 1),
        ("See store.py:{a} and {b}.", 2),
        ("See `store.py` — L{a}.", 1),
        ("See `store.py`, line: {a}.", 1),
        ("| File | Line |\n|---|---|\n| `store.py` | {a} |", 1),
        ("| File | Lines |\n|---|---|\n| `store.py` | {a}-{b} |", 1),
        ("```python\n# src/store.py:{a}-{b}\ntext = read_whole_file(path)\n```", 1),
        ("- Reading:\n\n  ```py\n  # From store.py:{a} (abridged)\n  ...\n  ```", 1),
    ],
)
def test_a_form_is_found_and_repaired(text, count):
    moved(text + "\n", count)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/guide.rst", "Title\n=====\n\nSee ``store.py:{a}``.\n"),
        ("docs/guide.mdx", "import X from './x'\n\nSee `store.py:{a}`.\n"),
        ("AGENTS.md", "See `store.py:{a}`.\n"),
        ("tool.py", 'def f():\n    """See store.py:{a}."""\n    return "store.py:1"\n'),
        ("tool.ts", "/**\n * See store.py:{a}.\n */\nconst x = 'store.py:1';\n"),
        ("run.sh", "# See store.py:{a}.\n"),
    ],
)
def test_documents_and_comments_of_every_kind(name, text):
    moved(text, 1, name)


@pytest.mark.parametrize("source", ["app/[id]/page.xyz", "my code/store.py", "Makefile"])
def test_any_text_file_can_be_cited(source):
    moved(f"See `{source}:{{a}}`.\n", 1, source=source)


@pytest.mark.parametrize(
    "text",
    [
        "It listens on localhost:8080 and example.com:443.",
        "`store.py` serves on `:8080`.",
        "- `:50002` carries audio",
        "It needs root to bind :22.",
        "We met at 10:30, with a ratio of 3:1, about python:3.11 and redis:7.",
        "See https://github.com/other/project/blob/main/src/store.py#L7.",
        "See [theirs](https://example.com/store.py), line 7.",
        '```\nFile "src/store.py", line 7\nsrc/store.py:7: error\n```',
        "    src/store.py:7: error",
        "| File | Lines |\n|---|---|\n| `store.py` | 21 |\n| `src/store.py` | 1,021 |",
        "It dies with `at Object.load (src/store.py:7:5)`.",
        "They fight over :5173 and :5174.",
        "```text\n# src/store.py:7\n```",
        "```python\n# app/invented.py:7\ntext = read_whole_file(path)\n```",
        "```ruby\nFailure: no record\n# src/store.py:7\n```",
        'It fails with File "src/store.py", line 7, in load.',
        "It matches src/store.py:7:in `load'.",
        "Read line 12 of the poem.",
        "`store.py` slices with `text[:7]`.",
        "It is in `store.py`, around line 7.",
        "`store.py` reads line 7 of each record.",
        '`store.py` may answer "bad value on line 7".',
        "`store.py` keeps an L2 cache.",
        "Fetch it from docs.rs:443.",
        "<pre>\nsrc/store.py:7: error\n</pre>",
    ],
)
def test_a_look_alike_is_no_claim(text):
    files = {"src/store.py": STORE, "guide.md": text + "\n", "pyproject.toml": HOME}
    graded(files, {"src/store.py": PADDING + STORE}, finds=[], ok=0)


def test_a_count_after_a_line_number_is_not_another_line():
    graded({"store.py": STORE, "a.md": "In store.py (line 7, 4 of 9 cases).\n"}, finds=[], ok=1)


def test_a_number_with_no_path_is_unverified():
    graded({"store.py": STORE, "a.md": "It is read at `:7`.\n"}, finds=["a.md:1 unverified"])


def test_a_path_further_back_binds_when_the_symbol_confirms_it():
    text = "All of this is in `store.py`.\n\nIt starts with `load_record` (`:6`), then `:99`.\n"
    graded({"store.py": STORE, "a.md": text}, finds=["a.md:3 unverified"], ok=1)


def test_a_qualified_name_says_which_file_is_meant():
    files = {"store.py": STORE, "main.py": PADDING + "store.save_record(1, 2)\n"}
    text = "`main.py` calls `store.save_record()`, lines 12-15.\n"
    (result,) = graded(files | {"a.md": text}, finds=[]).results
    assert result.claim.cited.path == "store.py"


@pytest.mark.parametrize(
    ("name", "text", "finds"),
    [
        ("a.md", "Write `path/to/file.py:7`.", ["1 unverified advisory"]),
        ("a.md", "See `foo.py:7`.", ["1 unverified"]),
        (
            "a.py",
            "# As foo.py:7\n#\n# or :7",
            ["1 unverified advisory", "3 unverified advisory"],
        ),
    ],
)
def test_a_made_up_file_is_advisory(name, text, finds):
    graded({name: text + "\n"}, finds=[f"{name}:{found}" for found in finds])

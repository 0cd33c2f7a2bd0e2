import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stilltrue.engine.edits import edited
from stilltrue_rules.boxes.gates import grade_section
from stilltrue_rules.boxes.scanner import scan
from stilltrue_rules.boxes.stamps import Signature
from stilltrue_rules.boxes.ticking import Order, tick
from tests.boxes.gfm import file_of, ours, theirs

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)


def joined(*choices):
    return st.tuples(*map(st.sampled_from, choices)).map("".join)


INDENTS = ["", "", "", "  ", "  ", " ", "   ", "    ", "      "]
ITEMS = joined(
    INDENTS,
    ["-", "-", "*", "+", "1.", "1)", "2.", "10."],
    [" ", " ", " ", "  ", "\t", ""],
    ["[ ]", "[x]", "[X]", "[ ]", "[]", "[~]", "a"],
    [" a", " a", " a", "\ta", "a", "(url)", ""],
)
FENCES = ["```", "````", "~~~", "```py"]
HTML = ["<!--", "-->", "<!-- c -->", "<div>", "</div>", "<must>", "<pre>", "</pre>"]
OTHERS = joined(INDENTS, ["", "", "", "text", "### h", "---", "> quote", *FENCES, *HTML])
DOCUMENTS = st.lists(ITEMS | ITEMS | OTHERS, min_size=3, max_size=14).map(
    lambda lines: "# EXIT\n\n" + "\n".join(lines) + "\n"
)


@seeded
@given(DOCUMENTS)
def test_generated_documents_have_the_boxes_that_cmark_gfm_finds(text):
    assert ours(text) == theirs(text)


@seeded
@given(DOCUMENTS)
def test_whatever_is_ticked_is_counted_by_the_gate(text):
    file = file_of(text)
    if not scan(file).boxes or any(
        "fence" in c.message for c in grade_section(file, "EXIT", False)
    ):
        return
    ticking = tick(file, False, Order(None, True, "EXIT", Signature("", "2026-01-31", False)))
    after = edited(file, ticking.edits).decode()
    met = [c.span.line for c in grade_section(file_of(after), "EXIT", False) if c.verdict == "ok"]
    assert met == sorted(box.line for box in (ticking.moved | ticking.unchanged).values())
    assert sum(a != b for a, b in zip(text, after, strict=True)) == len(ticking.moved)


@pytest.mark.parametrize(
    ("text", "here", "there"),
    [
        ("> - [x] in a quote\n", {1: True}, {}),
        ("- - [x] second marker of its line\n", {1: True}, {}),
        ("- [ ] mentions [x] later\n", {1: False}, {1: True}),
        ("---\nlist:\n- [x] front matter\n---\n", {}, {3: True}),
        ("[a]: /url\n2. [x] straight after a definition\n", {2: True}, {}),
    ],
)
def test_each_documented_difference_from_cmark_gfm(text, here, there):
    assert (ours(text), theirs(text)) == (here, there)


def test_text_includes_wrapped_lines_and_not_nested_items():
    boxes = scan(file_of("> 1. [ ] one\n>    two\nthree\n>    - [X] inner\n")).boxes
    assert [(box.text, box.done, box.depth) for box in boxes] == [
        ("one two three", False, 1),
        ("inner", True, 2),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "````\n```\n- [x] a\n```\n````\n",
        "text\n\n    - [x] a\n",
        "<!--\n- [x] a\n-->\n",
        "- [x](https://example.com)\n",
        "- []string is a slice\n",
        "- [x][label]\n",
        "> [!NOTE]\n",
        "[x]: https://example.com\n",
    ],
)
def test_examples_and_links_are_neither_boxes_nor_near_misses(text):
    found = scan(file_of(text))
    assert (found.boxes, found.misses) == ((), ())

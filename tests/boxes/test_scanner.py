import re
from random import Random

import pytest

from stilltrue import RefusedError
from stilltrue.engine.edits import edited
from stilltrue_rules.boxes.gates import grade_section
from stilltrue_rules.boxes.scanner import scan
from stilltrue_rules.boxes.stamps import Signature
from stilltrue_rules.boxes.ticking import Order, tick
from tests.boxes.gfm import file_of, ours, theirs

INDENTS = ["", "", "", "", "  ", "  ", " ", "   ", "    ", "      "]
ITEM = (
    INDENTS,
    ["-", "-", "*", "+", "1.", "1)", "2.", "10."],
    [" ", " ", " ", "  ", "\t", ""],
    ["[ ]", "[x]", "[X]", "[ ]", "[]", "[~]", "a"],
    [" a", " a", " a", "\ta", "a", "(url)", ""],
)
FENCES = ["```", "````", "~~~", "```py"]
HTML = ["<!--", "-->", "<!-- c -->", "<div>", "</div>", "<Note>", "<PRE>", "</pre>"]
OTHER = (INDENTS, ["", "", "", "text", "### h", "***", "> quote", *FENCES, *HTML])
# The last of the documented differences.
SHORT_OF_A_WIDE_ITEM = re.compile(r"^(?=[ \d.)*+-]{5,}\S) {0,3}\S.*\n {4}[#>`~*<]", re.MULTILINE)


def documents(seed, count):
    random = Random(seed)
    for _ in range(count):
        shapes = random.choices([ITEM, OTHER], [3, 2], k=random.randint(2, 12))
        yield "# EXIT\n\n" + "".join("".join(map(random.choice, s)) + "\n" for s in shapes)


def test_generated_documents_have_the_boxes_that_cmark_gfm_finds():
    differing = [text for text in documents(1, 3000) if ours(text) != theirs(text)]
    assert len(differing) <= 1
    assert all(SHORT_OF_A_WIDE_ITEM.search(text) for text in differing)


def test_whatever_is_ticked_is_counted_by_the_gate():
    order = Order(None, True, "EXIT", Signature("", "2026-01-31", False))
    ticked = 0
    for text in documents(2, 1000):
        file = file_of(text)
        try:
            ticking = tick(file, False, order)
        except RefusedError:
            continue
        after = edited(file, ticking.edits).decode()
        claims = grade_section(file_of(after), "EXIT", False)
        met = [claim.span.line for claim in claims if claim.verdict == "ok"]
        assert met == sorted(box.line for box in (ticking.moved | ticking.unchanged).values())
        assert sum(a != b for a, b in zip(text, after, strict=True)) == len(ticking.moved)
        ticked += len(ticking.moved)
    assert ticked > 200


@pytest.mark.parametrize(
    ("text", "here", "there"),
    [
        ("> - [x] in a quote\n", {1: True}, {}),
        ("- - [x] second marker of its line\n", {1: True}, {}),
        ("- [ ] mentions [x] later\n", {1: False}, {1: True}),
        ("---\nlist:\n- [x] front matter\n---\n", {}, {3: True}),
        ("[a]: /url\n2. [x] straight after a definition\n", {2: True}, {}),
        ("   -  a\n    # short of the item's text\n      - [ ] b\n", {}, {3: False}),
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

import pytest

from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markdown import blocks, headings_above
from stilltrue.syntax.markers import markers
from stilltrue.syntax.prose import prose
from tests.syntax.files import file_of


def outline(text, path="a.md"):
    return [(b.kind, b.line, " ".join(b.text.split())) for b in prose(file_of(path, text))]


def test_front_matter_is_not_a_heading_and_a_rule_is_not_front_matter():
    assert outline("\ufeff---\ntitle: A\n---\n# B\n") == [
        ("front_matter", 1, "title: A"),
        ("heading", 4, "B"),
    ]
    assert outline("---\n\nText\n\n---\n") == [("paragraph", 3, "Text")]


def test_container_markers_are_blanked_so_that_offsets_hold():
    file = file_of("a.md", "> - see `one\n>   two` and [text](<a b.md> 'title')\n")
    (block,) = blocks(file)
    code, link = inlines(file, block)
    assert code.text == "one\n    two"
    assert (link.text, link.target) == ("text", "a b.md")
    assert file.text.startswith("a b.md", link.target_start)


def test_surplus_cells_and_escaped_pipes_are_kept():
    rows = outline("| a | b |\n|---|---|\n| c \\| d | e | surplus |\n")
    assert [text for _, line, text in rows if line == 3] == ["c \\| d", "e", "surplus"]


def test_a_fence_says_whether_it_is_closed():
    found = blocks(file_of("a.md", "```sh\na\n```\n\n- ```\n  b\n\nc\n"))
    assert [(b.info, b.text, b.closed) for b in found[:2]] == [
        ("sh", "a", True),
        ("", "b\n", False),
    ]


def test_a_lone_tag_ends_an_item_as_it_does_on_github():
    assert outline("- a\n</must>\n- b\n") == [("paragraph", 1, "a"), ("html", 2, "</must> - b")]


def test_only_a_line_feed_ends_a_line():
    assert [line for _, line, _ in outline("a\fb\u2028c\rd\n\ne\n")] == [1, 3]


def test_headings_above():
    document = blocks(file_of("a.md", "# A\n## B\n### C\n## D\ntext\n# E\n"))
    assert [heading.text for heading in headings_above(document, 5)] == ["A", "D"]


def test_restructured_text_shows_code_after_two_colons_and_in_directives():
    text = "Title\n=====\n\nRun::\n\n    one\n\n.. note::\n\n   two\n\n.. code:: sh\n\n   three\n"
    kinds = {words: kind for kind, _, words in outline(text, "a.rst")}
    wanted = {"Title =====": "heading", "one": "code", "two": "paragraph", "three": "code"}
    assert wanted.items() <= kinds.items()


@pytest.mark.parametrize("mark", "~`")
def test_an_underline_opens_no_fence(mark):
    section = f"Title\n{mark * 5}\n\nText.\n\n"
    assert [kind for kind, _, _ in outline(section * 2, "a.rst")] == ["heading", "paragraph"] * 2


def test_comments_and_docstrings_are_prose_and_strings_are_not():
    text = '# one\n# two\nx = "# no"\n\n\ndef f():\n    """Three.\n\n    >>> f()\n    """\n'
    assert outline(text, "a.py") == [
        ("paragraph", 1, "one two"),
        ("paragraph", 7, "Three."),
        ("code", 9, ">>> f()"),
    ]


MARKER = "stilltrue: ignore[link, path-reference] made  up"


@pytest.mark.parametrize(
    ("path", "text", "covered"),
    [
        ("a.md", f"<!-- {MARKER} -->\n\n- a\n- b\n\nc\n", [(1, 5)]),
        ("a.md", f"a <!-- {MARKER} -->\nb\n", [(1, 1)]),
        ("a.mdx", f"{{/* {MARKER} */}}\n\na\n", [(1, 3)]),
        ("a.md", f"`<!-- {MARKER} -->`\n\n```\n<!-- {MARKER} -->\n```\n", []),
        ("a.rst", f".. {MARKER}\n\na\nb\n\nc\n", [(1, 4)]),
        ("a.py", f"# {MARKER}\n\nx = 1\ny = 2\n", [(1, 3)]),
        ("a.py", f"x = 1  # {MARKER}\ny = 2\n", [(1, 1)]),
        ("a.py", f"x = '# {MARKER}'\n", []),
        ("a.ts", f"/* {MARKER} */\nlet x\n", [(1, 2)]),
    ],
)
def test_what_a_marker_covers(path, text, covered):
    found = list(markers(file_of(path, text)))
    assert [(marker.line, marker.last_line) for marker in found] == covered
    for marker in found:
        assert (marker.rules, marker.argument) == (("link", "path-reference"), "made up")

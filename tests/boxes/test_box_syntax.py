import pytest

from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.boxes.box_syntax import RULE
from tests.nodes.bundles import INDEX, MILESTONE, milestone

GATE = {"stilltrue.toml": '[[gate]]\nfiles = ["a.md"]\nsection = "Exit"\n'}


def check(text, finds, *more, **options):
    files = {"a.md": text} | dict(*more)
    return assert_rule(RULE, files, finds=finds, git=False, **options)


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("- [] a", "- [ ] a"),
        ("-[x] a", "- [x] a"),
        ("- [ ]a", "- [ ] a"),
        ("* [ x] a", "* [x] a"),
        ("-\u00a0[x] a", "- [x] a"),
        ("- [~] a", "- [~] a"),
        ("- [!] a", "- [!] a"),
        ("- [✓] a", "- [✓] a"),
        ("- [] if nothing matches", "- [] if nothing matches"),
    ],
)
def test_a_near_miss_is_mended_only_where_the_intent_is_plain(line, mended):
    check(f"## Exit\n\n{line}\n", ["a.md:3 drift"], GATE, fixed={"a.md": f"## Exit\n\n{mended}\n"})


def test_a_near_miss_is_advisory_where_nothing_counts_it():
    text = "## Exit\n- [x] a\n## Done (1/2)\n- [x] b\n- [~] c\n## Ideas\n- [~] d\n"
    check(text, ["a.md:5 drift", "a.md:7 drift advisory"], GATE, ok=2)


@pytest.mark.parametrize(
    ("text", "line"),
    [("```\n- [ ] a\n", 2), ("<div>\ntext\n- [ ] a\n", 3), ("- a\n</must>\ntext\n- [ ] b\n", 4)],
)
def test_swallowed_boxes(text, line):
    check(text, [f"a.md:{line} drift advisory"])


def test_a_blank_line_frees_boxes_from_a_lone_tag_and_keeps_crlf():
    text = "<details>\r\n<summary>More</summary>\r\n- [ ] a\r\n- [x] b\r\n"
    finds = ["a.md:3 drift advisory", "a.md:4 drift advisory"]
    check(text, finds, fixed={"a.md": text.replace("- [ ]", "\r\n- [ ]")})


@pytest.mark.parametrize(
    ("lines", "mended"),
    [
        ("* [ ] open\n", "- [ ] open\n"),
        ("1. [x] done\n", "1. [x] done\n"),
        ("<!--\n- [x] hidden\n-->\n", "<!--\n- [x] hidden\n-->\n"),
    ],
)
def test_a_line_that_only_add_or_only_github_counts(lines, mended):
    line = 8 if "hidden" in lines else 7
    files = INDEX | {MILESTONE: milestone(f"## EXIT\n- [x] a\n{lines}", "build")}
    fixed = {MILESTONE: milestone(f"## EXIT\n- [x] a\n{mended}", "build")}
    assert_rule(RULE, files, finds=[f"{MILESTONE}:{line} drift"], fixed=fixed, git=False)

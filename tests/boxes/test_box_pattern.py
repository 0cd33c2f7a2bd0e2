import pytest

from stilltrue.testing import assert_example, assert_rule
from stilltrue_rules.boxes.box_pattern import RULE

ONE = r'BOX = re.compile(r"^\s*[-*] \[(?P<mark>[ xX])\]")' + "\n"


def check(files, finds, **options):
    return assert_rule(RULE, files, finds=finds, git=False, **options)


def test_example():
    assert_example(RULE)


@pytest.mark.parametrize(
    "other",
    [
        r're.findall(r"^\s*- \[x\]", text, re.I)',
        r're.match(r"[-*+]\s+\[\s\]", line)',
        r're.match(r"- \[(.)\] (.*)", line)',
        r're.match(r"\s*(?:-|\*)\s*\[( |x)\]", line)',
        r're.sub(rf"^(- )\[ \] {name}", "", text)',
        'line.strip().startswith(("- [ ]", "- [x]"))',
        '"- [ ]" in line or "* [ ]" in line',
        'text.count("- [x] ")',
        'line.strip()[:5] == "- [ ]"',
        r'findall(r"- \[x\]", text)',
        r'_re.search(pattern=r"- \[x\]", string=text)',
    ],
)
def test_a_second_pattern_anywhere_in_the_package(other):
    files = {"p/__init__.py": "", "p/a.py": ONE, "p/sub/__init__.py": "", "p/sub/b.py": other}
    check(files, ["p/a.py:1 drift", "p/sub/b.py:1 drift"])


@pytest.mark.parametrize(
    "other",
    [
        r're.sub(r"\[[ xX]\]", "[x]", line, count=1)',
        'line.replace("[ ]", "[x]")',
        'lines.append("- [ ] " + title)',
        r'"""Counts `- \[x\]` lines."""',
        r're.search(r"- \[x\] I accept the terms", body)',
        r're.match(r"- \[(.*?)\]\((.*)\)", line)',
        '"[x]" in log',
        "BOX.match(line)",
    ],
)
def test_writing_a_box_is_not_recognising_one(other):
    check({"a.py": ONE + other}, [], ok=1)


def test_other_packages_and_tests_have_their_own():
    other = 'text.count("- [x]")'
    check({"p/a.py": ONE, "q/a.py": other, "p/test_a.py": other}, [], ok=2)


def test_a_constant_is_one_pattern_however_often_it_is_used():
    check({"a.py": 'P = r"- \\[[ x]\\]"\nre.match(P, a)\nre.findall(P, b)\n'}, [], ok=1)


def test_the_constants_of_a_class_are_patterns_too():
    code = 'class A:\n    DONE = r"- \\[x\\]"\n    def f(self): re.findall(self.DONE, t)\n'
    check({"a.py": ONE + code}, ["a.py:1 drift", "a.py:3 drift"])


def test_bare_brackets_are_patterns_where_both_states_are_counted():
    done = 're.findall(r"\\[x\\]", text)\n'
    check({"a.py": done}, [], ok=0)
    check({"a.py": done + done.replace("[x", "[ ")}, ["a.py:1 drift", "a.py:2 drift"])


def test_reading_the_mark_of_a_recognised_line_is_the_same_pattern():
    code = 'if line.startswith(("- [ ]", "- [x]")):\n    done = line.startswith("- [x]")\n'
    check({"a.py": code}, [], ok=1)


def test_an_exact_copy_is_advisory():
    check({"a.py": ONE, "b.py": ONE.replace('"', "'")}, ["b.py:1 drift advisory"], ok=1)


def test_a_file_that_does_not_parse_is_reported():
    assert "a.py:2 cannot be parsed" in check({"a.py": ONE + "def (\n"}, []).notices[0]

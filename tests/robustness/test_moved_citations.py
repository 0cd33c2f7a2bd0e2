"""A seeded property: a citation moved by insertions is repaired to the same text."""

import random

import pytest

from tests.robustness.shop import EFFORT, fixed

# What stands before the citations, and how each is written. Lists of like citations are the hard
# case, since a repaired one often takes the number that its neighbour had.
SHAPES = {
    "numbered": ("", "Point {n} is at `steps.py:{at}`.\n\n"),
    "paragraphs": ("", "See steps.py:{at}.\n\n"),
    "list": ("", "- see `steps.py:{at}`\n"),
    "table": ("| a | b |\n|---|---|\n", "| x | steps.py:{at} |\n"),
    "wrapped": ("", "and steps.py:{at},\n"),
    "bare": ("`steps.py` ", "`:{at}`, "),
}


def module(chance):
    """Functions whose lines are partly their own, and partly the same in all of them."""
    lines = []
    for number in range(6):
        lines += [f"def step_{number}(value):", "    if value is None:", "        return None"]
        lines += [f"    value = adjust(value, {number}, {n})" for n in range(chance.randint(1, 4))]
        lines += ["    return value", "", ""]
    return lines


@pytest.mark.parametrize("seed", range(EFFORT))
@pytest.mark.parametrize("shape", SHAPES)
def test_through_rounds_of_insertions_and_fixes(repo, shape, seed):
    chance = random.Random(f"{shape}{seed}")
    head, each = SHAPES[shape]
    lines = list(enumerate(module(chance)))
    worded = [identity for identity, text in lines if text]
    firsts = sorted(chance.sample(range(len(worded) - 4), 10))
    ranges = [(worded[first], worded[first + chance.choice((0, 0, 1, 4))]) for first in firsts]

    def code():
        return "".join(f"{text}\n" for _, text in lines)

    def guide():
        place = {identity: line for line, (identity, _) in enumerate(lines, 1)}
        numbers = ("-".join(str(place[end]) for end in dict.fromkeys(ends)) for ends in ranges)
        return head + "".join(each.format(n=n, at=at) for n, at in enumerate(numbers)) + "\n"

    repo.commit({"steps.py": code(), "guide.md": guide()})
    for turn in range(2):
        for count in range(chance.randint(1, 4)):
            new = chance.choice(("", "# A remark.", f"# Remark {turn}.{count}"))
            at = chance.randrange(len(lines))
            lines[at:at] = [(None, new)] * chance.randint(1, 2)
        chance.choice((repo.commit, repo.write))({"steps.py": code()})
        assert fixed(repo.root, unsafe=True).exit_code == 0, turn
        assert repo.read("guide.md") == guide(), turn
        repo.commit({})

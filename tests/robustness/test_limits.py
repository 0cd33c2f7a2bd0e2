"""Past a stated limit the answer is a quick exit 2; just inside it, the whole file is checked."""

import resource
from pathlib import Path

from stilltrue.syntax.inline import MAX_OPEN_BRACKETS
from stilltrue.syntax.markdown import MAX_LAZY_LINES
from stilltrue.workspace.disk import MAX_BYTES
from tests.robustness.shop import CART, FILES, checked

CLAIM = "`total` is `shop/cart.py:4`.\n"
PAGE = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")


def lists(depth):
    return "".join(f"{'  ' * level}- item\n" for level in range(depth)) + f"\n{CLAIM}"


def quotes(depth):
    return f"{'>' * depth} deep\n\n{CLAIM}"


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


PAST = {
    "huge.md": (CLAIM.ljust(MAX_BYTES + 1), "8 MiB"),
    "lists.md": (lists(50), "49 lists"),
    "quotes.md": (quotes(100), "99 quotes"),
    "abyss.md": (quotes(1_000_000), "99 quotes"),
    "brackets.md": ("[a" * 100_000 + CLAIM, f"{MAX_OPEN_BRACKETS:,} open brackets"),
    "lazy.md": ("> # a\nb\n" * 20_000 + CLAIM, f"{MAX_LAZY_LINES:,} lines"),
}


def test_each_limit_is_named_under_a_cap_on_memory_and_time(repo):
    repo.commit(FILES)
    repo.write({path: text for path, (text, _) in PAST.items()})
    with open(repo.root / "hole.md", "wb") as file:
        file.truncate(2**32)
    report = repo.report(preexec_fn=capped)
    said = {blocker["message"].split()[0]: blocker["message"] for blocker in report["blockers"]}
    assert (report["exit_code"], report["summary"]["drift"]) == (2, 0)
    assert said.keys() == {*PAST, "hole.md"}
    for path, (_, limit) in PAST.items():
        assert limit in said[path]
        assert limit in PAGE


def test_a_claim_at_the_end_of_a_document_just_inside_the_limits_is_checked(repo):
    inside = {"lists.md": lists(49), "quotes.md": quotes(99), "brackets.md": "[a" * 1000 + CLAIM}
    repo.commit({"shop/cart.py": CART} | inside)
    report = checked(repo.root)
    assert report.exit_code == 0
    assert {result.claim.path for result in report.results} >= inside.keys()


def test_a_cited_file_past_the_limit_is_unverified_now_and_in_history(repo):
    repo.commit({"now.py": "x = 1\n", "then.py": "#" * (MAX_BYTES + 2), "guide.md": ""})
    repo.commit({"guide.md": "See `now.py:1`.\n\nSee `then.py:1`.\n\n" + CLAIM})
    repo.write({"now.py": "#" * (MAX_BYTES + 1), "then.py": "x = 1\n", "shop/cart.py": CART})
    claims = [result.claim for result in checked(repo.root, select=("line-citation",)).results]
    assert [claim.verdict for claim in claims[:3]] == ["unverified", "unverified", "ok"]
    assert all("8 MiB" in claim.message for claim in claims[:2])


def test_no_number_is_too_large_to_answer(repo):
    numbers = ("999999999", "4-999999999", f"4-{10**12}", f"4-{'9' * 5000}", "9" * 5000)
    repo.commit(FILES | {"guide.md": "".join(f"See `shop/cart.py:{n}`.\n\n" for n in numbers)})
    report = repo.report("guide.md", "--select", "line-citation", preexec_fn=capped)
    assert [r["line"] for r in report["results"] if r["verdict"] == "drift"] == [1, 3, 5, 7]
    assert len(report["results"]) == 4

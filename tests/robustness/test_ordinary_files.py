"""A file as people really save it gives the result of a clean one."""

import re
from itertools import cycle
from unicodedata import normalize

import pytest

from stilltrue.testing import Scratch
from tests.robustness.shop import (
    CART,
    EXAMPLES,
    GUIDE,
    MOVED,
    REPAIRED,
    checked,
    findings,
    fixed,
)


def mixed(text):
    ends = cycle(("\r\n", "\n"))
    return re.sub("\n", lambda _: next(ends), text)


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mixed": mixed,
    "bom": lambda text: f"\ufeff{text}",
    "no-final-newline": lambda text: text.removesuffix("\n"),
}


def notepad(text):
    return "\ufeff" + mixed(text.removesuffix("\n"))


def places(report):
    return [(r.rule, r.claim.span, r.claim.verdict, r.waived) for r in report.results]


@pytest.mark.parametrize("rule", EXAMPLES)
def test_every_rules_example_however_it_is_saved(tmp_path, rule):
    reports = []
    for save in (str, notepad):
        repo = Scratch(tmp_path / save.__name__)
        for commit in EXAMPLES[rule].commits:
            files = {path: text and save(text) for path, text in commit.items() if path[0] != ":"}
            repo.commit(files, commit.get(":message", "Change"))
        reports.append(checked(repo.root, cache=False, select=(rule,)))
    assert places(reports[1]) == places(reports[0]) != []
    assert reports[1].blockers == reports[0].blockers


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_fix_keeps_the_way_that_a_file_was_saved(repo, saving):
    save = SAVINGS[saving]
    repo.commit({"shop/cart.py": CART, "guide.md": save(GUIDE)})
    repo.commit({"shop/cart.py": save(MOVED)})
    assert fixed(repo.root).exit_code == 0
    assert repo.read("guide.md") == save(REPAIRED)


def test_saving_everything_another_way_is_no_drift_and_hides_none(drifted):
    before = checked(drifted.root)
    drifted.commit({"shop/cart.py": notepad(MOVED), "docs/guide.md": notepad(GUIDE)})
    assert checked(drifted.root) == before


@pytest.mark.parametrize(
    ("document", "on_disk", "written"),
    [
        ("GUIDE.MD", "shop/cart.py", None),
        ("my docs/a guide.md", "my shop/the cart.py", None),
        ("文書/案内.md", "магазин/корзина.py", None),
        ("दस्तावेज़.md", "दुकान/गाड़ी.py", None),
        (normalize("NFD", "é.md"), normalize("NFD", "café/crème.py"), "café/crème.py"),
        ("guide.md", "café/crème.py", normalize("NFD", "café/crème.py")),
        ("-a [b]'\"*.md", "app/[id]/(group)/cart.py", None),
        ("caf\udce9.md", "shop/cart.py", None),
    ],
    ids=["upper", "spaces", "scripts", "marks", "nfd-file", "nfd-text", "punctuation", "latin-1"],
)
def test_names(repo, document, on_disk, written):
    def naming(text):
        return text.replace("shop/cart.py", written or on_disk)

    repo.commit({on_disk: CART.replace("#", "pass  #").replace(":4", ""), document: naming(GUIDE)})
    repo.commit({on_disk: "import math\nimport sys\n" + repo.read(on_disk)})
    report = checked(repo.root, select=("line-citation",))
    assert findings(report) == [f"{document}:3 drift", f"{document}:5 drift"]
    assert checked(repo.root, select=("line-citation",)) == report
    fixed(repo.root)
    assert repo.read(document) == naming(REPAIRED)


@pytest.mark.parametrize("coerced", [True, False], ids=["plain", "strict"])
def test_an_ascii_locale(repo, coerced):
    guide = GUIDE.replace("shop", "café")
    repo.commit({"café/cart.py": CART.replace("shop", "café"), "案内.md": guide})
    repo.commit({"café/cart.py": MOVED.replace("shop", "café")})
    env = {"LC_ALL": "C"} | ({} if coerced else {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert repo.run("check", "案内.md", env=env).stdout == repo.run("check", "案内.md").stdout
    assert repo.run("check", "--fix", env=env).returncode == 0
    assert repo.read("案内.md") == REPAIRED.replace("shop", "café")


@pytest.mark.parametrize("declared", ["", "# coding: latin-1"])
def test_latin_1_comments_are_checked_and_keep_their_bytes(repo, declared):
    def latin(text):
        return (
            text.replace('."""', f'."""  {declared}').replace("Applied", "Déjà").encode("latin-1")
        )

    repo.commit({"shop/cart.py": latin(CART), "guide.md": GUIDE})
    repo.commit({"shop/cart.py": latin(MOVED)})
    assert len(findings(checked(repo.root))) == 3
    assert fixed(repo.root).exit_code == 0
    assert (repo.root / "shop/cart.py").read_bytes() == latin(MOVED.replace(":4", ":6"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [(GUIDE.encode("utf-16"), "UTF-16"), (GUIDE.replace("\n", "\r").encode(), "CR alone")],
    ids=["utf-16", "cr"],
)
def test_a_document_that_is_not_text_is_named_with_the_cause(repo, data, cause):
    repo.commit({"shop/cart.py": CART, "guide.md": data})
    report = checked(repo.root)
    (blocker,) = report.blockers
    assert (report.exit_code, blocker.path) == (2, "guide.md")
    assert cause in blocker.message

import pytest

from stilltrue.app.catalogue import built_in
from stilltrue.testing import assert_example
from tests.generated_docs import FOLDER, pages

every_rule = pytest.mark.parametrize("rule", built_in(), ids=lambda rule: rule.id)


@every_rule
def test_the_page_is_complete(rule):
    docs = rule.docs
    assert all((docs.summary, docs.what, docs.why, docs.blind_spots, docs.precision))


@every_rule
def test_the_example_finds_what_the_page_says(rule):
    assert rule.docs.example.finds
    assert_example(rule)


def test_the_pages_in_the_manual_are_current():
    written = {path: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.md")}
    assert written == pages(), "run `make docs`"


def test_rule_lists_and_explains(folder):
    listed = folder.run("rule").stdout
    assert all(rule.id in listed for rule in built_in())
    assert "What it cannot see" in folder.run("rule", "line-citation").stdout
    unknown = folder.run("rule", "line-citations")
    assert (unknown.returncode, "`line-citation`" in unknown.stderr) == (2, True)

import json

from lsprotocol.converters import get_converter
from lsprotocol.types import PublishDiagnosticsParams

from tests.lsp.client import covered
from tests.lsp.sample import FILES, GUIDE, MOVED


def published(repo, *arguments):
    found = json.loads(repo.run("check", "--format", "lsp", *arguments).stdout)
    converter = get_converter()
    assert (
        converter.unstructure(converter.structure(found, list[PublishDiagnosticsParams])) == found
    )
    return {each["uri"]: each["diagnostics"] for each in found}


def test_ranges_count_utf16_units_after_the_byte_order_mark(repo):
    line = GUIDE.splitlines(keepends=True)[-1]
    repo.commit(FILES | {"guide.md": "\ufeff" + line})
    repo.commit({"shop/cart.py": MOVED})
    (found,) = published(repo)[(repo.root / "guide.md").as_uri()]
    assert covered(line, found["range"]) == "shop/cart.py:4-5"


def test_a_clean_run_is_an_empty_array_and_all_adds_hints(repo):
    repo.commit(FILES)
    assert published(repo) == {}
    assert {d["severity"] for own in published(repo, "--all").values() for d in own} == {4}


def test_a_blocker_without_a_file_stands_at_the_root(repo):
    repo.commit({"guide.md": "Nothing to check.\n"})
    (blocker,) = published(repo)[repo.root.as_uri()]
    assert (blocker["code"], blocker["severity"]) == ("no-claims", 1)

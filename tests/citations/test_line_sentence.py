"""What the sentence proves when history has nothing against a citation."""

import pytest

from tests.citations.store import PADDING, STORE, graded


def born(text, **expected):
    return graded({"store.py": STORE, "a.md": text + "\n"}, **expected)


@pytest.mark.parametrize(
    "text",
    [
        "`save_record` (`store.py:12-15`) writes it.",
        "`save_record` (`store.py:14`) renames.",
        "`write_atomically` at store.py:14 renames.",
        "store.py:19 (`RecordCache.evict_oldest`) drops one.",
        "`record_cache` (store.py:18) holds them.",
        "| Step | Where |\n|---|---|\n| `save_record` | store.py:12 |",
        "It renames (`store.py:14`, `write_atomically`).",
        "```python\n# store.py:13-14\npayload = ...\nwrite_atomically(path, payload)\n```",
        "**Source:** `store.py:12-15`\n\n```python\ndef save_record(record, ...):\n```",
    ],
)
def test_a_definition_a_statement_or_a_use_confirms(text):
    (result,) = born(text, finds=[]).results
    assert result.claim.basis == ("history", "subject")


@pytest.mark.parametrize(
    "text",
    [
        "Unlike `save_record`, reading is lazy (`store.py:7`).",
        "`store` (`store.py:7`) reads it.",
        "`missing_name` (`store.py:7`) reads it.",
        "The reader used by `save_record` (`store.py:7`) is lazy.",
        "`Archive.evict_oldest` (`store.py:7`) reads it.",
        "It is read at `store.py:7`, `save_record` writes it.",
        "Below `store.py:7`, add:\n\n```python\ndef save_record(record, path):\n```",
        "Source: `store.py:7`\n\n```sh\nwrite_atomically(path, payload)\n```",
    ],
)
def test_a_name_that_is_loose_or_has_no_place_never_refutes(text):
    (result,) = born(text, finds=[]).results
    assert result.claim.basis == ("history",)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("`save_record` (`store.py:{}`) writes it.", "6-9", "12-15"),
        ("`save_record` (`store.py:{}`) writes it.", "11-14", "12-15"),
        ("The `RETRY_LIMIT` constant at store.py:{} caps it.", "19", "3"),
        ("[`save_record`](store.py#L{}) writes it.", "6", "12"),
        ("---\nname: save_record\nsource: store.py#L{}\n---", "14", "12"),
    ],
)
def test_a_citation_that_was_wrong_from_birth_is_repaired_by_its_subject(text, wrong, right):
    line = text[: text.index("{")].count("\n") + 1
    fixed = {"a.md": text.format(right) + "\n"}
    born(text.format(wrong), finds=[f"a.md:{line} drift"], fixed=fixed)


@pytest.mark.parametrize(
    "text",
    [
        "`save_record` (`store.py:7-8`) writes it.",
        "`save_record` / `evict_oldest` (`store.py:3`) write it.",
        "## `save_record`\nSource: store.py:6",
        "The limit for `save_record` (`store.py:3`) is low.",
    ],
)
def test_a_repair_that_only_guesses_is_unsafe(text):
    line = text.count("\n") + 1
    (result,) = born(text, finds=[f"a.md:{line} drift"], fixed={"a.md": text + "\n"}).results
    assert not result.claim.fix.safe


@pytest.mark.parametrize("numbers", ["99", "20-99", "10", "9-7"])
def test_lines_that_hold_nothing_are_drift(numbers):
    born(f"See `store.py:{numbers}`.", finds=["a.md:1 drift"])


def test_a_count_from_zero_may_land_on_a_blank_line():
    born("It is defined in store.py, line 11 (0-indexed).", finds=[], ok=1)


def test_sphinx_includes_blank_lines_on_purpose_and_its_ranges_drift():
    text = ".. literalinclude:: store.py\n    :lines: {}\n"
    first = {"store.py": STORE, "a.rst": text.format("6-9, 11")}
    graded(first, finds=[], ok=2)
    first, fixed = first | {"a.rst": text.format("6-9")}, {"a.rst": text.format("36-39")}
    graded(first, {"store.py": PADDING + STORE}, finds=["a.rst:2 drift"], fixed=fixed)


def test_an_enclosing_block_supports_in_a_language_without_an_index():
    code = "def parseEntry (x) :=\n" + "".join(f"  let v{n} := {n}\n" for n in range(9))
    graded({"zip.lean": code, "a.md": "`parseEntry` (zip.lean:9) checks.\n"}, finds=[], ok=1)


def test_citations_between_two_that_slid_alike_slid_too():
    text = "`load_record` (store.py:6)\n\nIt parses at store.py:8.\n\n`save_record` (store.py:12)\n"
    finds = ["a.md:1 drift", "a.md:3 drift", "a.md:5 drift"]
    claim = graded({"store.py": PADDING + STORE, "a.md": text}, finds=finds).results[1].claim
    assert (claim.basis, claim.actual.start, claim.fix.safe) == (("neighbours",), 38, False)


def test_one_wrong_neighbour_condemns_nothing():
    born("`save_record` (store.py:3)\n\nIt parses at store.py:8.", finds=["a.md:1 drift"], ok=1)


def test_with_neither_witness_it_is_unverified_and_says_what_it_saw():
    text = "Unlike `save_record`, reading is lazy (`store.py:7`)."
    report = born(text, git=False, finds=["a.md:1 unverified"], blockers=["missing-history"])
    above, below, rejected = report.results[0].claim.evidence
    assert "`load_record` at 6-9" in above
    assert "`save_record` at 12-15" in below
    assert "`save_record` is not next to the citation" in rejected
    assert report.summary.checked == 0


def test_a_file_that_does_not_parse_is_unverified():
    files = {"store.py": STORE + "def broken(:\n", "a.md": "`load_record` (store.py:6)\n"}
    graded(files, finds=["a.md:1 unverified"])


TWINS = {"a/store.py": STORE, "b/store.py": STORE.replace("load_record", "read_row")}


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("`read_row` (store.py:6)", "b/store.py"),
        ("All in `b/store.py`.\n\nSee store.py:7.", "b/store.py"),
        ("Once `load_record` has it, we parse (store.py:8).", "a/store.py"),
    ],
)
def test_evidence_settles_an_ambiguous_name(text, path):
    (result,) = graded(TWINS | {"a/notes.md": text + "\n"}, finds=[]).results
    assert result.claim.cited.path == path


def test_nearness_does_not_settle_an_ambiguous_name():
    graded(TWINS | {"a/notes.md": "See store.py:7.\n"}, finds=["a/notes.md:1 unverified"])


def test_a_file_that_was_far_too_short_is_no_rival():
    files = {"store.py.d/store.py": "pass\n", "b/store.py": PADDING + STORE}
    graded(files | {"a.md": "See store.py:37.\n"}, finds=[], ok=1)


def test_a_method_of_another_class_does_not_confirm():
    code = STORE + "\n\nclass Archive:\n    def evict_oldest(self):\n        pass\n"
    text = "`Archive.evict_oldest` (store.py:{})\n"
    files = {"store.py": code, "a.md": text.format(19)}
    graded(files, finds=["a.md:1 drift"], unsafe=True, fixed={"a.md": text.format(25)})


@pytest.mark.parametrize(
    "text",
    [
        "```python\n# store.py:{}\ndef save_record(record, path):\n```\n",
        "\nFrom `store.py:{}`:\n\n```python\ndef save_record(record, path):\n```\n",
    ],
)
def test_an_excerpt_refutes_and_places_its_citation(text):
    files = {"store.py": STORE, "a.md": text.format("6-9")}
    graded(files, finds=["a.md:2 drift"], fixed={"a.md": text.format("12-15")})


def test_a_name_after_a_list_of_lines_refutes_none_of_them():
    born("`store.py:12,7` — `save_record`", finds=[], ok=2)


def test_a_range_across_two_code_spans_may_end_on_a_blank_line():
    born("It is read at `store.py:7`–`:10`.", finds=[], ok=2)


def test_a_rust_macro_is_named_as_it_is_called():
    code = "macro_rules! audit_line {\n    () => {};\n}\n" + "\n" * 9 + "audit_line!();\n"
    (result,) = graded({"a.rs": code, "a.md": "`audit_line!` (`a.rs:1`)\n"}, finds=[]).results
    assert result.claim.basis == ("history", "subject")


@pytest.mark.parametrize("line", ["# It was fetch_record.", "from disk import fetch_record"])
def test_a_comment_or_an_import_is_no_safe_place_for_a_name(line):
    files = {"store.py": f"{line}\n{STORE}", "a.md": "`fetch_record` (`store.py:14`)\n"}
    (result,) = graded(files, finds=["a.md:1 drift"]).results
    assert not result.claim.fix.safe


def test_a_bare_number_past_the_end_of_the_nearest_file_says_so():
    text = "Unlike `disk.py`, `store.py` reads it at `:700`."
    (result,) = born(text, finds=["a.md:1 unverified"]).results
    assert "`store.py` before it had no such line" in result.claim.message

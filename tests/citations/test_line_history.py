"""What history proves about a citation."""

import pytest

from stilltrue.testing import run_rule
from stilltrue_rules.citations.line_citation import RULE
from tests.citations.store import PADDING, STORE, graded

PLAIN = "The record is written in one step, so a crash loses nothing (`store.py:13-14`).\n"
START = {"store.py": STORE, "a.md": PLAIN}
SHIFT = {"store.py": PADDING + STORE}
SAVE = STORE[STORE.index("def save") : STORE.index("class ")]
DRIFT = ["a.md:1 drift"]


def at(place):
    return {"a.md": PLAIN.replace("store.py:13-14", place)}


def test_an_uncommitted_edit_counts():
    graded(START, uncommitted=SHIFT, finds=DRIFT, fixed=at("store.py:43-44"))


def test_a_new_citation_is_unmoved():
    report = graded({"store.py": STORE}, uncommitted={"a.md": PLAIN}, finds=[])
    assert report.summary.unmoved == 1


def test_a_repaired_citation_is_judged_from_its_repair():
    graded(START, SHIFT, at("store.py:43-44"), finds=[], ok=1)


@pytest.mark.parametrize(
    ("change", "where"),
    [
        ({"a.md": PLAIN.replace("loses nothing", "costs no data")}, "a.md:1"),
        ({"a.md": PLAIN.replace(" so a", "\nso a")}, "a.md:2"),
        ({"a.md": "Saving: see `./store.py:13–14`.\n"}, "a.md:1"),
        ({"a.md": None, "docs/b.md": PLAIN}, "docs/b.md:1"),
    ],
    ids=["reworded", "reflowed", "respelt", "renamed"],
)
def test_touching_the_document_does_not_launder_drift(change, where):
    graded(START, SHIFT, change, finds=[f"{where} drift"])


def test_the_same_number_into_another_file_is_a_new_citation():
    first = START | {"other.py": STORE}
    graded(first, {"other.py": PADDING + STORE}, at("other.py:13-14"), finds=[], ok=1)


def test_correcting_a_renamed_path_does_not_launder_its_numbers():
    renamed = {"store.py": None, "records.py": "import os\n" + STORE} | at("records.py:13-14")
    graded(START, renamed, finds=DRIFT, fixed=at("records.py:14-15"))


@pytest.mark.parametrize(
    "text",
    ["The steps are at store.py:{}, store.py:{} and store.py:{}.\n", "- see store.py:{}\n" * 3],
)
def test_a_fix_may_give_one_citation_the_number_that_its_neighbour_had(text):
    finds = DRIFT * 3 if text.startswith("The") else [f"a.md:{n} drift" for n in (1, 2, 3)]
    first = {"store.py": STORE, "a.md": text.format(7, 8, 9)}
    shift = {"store.py": "import os\n" + STORE}
    graded(first, shift, finds=finds, fixed={"a.md": text.format(8, 9, 10)})
    graded(first, shift, {"a.md": text.format(8, 9, 10)}, finds=[], ok=3)


def test_both_ends_of_a_range_are_checked():
    grown = STORE.replace("    write_at", "    check_free_space(path)\n    write_at")
    graded(START, {"store.py": grown}, finds=DRIFT, fixed=at("store.py:13-15"))


def test_an_edit_in_place_is_ok():
    edited = STORE.replace("(path, payload)", "(path, payload, mode=0o600)")
    graded(START, {"store.py": edited}, finds=[], ok=1)


def test_an_edit_in_place_is_drift_if_the_subject_left():
    text = {"a.md": "`write_atomically` (store.py:13-14) does it.\n"}
    edited = STORE.replace("write_atomically", "write_plainly")
    graded(START | text, {"store.py": edited}, finds=DRIFT)


def test_replaced_code_is_drift_with_a_pin_as_the_way_out():
    replaced = STORE.replace(SAVE, "def ping():\n    a = 1\n    b = 2\n    return 3\n\n\n")
    report = graded(START, {"store.py": replaced}, finds=DRIFT, fixed={"a.md": PLAIN})
    assert report.results[0].claim.fix.title.startswith("pin it")


def test_a_statement_is_not_snapped_to_its_function():
    text = "`save_record` (store.py:{}) renames.\n"
    first = {"store.py": STORE, "a.md": text.format(14)}
    graded(first, SHIFT, finds=DRIFT, fixed={"a.md": text.format(44)})


def test_history_is_not_followed_from_a_wrong_origin():
    first = {"store.py": STORE, "a.md": "`save_record` (store.py:6-9) writes it.\n"}
    claim = graded(first, SHIFT, finds=DRIFT).results[0].claim
    assert (claim.actual.start, claim.fix.safe) == (42, False)


@pytest.mark.parametrize(
    "text", ["See store.py:8-13.\n", "See store.py:7, which feeds `write_atomically`.\n"]
)
def test_history_alone_is_doubted_where_the_citation_looks_misplaced(text):
    graded({"store.py": STORE, "a.md": text}, SHIFT, finds=DRIFT, fixed={"a.md": text})


def test_code_that_was_duplicated_has_no_safe_fix():
    twice = {"store.py": PADDING + STORE + STORE}
    graded(START, twice, finds=DRIFT, fixed={"a.md": PLAIN})


@pytest.mark.parametrize("committed", [True, False])
def test_a_renamed_file_is_followed(committed):
    change = {"store.py": None, "records.py": "import os\n" + STORE}
    commits, edits = ([START, change], None) if committed else ([START], change)
    graded(*commits, uncommitted=edits, finds=DRIFT, fixed=at("records.py:14-15"))


def test_a_file_that_became_two_copies_has_no_safe_fix():
    copies = {"store.py": None, "a/records.py": STORE, "b/records.py": STORE}
    graded(START, copies, finds=DRIFT, fixed={"a.md": PLAIN})


def test_a_link_left_behind_by_its_document_is_drift():
    text = "It is written in [one step]({}store.py#L13-L14), so a crash loses nothing.\n"
    moved = {"a.md": None, "docs/a.md": text.format("")}
    first = {"store.py": STORE, "a.md": text.format("")}
    graded(first, moved, finds=["docs/a.md:1 drift"], fixed={"docs/a.md": text.format("../")})


def test_a_definition_renamed_in_place_is_drift():
    text = {"a.md": "`save_record` (store.py:12-15) does it.\n"}
    graded(START | text, {"store.py": STORE.replace("save_record", "keep_record")}, finds=DRIFT)


def test_pinning_one_citation_leaves_the_repair_of_its_neighbour_alone(repo):
    text = "It is read at store.py:7 and written at store.py:13-14.\n"
    commit = repo.commit({"store.py": STORE, "a.md": text})
    repo.commit({"store.py": "import os\n" + STORE.replace(SAVE, "")})
    repo.write({"a.md": text.replace(":7", ":8").replace("14", f"14@{commit[:10]}")})
    assert verdicts(repo.root) == ["ok", "ok"]


def test_code_is_followed_into_another_file():
    split = {"store.py": STORE.replace(SAVE, ""), "saving.py": SAVE}
    graded(START, split, finds=DRIFT, fixed=at("saving.py:2-3"))


def test_a_twin_that_another_file_already_had_is_no_safe_place():
    second = {"store.py": STORE.replace(SAVE, ""), "saving.py": "import os\n" + SAVE}
    graded(START | {"saving.py": SAVE}, second, finds=DRIFT, fixed={"a.md": PLAIN})


def test_a_citation_near_the_name_of_a_commit_has_no_safe_fix(repo):
    commit = repo.commit({"store.py": STORE})
    repo.commit({"a.md": f"As of {commit[:8]}, store.py:13 serialises.\n"})
    repo.commit(SHIFT)
    (result,) = run_rule(RULE, repo.root).results
    assert result.claim.actual.start == 43 and not result.claim.fix.safe


def test_a_newer_namesake_makes_the_fix_unsafe_and_spells_the_path_out():
    first = {"old/store.py": STORE, "a.md": PLAIN}
    second = {"old/store.py": PADDING + STORE, "new/store.py": STORE}
    graded(first, second, finds=DRIFT, fixed={"a.md": PLAIN})
    graded(first, second, finds=DRIFT, unsafe=True, fixed=at("old/store.py:43-44"))


def test_a_newer_namesake_at_the_root_takes_nothing_from_an_unmoved_citation():
    first = {"old/store.py": STORE, "a.md": PLAIN}
    graded(first, {"store.py": PADDING}, finds=[], ok=1)
    second = {"store.py": PADDING, "old/store.py": PADDING + STORE}
    graded(first, second, finds=DRIFT, unsafe=True, fixed=at("old/store.py:43-44"))


def test_a_deleted_file_is_drift():
    graded(START, {"store.py": None}, finds=DRIFT, fixed={"a.md": PLAIN})


def verdicts(root):
    return [result.claim.verdict for result in run_rule(RULE, root).results]


@pytest.mark.parametrize(
    "text",
    [
        "`save_record` (`store.py:{line}@{commit}`)",
        "`save_record` (`{commit}:store.py:{line}`)",
        "`save_record` (`store.py:{line}` at `{commit}`)",
        "<!-- stilltrue: as-of {commit} -->\n\n`save_record` (`store.py:{line}`)",
        "[`save_record`](https://github.com/acme/shop/blob/{commit}/store.py#L{line})",
    ],
)
def test_a_pin_is_graded_at_its_commit(repo, text):
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    commit = repo.commit({"store.py": STORE})[:9]
    both = {f"{line}.md": text.format(line=line, commit=commit) for line in (12, 6)}
    repo.commit(SHIFT | both)
    assert verdicts(repo.root) == ["ok", "drift"]


def test_a_pin_may_name_a_tag(repo):
    repo.commit({"store.py": STORE})
    repo.git("tag", "v1.0")
    repo.commit(SHIFT | {"a.md": "`save_record` is at store.py:12@v1.0.\n"})
    assert verdicts(repo.root) == ["ok"]


def test_a_pin_to_an_unknown_commit_is_unverified():
    graded({"store.py": STORE} | at("store.py:13@abcdef1"), finds=["a.md:1 unverified"])


def test_a_citation_keeps_its_origin_through_a_merge(repo):
    repo.commit({"store.py": STORE})
    repo.git("switch", "--create", "docs")
    repo.commit({"a.md": PLAIN})
    repo.git("switch", "main")
    repo.commit(SHIFT)
    repo.git("merge", "docs", "--no-edit")
    assert verdicts(repo.root) == ["drift"]


def test_in_a_shallow_clone_nothing_is_ok_on_history_s_word(repo, tmp_path):
    repo.commit(START | {"b.md": "`save_record` (store.py:12)\n"})
    repo.commit({"notes.txt": "later"})
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    report = run_rule(RULE, tmp_path / "shallow")
    assert [(r.claim.verdict, r.claim.basis) for r in report.results] == [
        ("unverified", ()),
        ("ok", ("subject",)),
    ]
    assert "fetch-depth: 0" in report.blockers[0].message

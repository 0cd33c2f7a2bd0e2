import json
import subprocess
import sys

import pytest

from tests.conftest import Repo
from tests.lsp.client import Editor, applied, covered
from tests.lsp.sample import CODE, FILES, GUIDE, MOVED, ON_CITATION, REPAIRED

ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4


def summary(editor, path):
    return [(found["severity"], found["code"]) for found in editor.diagnostics(path)]


def edits_of(action):
    (change,) = action["edit"]["documentChanges"]
    return change["edits"]


def test_an_unsaved_edit_of_code_marks_both_ends_until_it_is_discarded(cited, start):
    editor = start()
    assert editor.offers["positionEncoding"] == "utf-16"
    editor.open("shop/cart.py")
    assert summary(editor, "guide.md") == summary(editor, "shop/cart.py") == []

    editor.type("shop/cart.py", MOVED)
    (found,) = editor.diagnostics("guide.md")
    assert (found["severity"], found["code"]) == (ERROR, "line-citation")
    assert covered(GUIDE, found["range"]) == "shop/cart.py:4-5"
    assert covered(MOVED, found["relatedInformation"][0]["location"]["range"]).startswith("def ")
    (hint,) = editor.diagnostics("shop/cart.py")
    assert (hint["severity"], hint["range"]["start"]["line"]) == (HINT, 5)
    assert "guide.md:3" in hint["message"]

    editor.close("shop/cart.py")
    editor.until(lambda: summary(editor, "guide.md") == summary(editor, "shop/cart.py") == [])
    assert cited.report()["exit_code"] == 0, "unsaved text reached the command through the cache"


def test_a_document_is_checked_as_typed_even_before_its_first_save(cited, start):
    editor = start()
    editor.type("new/notes.md", "Form\ffeed\u2028here.\n\n`total` is at `shop/cart.py:40`.\n")
    (found,) = editor.diagnostics("new/notes.md")
    assert covered(editor.texts["new/notes.md"], found["range"]) == "shop/cart.py:40"
    for number in range(30, 3, -1):
        editor.type("new/notes.md", f"`total` is at `shop/cart.py:{number}`.\n", wait=number == 4)
    assert summary(editor, "new/notes.md") == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_fixes(repo, start, line_end):
    twice = (GUIDE + "\nAgain, `total` is `shop/cart.py:4`.\n").replace("\n", line_end)
    repaired = twice.replace("4-5", "6-7").replace(":4`", ":6`")
    repo.commit(FILES | {"guide.md": twice})
    editor = start()
    editor.type("shop/cart.py", MOVED)
    (from_code,) = editor.actions("shop/cart.py")
    assert applied(twice, edits_of(from_code)) == repaired
    assert editor.actions("shop/cart.py", only=["source.fixAll"]) == []

    editor.open("guide.md")
    (quick,) = editor.actions("guide.md", line=2, only=["quickfix"])
    assert quick["isPreferred"]
    assert quick["diagnostics"] == editor.diagnostics("guide.md")[:1]
    assert quick["edit"]["documentChanges"][0]["textDocument"]["version"] == 1
    assert applied(twice, edits_of(quick)) == twice.replace("4-5", "6-7")
    (everything,) = editor.actions("guide.md", only=["source.fixAll"])
    assert applied(twice, edits_of(everything)) == repaired

    editor.type("guide.md", repaired)
    assert summary(editor, "guide.md") == []
    assert repo.git("status", "--porcelain") == ""


def test_a_fix_for_a_closed_file_comes_from_the_disk_as_it_is_now(cited, start):
    editor = start()
    editor.type("shop/cart.py", MOVED)
    cited.write({"guide.md": "Preface.\n\n" + GUIDE})
    (action,) = editor.actions("shop/cart.py")
    assert applied(cited.read("guide.md"), edits_of(action)) == "Preface.\n\n" + REPAIRED


def test_hover_definition_and_lens(cited, start):
    editor = start()
    editor.open("guide.md")
    shown = editor.ask("hover", "guide.md", position=ON_CITATION)
    assert "```py\ndef total(items):\n    return sum" in shown["contents"]["value"]
    assert editor.ask("hover", "guide.md", position={"line": 0, "character": 3}) is None

    editor.type("shop/cart.py", MOVED, wait=False)
    (place,) = editor.ask("definition", "guide.md", position=ON_CITATION)
    assert place["uri"] == editor.uri("shop/cart.py")
    assert covered(MOVED, place["range"]) == CODE[CODE.index("def") :]

    (lens,) = editor.ask("codeLens", "shop/cart.py")
    assert lens["range"]["start"]["line"] == 5
    assert lens["command"].pop("title").startswith("cited by guide.md:3")
    editor.request("workspace/executeCommand", lens["command"])
    (opened,) = editor.until(lambda: editor.told("window/showDocument"))
    assert covered(GUIDE, opened["selection"]) == "shop/cart.py:4-5"


def test_code_in_a_hover_cannot_close_its_fence(repo, start):
    code = 'def total():\n    """\n```\n![](x.png)\n    """\n'
    repo.commit({"cart.py": code, "guide.md": "`total` is `cart.py:1-5`.\n"})
    editor = start()
    editor.open("guide.md")
    shown = editor.ask("hover", "guide.md", position={"line": 0, "character": 14})
    assert f"````py\n{code}````" in shown["contents"]["value"]


def test_an_editor_without_lenses_or_versioned_edits(cited, start):
    editor = start(capabilities={})
    editor.open("shop/cart.py")
    assert summary(editor, "shop/cart.py") == [(HINT, "cited")]
    editor.type("shop/cart.py", MOVED)
    (action,) = editor.actions("shop/cart.py")
    assert applied(GUIDE, action["edit"]["changes"][editor.uri("guide.md")]) == REPAIRED


def test_a_waived_finding_is_a_hint_in_an_open_file_and_has_no_fix(repo, start):
    marker = "<!-- stilltrue: ignore-file[line-citation] an old layout -->\n"
    repo.commit(FILES | {"old.md": marker + GUIDE})
    editor = start()
    editor.type("shop/cart.py", MOVED)
    assert summary(editor, "old.md") == []
    editor.open("old.md")
    assert summary(editor, "old.md") == [(HINT, "line-citation")]
    assert "an old layout" in editor.diagnostics("old.md")[0]["message"]
    assert editor.actions("old.md", line=3) == []


def test_the_newest_active_warnings_of_an_open_file_are_information(cited, start):
    for number in range(7):
        message = f"Change\n\nWarn: mind step {number}\nRecord-Id: r-step0{number}"
        cited.commit({"shop/cart.py": f"{CODE}# {number}\n"}, message)
    editor = start()
    editor.open("shop/cart.py")
    assert summary(editor, "shop/cart.py") == [(INFORMATION, "record")] * 6
    newest, *_, rest = (found["message"] for found in editor.diagnostics("shop/cart.py"))
    assert ("mind step 6" in newest, rest.split(";")[0]) == (True, "2 older warnings")

    cited.commit({}, "Lift\n\nSupersedes: r-step06")
    editor.until(lambda: "mind step 5" in editor.diagnostics("shop/cart.py")[0]["message"])


def test_configuration_is_reloaded_and_a_broken_one_does_not_look_clean(cited, start):
    editor = start()
    editor.type("shop/cart.py", MOVED)
    cited.write({"stilltrue.toml": "exclood = []\n"})
    editor.until(lambda: summary(editor, "shop/cart.py") == [(ERROR, "configuration")])
    editor.type("shop/cart.py", MOVED + "\n")
    (message,) = editor.told("window/showMessage")
    assert "exclood" in message["message"]
    cited.write({"stilltrue.toml": 'exclude = ["guide.md"]\n'})
    editor.until(lambda: summary(editor, "shop/cart.py") == [])
    assert summary(editor, "guide.md") == []


def test_the_baseline_is_reloaded(cited, start):
    cited.commit({"far.md": "See `elsewhere/unknown.py:3`.\n"})
    editor = start()
    editor.open("far.md")
    assert summary(editor, "far.md") == [(WARNING, "line-citation")]
    assert cited.run("baseline", "add", "--reason", "another project").returncode == 0
    editor.until(lambda: summary(editor, "far.md") == [(HINT, "line-citation")])


def test_a_change_of_head_is_noticed(cited, start):
    cited.git("switch", "--quiet", "--create", "moved")
    cited.commit({"shop/cart.py": MOVED})
    editor = start()
    editor.until(lambda: summary(editor, "guide.md"))
    cited.git("switch", "--quiet", "main")
    editor.until(lambda: not summary(editor, "guide.md"))


def test_a_file_that_changes_on_disk_is_noticed(cited, start):
    watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    editor = start(capabilities=watching)
    editor.open("guide.md")
    assert editor.told("client/registerCapability")
    cited.write({"shop/cart.py": MOVED})
    change = {"uri": editor.uri("shop/cart.py"), "type": 2}
    editor.notify("workspace/didChangeWatchedFiles", {"changes": [change]})
    editor.until(lambda: summary(editor, "guide.md"))

    cited.write({"shop/cart.py": CODE})  # This time nobody says so.
    editor.type("guide.md", GUIDE + "\n")
    editor.until(lambda: not summary(editor, "guide.md"))


def test_paths_are_spelled_as_the_editor_spells_them(repo, start, tmp_path):
    repo.commit({"shop/cart.py": CODE, "docs é/a b#1.md": GUIDE})
    (link := tmp_path / "through a link").symlink_to(repo.root)
    editor = start(root=link)
    editor.type("shop/cart.py", MOVED)
    assert summary(editor, "docs é/a b#1.md") == [(ERROR, "line-citation")]


def test_a_folder_of_clones_and_files_from_elsewhere(start, tmp_path):
    for name in ("work/one", "work/two", "library"):
        Repo(tmp_path / name).commit(FILES)
    editor = start(root=tmp_path, folders=[tmp_path / "work"])
    editor.type("library/shop/cart.py", MOVED, wait=False)
    editor.type("work/one/.git/COMMIT_EDITMSG", "Change\n", wait=False)
    editor.type("work/one/shop/cart.py", MOVED)
    editor.open("work/two/guide.md")
    marked = [uri for uri, sent in editor.published.items() if sent["diagnostics"]]
    assert marked == [editor.uri("work/one/guide.md"), editor.uri("work/one/shop/cart.py")]
    assert editor.ask("hover", "library/shop/cart.py", position=ON_CITATION) is None


def test_a_plugin_that_prints_does_not_corrupt_the_protocol(cited, start, tmp_path):
    (plugin := tmp_path / "loud.py").write_text(
        "from stilltrue import *\n"
        "print('loading', flush=True)\n"
        "RULE = Rule('loud', Docs(''), lambda _: [Blocker('loud', 'hello', 'guide.md', 3)])\n"
    )
    editor = start("--plugin", plugin)
    editor.open("guide.md")
    assert summary(editor, "guide.md") == [(ERROR, "loud")]


def test_nothing_is_published_after_a_shutdown(cited):
    with Editor(cited.root, env=cited.environment()) as editor:
        editor.open("shop/cart.py")
        editor.type("shop/cart.py", MOVED, wait=False)
        editor.shut_down(linger=0.5)
    assert "result" in editor.received[-1]
    assert editor.unread() == []


def test_the_server_and_the_format_agree(cited, start):
    cited.write({"shop/cart.py": MOVED})
    editor = start()
    editor.until(lambda: editor.diagnostics("guide.md"))
    assert json.loads(cited.run("check", "--format", "lsp").stdout) == [
        {"uri": editor.uri("guide.md"), "diagnostics": editor.diagnostics("guide.md")}
    ]


def test_without_the_extra_the_command_says_what_to_install():
    script = "import sys; sys.modules['pygls'] = None; import stilltrue.__main__"
    done = subprocess.run([sys.executable, "-c", script, "lsp"], capture_output=True, text=True)
    assert done.returncode == 2
    assert 'pip install ".[lsp]"' in done.stderr

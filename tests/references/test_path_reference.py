import subprocess
import unicodedata

import pytest

from stilltrue.testing import Scratch, assert_rule, describe, run_rule
from stilltrue_rules.citations.references.path_reference import RULE

NET = "def open_socket(host):\n    socket = Socket(host, timeout=5)\n    return handshake(socket)\n"
MOVE = {"src/net.py": None, "src/wire.py": NET}
DELETE = {"src/net.py": None}
RENAME = {"src/net.py": NET.replace("open_socket", "dial")}


def after(change, files, **expected):
    return assert_rule(RULE, {"src/net.py": NET, **files}, change, **expected)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "See `src/net.py`.\r\n"),
        ("a.md", "See src/net.py."),
        ("a.md", "See _net.py_."),
        ("a.md", "Run `python src/net.py --help`."),
        ("docs/a.md", "See `../src/net.py`."),
        ("a.rst", "See :file:`src/net.py`."),
        ("a.mdx", "<Note>`net.py`</Note>"),
        ("AGENTS.md", "Read /home/me/app/src/net.py first."),
        ("b.py", '"""Mirrors ``src/net.py``."""\n'),
        ("b.go", "package b // Mirrors net.py.\n"),
    ],
)
def test_a_renamed_file_is_followed(path, text):
    fixed = {path: text.replace("net.py", "wire.py")}
    after(MOVE, {path: text}, finds=[f"{path}:1 drift"], fixed=fixed)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "```\nsrc/net.py\n```"),
        ("a.md", "[src/net.py](src/net.py)"),
        ("a.md", "https://example.com/src/net.py"),
        ("a.md", "`src/net.py:3`, `src/net.py::run` and `src/net.py#L3`"),
        ("a.md", "`*net.py`, `{a}/net.py`, `other/net.py`, `net.py.bak` and `never.py`"),
        ("a.md", "<!-- src/net.py -->"),
        ("a.md", "`owner/project@1234567`"),
        ("b.py", 'PATH = "src/net.py"\nTEXT = """\nsrc/net.py\n"""\n'),
        ("CHANGELOG.md", "`src/net.py`"),
    ],
)
def test_what_is_not_a_claim(path, text):
    after(MOVE, {path: text}, finds=[], ok=0)


def test_what_exists_is_ok_and_has_a_target():
    files = {"src/net.py": NET, "a.md": "`net.py`, `src/`, `open_socket()` and `socket`"}
    report = assert_rule(RULE, files, git=False, finds=[])
    assert [r.claim.target for r in report.results] == ["src/net.py", "src", "src/net.py"]
    assert "no git history" in report.notices[0]


@pytest.mark.parametrize("name", ["दुकान/गाड़ी.py", unicodedata.normalize("NFD", "café/crème.py")])
def test_paths_in_other_scripts(name):
    assert_rule(RULE, {name: NET, "a.md": f"See {name}."}, {name: None}, finds=["a.md:1 drift"])


@pytest.mark.parametrize("token", ["src/net.py", "open_socket"])
def test_text_written_with_or_after_the_removal_is_no_claim(token):
    assert_rule(
        RULE,
        {"src/net.py": NET, "a.md": "# Notes\n"},
        {**DELETE, "a.md": f"# Notes\n\nGoodbye `{token}`.\n"},
        {"b.md": f"Goodbye `{token}`.\n"},
        uncommitted={"c.md": f"Goodbye `{token}`.\n"},
        finds=[],
    )


@pytest.mark.parametrize("token", ["src/net.py", "open_socket"])
def test_a_claim_outlives_rewording_and_a_renamed_document(token):
    text = f"# Notes\n\nEvery connection to a server is made through `{token}`, with a timeout.\n"
    text += "\nMore text.\n" * 20
    assert_rule(
        RULE,
        {"src/net.py": NET, "a.md": text},
        DELETE,
        {"a.md": None, "b.md": text.replace("Every", "Each")},
        finds=["b.md:3 drift"],
    )


@pytest.mark.parametrize(
    ("change", "fixed"), [(MOVE, "`src/wire.py` `open_socket`"), (RENAME, "`src/net.py` `dial`")]
)
def test_an_uncommitted_change_counts(change, fixed):
    files = {"src/net.py": NET, "a.md": "`src/net.py` `open_socket`"}
    assert_rule(RULE, files, uncommitted=change, finds=["a.md:1 drift"], fixed={"a.md": fixed})


def test_a_renamed_folder_is_followed():
    change = {"src/io/disk.py": None, "src/store/disk.py": NET}
    files = {"src/io/disk.py": NET, "a.md": "`src/io/`"}
    after(change, files, finds=["a.md:1 drift"], fixed={"a.md": "`src/store/`"})


@pytest.mark.parametrize(
    ("written", "pinned"),
    [("src/net.py", "src/net.py"), ("open_socket", "src/net.py::open_socket")],
)
def test_what_is_gone_can_be_pinned(repo, written, pinned):
    commit = repo.commit({"src/net.py": NET, "a.md": f"`{written}`"})
    repo.commit(DELETE)
    assert repo.run("check", "--fix", "--unsafe-fixes").returncode == 0
    assert repo.read("a.md") == f"`{pinned}@{commit[:10]}`"


def test_pins_are_graded_at_their_commit(repo):
    commit = repo.commit({"src/net.py": NET})
    files = {
        "a.md": f"src/wire.py@{commit} src/wire.py@1234567",
        "b.md": f"<!-- stilltrue: as-of {commit} -->\n\n`src/net.py`",
    }
    repo.commit({**MOVE, **files})
    verdicts = [result.claim.verdict for result in run_rule(RULE, repo.root).results]
    assert verdicts == ["drift", "unverified", "ok"]


def test_a_common_name_fails_only_in_text_for_maintainers():
    files = {"setup.cfg": "[a]\n", "a.md": "Edit `setup.cfg`.", "CONTRIBUTING.md": "`setup.cfg`"}
    after({"setup.cfg": None}, files, finds=["a.md:1 drift advisory", "CONTRIBUTING.md:1 drift"])


def test_a_file_that_is_now_built_is_no_claim():
    after({**DELETE, ".gitignore": "net.py\n"}, {"a.md": "`src/net.py`"}, finds=[])


@pytest.mark.parametrize(
    ("change", "path", "text"),
    [
        (DELETE, "a.md", "The legacy `src/net.py` is deprecated."),
        (DELETE, "docs/migrating-to-2.md", "`open_socket`"),
        (DELETE, "a.md", "`open_socket`\n\n```\ndef open_socket(): ...\n```"),
        (MOVE, "a.md", "Extracted from `src/net.py`."),
        (MOVE, "a.md", "`src/net.py` → `src/wire.py`"),
        (RENAME, "a.md", "Say `open_socket`? No.\nSay `dial`."),
        (MOVE, "examples/chat.md", "> Added src/net.py\n> a\n> b\n> c\n"),
        (MOVE, "blog/hello.md", "`src/net.py`"),
    ],
)
def test_what_may_tell_of_the_past_is_advisory(change, path, text):
    after(change, {path: text}, finds=[f"{path}:1 drift advisory"], fixed={path: text})


@pytest.mark.parametrize("text", ["Move `src/net.py` soon.", "> Applied edit to src/net.py"])
def test_a_sentence_about_the_change_is_not_rewritten(text):
    after(MOVE, {"a.md": text}, finds=["a.md:1 drift"], fixed={"a.md": text})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "Call `open_socket`."),
        ("a.md", "Call `net.open_socket(host)`."),
        ("a.rst", "Call :func:`~src.net.open_socket`."),
        ("b.py", "# Call `open_socket`.\n"),
    ],
)
def test_a_renamed_definition_is_followed(path, text):
    fixed = {path: text.replace("open_socket", "dial")}
    after(RENAME, {path: text}, finds=[f"{path}:1 drift"], fixed=fixed)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (
            "a.ts",
            "class A {\n  async OldName(n: number): Promise<void> {\n    go(n);\n  }\n}\n",
        ),
        ("a.js", "exports.OldName = function (n) {\n  return go(n);\n};\n"),
        ("a.go", "package a\n\nfunc (p *Pool) OldName() {\n\tgo run()\n}\n"),
        ("a.rs", "pub(crate) struct OldName {\n    size: usize,\n}\n"),
        (
            "A.java",
            "class A {\n  public List<String> OldName(int n) {\n    return go(n);\n  }\n}\n",
        ),
        ("a.cs", "public sealed record OldName(int Size);\n"),
        ("a.c", "static int OldName(void) {\n  return go();\n}\n"),
        ("a.rb", "module OldName\n  include Base\nend\n"),
        ("a.sh", "OldName() {\n  echo done\n}\n"),
    ],
)
def test_names_in_every_language(path, code):
    change = {path: code.replace("OldName", "NewName")}
    files = {path: code, "a.md": "`OldName`"}
    after(change, files, finds=["a.md:1 drift"], fixed={"a.md": "`NewName`"})


@pytest.mark.parametrize(
    "left",
    [{"b.py": NET}, {"b.py": "from lib import open_socket\n"}, {"a.svelte": "open_socket()"}],
)
def test_a_name_that_lives_on_is_not_gone(left):
    after({**DELETE, **left}, {"a.md": "`open_socket`"}, finds=[])


def test_a_comment_does_not_keep_a_name_alive():
    after(DELETE, {"a.md": "`open_socket`", "b.py": "# open_socket\n"}, finds=["a.md:1 drift"])


def test_the_next_definitions_comment_makes_no_two_alike():
    below = "\n" + "# Serves each request in turn, and never returns.\n" * 9 + "def serve(): ...\n"
    other = "def read_limits(path):\n    return load(path).limits\n"
    files = {"src/net.py": NET + below, "a.md": "`open_socket`"}
    change = {"src/net.py": other + below}
    after(change, files, finds=["a.md:1 drift"], fixed={"a.md": "`open_socket`"})


@pytest.mark.parametrize("folder", ["docs-archive", ".tasks-v2-archive"])
def test_an_archive_is_dated_under_its_other_names(folder):
    files = {f"{folder}/a.md": "`src/net.py`", "zip-archive/a.md": "`src/net.py`"}
    after(DELETE, files, finds=["zip-archive/a.md:1 drift"])


def test_a_straggler_does_not_hide_a_rename_but_makes_its_fix_unsafe():
    files = {"a.md": "`open_socket`", "b.py": "open_socket()\n"}
    after(RENAME, files, finds=["a.md:1 drift"], fixed={"a.md": "`open_socket`"})


@pytest.mark.parametrize(
    ("path", "code", "text"),
    [
        ("b.py", "def get(): ...\n", "`get`"),
        ("tests/b.py", "class MyModel: ...\n", "`MyModel`"),
        ("b.py", "def safe_join(): ...\n", "`other.security.safe_join`"),
    ],
)
def test_a_namesake_is_no_claim(path, code, text):
    after({path: None}, {path: code, "a.md": text}, finds=[])


def test_a_shallow_clone_says_what_it_cannot_see(repo, tmp_path):
    repo.commit({"src/net.py": NET, "a.md": "`src/net.py` `open_socket`"})
    repo.commit(DELETE)
    clone = Scratch(tmp_path / "clone", git=False)
    clone.git("clone", "--quiet", "--depth=1", repo.root.as_uri(), ".")
    report = run_rule(RULE, clone.root)
    assert (report.results, "shallow" in report.notices[0]) == ((), True)
    clone.git("fetch", "--quiet", "--unshallow")
    assert list(map(describe, run_rule(RULE, clone.root).results)) == ["a.md:1 drift"] * 2


def test_a_partial_clone_says_what_it_cannot_see(repo, tmp_path):
    repo.commit({"src/net.py": NET, "a.md": "`src/net.py` `open_socket`"})
    repo.commit({**DELETE, "a.md": "See `src/net.py` `open_socket`"})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = Scratch(tmp_path / "clone", git=False)
    lazily = {key: value for key, value in clone.environment().items() if "LAZY" not in key}
    command = ["git", "clone", "--quiet", "--filter=blob:none", repo.root.as_uri(), clone.root]
    subprocess.run(command, env=lazily, check=True)
    report = run_rule(RULE, clone.root)
    assert "lacks old versions" in report.notices[0]
    assert "missing-history" in [blocker.kind for blocker in report.blockers]


def test_an_import_path_is_no_folder():
    files = {"packages/lib/core/a.py": NET, "packages/docs/a.md": "Import `lib/core`."}
    after({"packages/lib/core/a.py": None, "packages/lib/src/core/a.py": NET}, files, finds=[])


def test_the_prefix_of_a_family_of_names_is_not_gone():
    family = "".join(f"def open_socket_{verb}(): ...\n" for verb in ("start", "stop", "init"))
    files = {"b.py": family, "a.md": "The `open_socket` functions."}
    after({"src/net.py": NET.replace("open_", "_open_")}, files, finds=[])
    after(RENAME, files, finds=["a.md:1 drift"])


def test_a_file_that_has_its_own_former_name_is_advisory():
    text = f"# This is net.py by another author.\n{NET}"
    change = {"src/net.py": None, "src/our_net.py": text}
    after(change, {"src/net.py": text}, finds=["src/our_net.py:1 drift advisory"])


@pytest.mark.parametrize(
    ("document", "finding"), [("README.md", "drift"), ("docs/a.md", "drift advisory")]
)
def test_a_generic_name_is_doubted_only_in_a_manual(document, finding):
    files = {"mkdocs.yml": "", "src/app.py": NET, document: "The old loader lives in `src/app.py`."}
    assert_rule(RULE, files, {"src/app.py": None}, finds=[f"{document}:1 {finding}"])


def test_a_longer_path_does_not_stand_in_for_a_full_one_unless_the_file_moved_there():
    files = {"tests/src/net.py": "import net\n", "a.md": "`src/net.py`"}
    after(MOVE, files, finds=["a.md:1 drift"], fixed={"a.md": "`src/wire.py`"})
    after({**DELETE, "app/src/net.py": NET}, {"a.md": "`src/net.py`"}, finds=[], ok=1)


@pytest.mark.parametrize(
    ("new", "text"),
    [("src/net/tcp.py", "See `src/net.py`."), ("src/wire.py", "Short names, such as `net.py`.")],
)
def test_one_part_of_a_split_and_an_example_get_no_safe_fix(new, text):
    after({**DELETE, new: NET}, {"a.md": text}, finds=["a.md:1 drift"], fixed={"a.md": text})


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize(
    ("written", "copy", "safe"),
    [
        ("src/net.py", NET, False),
        ("src/", NET, False),
        ("src/net.py", "import os\n", True),
        ("src/", "import os\n", True),
    ],
)
def test_a_file_that_became_two_copies_has_no_safe_fix(written, copy, safe, committed):
    first = {"src/net.py": NET, "a.md": f"See `{written}`."}
    split = {"src/net.py": None, "eu/net.py": NET, "us/net.py": copy}
    commits, edits = ((first, split), None) if committed else ((first,), split)
    report = assert_rule(RULE, *commits, uncommitted=edits, finds=["a.md:1 drift"])
    assert report.results[0].claim.fix.safe is safe


def test_copies_that_were_each_edited_and_then_moved_have_no_safe_fix():
    eu, us = (f"{NET}REGION = {region!r}\n" for region in ("eu", "us"))
    report = assert_rule(
        RULE,
        {"src/net.py": NET, "a.md": "See `src/net.py`."},
        {"src/net.py": None, "eu/net.py": eu, "us/net.py": us},
        {"eu/net.py": None, "us/net.py": None, "lib/eu.py": eu, "lib/us.py": us},
        finds=["a.md:1 drift"],
    )
    assert not report.results[0].claim.fix.safe


def test_equal_stubs_are_no_sure_rename():
    stub = "def start_server():\n    raise NotImplementedError\n"
    then = {"a.py": stub.replace("start_server", "delete_account")}
    first = {"a.py": stub, "a.md": "Use `start_server`."}
    (result,) = assert_rule(RULE, first, then, finds=["a.md:1 drift"]).results
    assert not result.claim.fix.safe


def test_a_name_beside_a_pinned_citation_is_not_renamed():
    text = {"a.md": "`open_socket` (`src/net.py:1@1234abc`) connects."}
    after(RENAME, text, finds=["a.md:1 drift advisory"], fixed=text, unsafe=True)


@pytest.mark.parametrize("text", ["`{}` (`src/net.py:1`) opens.", "`src/net.py:1`\n(`{}`) opens."])
def test_a_renamed_name_is_not_also_pinned_to_before_its_rename(repo, text):
    repo.commit({"src/net.py": NET, "a.md": text.format("open_socket")})
    repo.commit({"src/net.py": NET.replace("open_socket", "dial_host")})
    assert repo.run("check", "--fix", "--unsafe-fixes").returncode == 0
    assert repo.read("a.md") == text.format("dial_host")


def test_a_loss_is_found_from_the_cache_after_each_further_commit(repo):
    repo.commit({"src/net.py": NET, "a.md": "Call `open_socket`."})
    repo.commit(RENAME)
    for count in range(6):
        repo.commit({"b.py" if count % 2 else "b.md": f"# {count}\n"})
        (result,) = run_rule(RULE, repo.root).results
        assert result.claim.message == "`open_socket` is now `dial`"


@pytest.mark.parametrize(("namer", "waiver"), [("load.py", " advisory"), ("test_load.py", "")])
def test_a_data_file_that_the_program_names_may_be_the_users(namer, waiver):
    files = {"graph.json": "{}", "a.md": "It reads `graph.json`.", namer: 'open("graph.json")'}
    after({"graph.json": None}, files, finds=[f"a.md:1 drift{waiver}"])


def test_a_changelog_is_known_by_its_opening():
    text = "# App\n\nAll notable changes are listed here.\n\n- Add `open_socket`\n"
    after(DELETE, {"docs/app.md": text}, finds=["docs/app.md:5 drift advisory"])


def test_a_heading_is_not_rewritten_safely_since_links_may_lead_to_it():
    text = {"a.md": "## `src/net.py`\n"}
    after(MOVE, text, finds=["a.md:1 drift"], fixed=text)

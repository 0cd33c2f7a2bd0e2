import pytest

from stilltrue.testing import assert_rule, run_rule
from stilltrue_rules.citations.references.link import RULE

PAGE = "# Guide\n\n## Set-up\n\nRun the installer, and then log in.\n\n## Use\n\nPress start.\n"
RENAMED = PAGE.replace("Set-up", "Installing")
HOME = {"pyproject.toml": '[project.urls]\nRepository = "https://forge.example/me/app"\n'}


def plain(files, **expected):
    return assert_rule(RULE, files, git=False, **expected)


@pytest.mark.parametrize(
    "written",
    [
        "[a]({})",
        "![a]({})",
        '[a]({} "title")',
        "[a](<{}>)",
        "[a]: {}",
        '<a href="{}">a</a>',
        "Text <img src='{}'>",
        "| a |\n|---|\n| [a]({}) |",
        "[a]({}?raw=1)",
        "!!! note\n\n    [a]({})",
    ],
)
def test_every_form_is_graded(written):
    files = {"a.md": written.format("b.md"), "b.md": written.format("c.md")}
    plain(files, finds=[f"b.md:{written.count(chr(10)) + 1} drift"], ok=1)


@pytest.mark.parametrize(
    "text",
    [
        "[a](https://example.com/gone.md) [b](mailto:a@example.com) [c](//example.com/a)",
        "`[a](gone.md)`",
        "```\n[a](gone.md)\n```",
        "    [a](gone.md)",
        "<!-- [a](gone.md) -->",
        "[a]({{ site.url }}/gone.md) [b](${BASE}/gone.md)",
        "[a](../../issues) [b](#)",
        "[^note]: gone.md",
        "[a](gone.py#L3)",
        "[a](tower_http::timeout::Layer)",
    ],
)
def test_what_is_not_a_claim(text):
    plain({"a.md": text}, finds=[], ok=0)


@pytest.mark.parametrize(
    ("page", "anchor"),
    [
        ("# What's new?", "whats-new"),
        ("# `run()` & *stop*", "run--stop"),
        ("# snake_case _now_", "snake_case-now"),
        ("# A\n# A\n# A", "a-2"),
        ("# Überblick 概要", "%C3%BCberblick-概要"),
        ("# 🚀 Launch", "-launch"),
        ("# [Linked](https://example.com) words", "linked-words"),
        ("Underlined\n---", "underlined"),
        ("<h2>In HTML</h2>", "in-html"),
        ('<a name="spot"></a>', "spot"),
        ("# Title {#own-id}", "own-id"),
        ("\ufeff# First\r\n", "first"),
    ],
)
def test_anchors_resolve(page, anchor):
    plain(
        {"a.md": f"[a](b.md#{anchor}) [b](b.md#absent)", "b.md": page}, finds=["a.md:1 drift"], ok=1
    )


def test_a_heading_in_a_fence_is_no_anchor():
    plain({"a.md": "[a](#shown)\n\n```\n# Shown\n```\n"}, finds=["a.md:1 drift"])


def test_the_target_and_the_heading_are_recorded():
    (result,) = plain({"a.md": "[a](b.md#use)", "b.md": PAGE}, finds=[]).results
    assert (result.claim.target, result.claim.cited.start) == ("b.md", 7)


def test_a_renamed_file_is_followed_with_its_label():
    assert_rule(
        RULE,
        {"README.md": "[docs/a.md](./docs/a.md#use)\r\n", "docs/a.md": PAGE},
        {"docs/a.md": None, "docs/b.md": PAGE},
        {"docs/b.md": None, "my docs/c.md": PAGE},
        finds=["README.md:1 drift"],
        fixed={"README.md": "[my docs/c.md](./my%20docs/c.md#use)\r\n"},
    )


def test_a_renamed_folder_is_followed():
    assert_rule(
        RULE,
        {"README.md": "[a](old/)", "old/a.md": PAGE},
        {"old/a.md": None, "new/a.md": PAGE},
        finds=["README.md:1 drift"],
        fixed={"README.md": "[a](new/)"},
    )


def test_a_document_that_moved_is_repaired():
    text = f"{PAGE}\n[a](app.py)\n"
    assert_rule(
        RULE,
        {"a.md": text, "app.py": "x = 1\n"},
        {"a.md": None, "docs/a.md": text},
        finds=["docs/a.md:11 drift"],
        fixed={"docs/a.md": text.replace("app.py", "../app.py")},
    )


@pytest.mark.parametrize("committed", [True, False])
def test_a_renamed_heading_is_followed(committed):
    change = {"b.md": RENAMED}
    assert_rule(
        RULE,
        {"a.md": "[a](b.md#set-up)", "b.md": PAGE},
        *[change] * committed,
        uncommitted=change,
        finds=["a.md:1 drift"],
        fixed={"a.md": "[a](b.md#installing)"},
    )


def test_letter_case_is_corrected_and_a_guess_is_not_applied():
    files = {"a.md": "[a](GUIDE.md) [b](guides.md)", "guide.md": PAGE}
    plain(files, finds=["a.md:1 drift"] * 2, fixed={"a.md": "[a](guide.md) [b](guides.md)"})


@pytest.mark.parametrize(
    ("site", "document", "address", "page"),
    [
        ({"mkdocs.yml": ""}, "docs/a.md", "../b/#set-up", "docs/b.md"),
        ({"mkdocs.yml": "docs_dir: site"}, "site/a.md", "b/", "site/b/index.md"),
        ({"book.toml": ""}, "src/a.md", "b.html#set-up", "src/b.md"),
        ({"docusaurus.config.js": ""}, "docs/a.mdx", "./b", "docs/b.mdx"),
        ({"web/docusaurus.config.js": "'../docs'"}, "docs/a.md", "/b.png", "web/static/b.png"),
        ({"docs/.eleventy.js": ""}, "docs/src/a.md", "/docs/latest/b", "docs/src/b.md"),
        ({"docs/.vitepress/config.ts": ""}, "docs/a.md", "/b#setup", "docs/b.md"),
        ({"config.toml": 'baseURL = "/"'}, "content/a.md", "/b/", "content/b/_index.md"),
        ({"_config.yml": ""}, "a.md", "/docs/b/", "_docs/b.md"),
    ],
)
def test_site_conventions(site, document, address, page):
    files = {**site, document: f"[a]({address})", page: PAGE}
    plain(files, finds=[], ok=1)
    assert_rule(RULE, files, {page: None}, finds=[f"{document}:1 drift"])


def test_under_a_generator_a_target_that_never_existed_is_advisory():
    files = {"mkdocs.yml": "", "docs/a.md": "[a](api/)", "README.md": "[a](api.md)"}
    assert_rule(RULE, files, finds=["docs/a.md:1 drift advisory", "README.md:1 drift"])


def test_a_fix_keeps_the_style_of_a_site():
    assert_rule(
        RULE,
        {"book.toml": "", "src/a.md": "[a](b.html)", "src/b.md": PAGE},
        {"src/b.md": None, "src/more/c.md": PAGE},
        finds=["src/a.md:1 drift"],
        fixed={"src/a.md": "[a](more/c.html)"},
    )


def test_a_folder_whose_index_page_went_is_no_page():
    files = {"mkdocs.yml": "", "docs/a.md": "[a](b/)", "docs/b/index.md": PAGE, "docs/b/c.md": ""}
    assert_rule(RULE, files, {"docs/b/index.md": None}, finds=["docs/a.md:1 drift"])


@pytest.mark.parametrize(
    ("change", "finds"),
    [
        ({"c.md": "---\nredirect_from: /old/\n---\n"}, []),
        ({"c.md": "---\naliases:\n  - /old\n---\n"}, []),
        ({"_redirects": "/old/ /new/ 301\n"}, ["a.md:1 unverified advisory"]),
        ({"_redirects": "/older/ /new/ 301\n"}, ["a.md:1 drift"]),
    ],
)
def test_an_address_that_is_still_served(change, finds):
    files = {"_config.yml": "", "a.md": "[a](/old/)", "old.md": PAGE}
    assert_rule(RULE, files, {"old.md": None, **change}, finds=finds)


def test_anchors_that_the_build_adds():
    files = {
        "mkdocs.yml": "",
        "docs/a.md": "[a](api.md#app.run)\n[b](#absent)",
        "docs/api.md": "::: app.run\n",
        "site/.eleventy.js": "",
        "site/_includes/page.html": '<h2 id="further">',
        "site/a.md": "[a](#further)",
    }
    plain(files, finds=["docs/a.md:1 unverified advisory", "docs/a.md:2 drift"], ok=1)


def test_a_page_that_an_extension_writes_may_have_any_anchor():
    files = {"mkdocs.yml": "", "docs/a.md": "[a](cli.md#run)", "docs/cli.md": "::: mkdocs-click\n"}
    plain(files, finds=["docs/a.md:1 unverified advisory"])


def test_restructured_text():
    text = ":doc:`Signals </topics/b>`\n\n.. image:: c.png\n\n``:doc:`gone```\n"
    assert_rule(
        RULE,
        {
            "docs/conf.py": "html_theme = 'x'",
            "docs/ref/a.txt": text,
            "docs/ref/b.txt": "Another page of that name\n",
            "docs/ref/c.png": b"\0",
            "docs/topics/b.txt": PAGE,
        },
        {"docs/topics/b.txt": None, "docs/topics/events.txt": PAGE},
        finds=["docs/ref/a.txt:1 drift"],
        ok=1,
        fixed={"docs/ref/a.txt": text.replace("/b>", "/events>")},
    )


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({".gitignore": "build/\n", "a.md": "[a](build/a.html)"}, "a.md:1 unverified"),
        ({"a.md": 'Write "as [shown](source.md)".'}, "a.md:1 drift"),
        ({"Cargo.toml": "", "src/a.md": "[a](b/index.html)"}, "src/a.md:1 drift"),
        ({"a.md": "[a](url)"}, "a.md:1 drift"),
        ({"templates/a.md": "[a](b.md)"}, "templates/a.md:1 drift"),
        ({"tests/books/a.md": "[a](b.md)"}, "tests/books/a.md:1 drift"),
    ],
)
def test_doubtful_targets_are_advisory(files, found):
    assert_rule(RULE, files, finds=[f"{found} advisory"])


def test_a_dated_document_is_graded_where_it_was_written():
    text = "[a](b.md#set-up)\n\n[b](never.md)\n"
    assert_rule(
        RULE,
        {"CHANGELOG.md": text, "b.md": PAGE},
        {"b.md": None, "c.md": PAGE},
        finds=["CHANGELOG.md:3 drift advisory"],
        ok=1,
        fixed={"CHANGELOG.md": text},
    )


def test_as_of_and_permalinks_are_graded_at_their_commit(repo):
    commit = repo.commit({**HOME, "b.md": PAGE})
    url = f"https://forge.example/me/app/blob/{commit}"
    files = {
        "a.md": f"<!-- stilltrue: as-of {commit} -->\n\n[a](b.md#use) [b](c.md)\n",
        "c.md": f"[a]({url}/b.md) [b]({url}/c.md)\n",
        "d.md": "<!-- stilltrue: as-of 1234567 -->\n\n[a](c.md)\n",
    }
    repo.commit({"b.md": None, **files})
    verdicts = [result.claim.verdict for result in run_rule(RULE, repo.root).results]
    assert verdicts == ["ok", "drift", "ok", "drift", "unverified"]


def test_own_forge_urls_follow_a_rename():
    text = "[a](https://forge.example/me/app/blob/main/b.md) [b](https://forge.example/you/app/blob/main/b.md)"
    assert_rule(
        RULE,
        {**HOME, "a.md": text, "b.md": PAGE},
        {"b.md": None, "docs/c.md": PAGE},
        finds=["a.md:1 drift"],
        fixed={"a.md": text.replace("main/b.md", "main/docs/c.md", 1)},
    )


def test_external_covers_only_what_we_never_had():
    config = '[[external]]\npaths = ["up/**"]\nreason = "the upstream"\n'
    assert_rule(
        RULE,
        {"stilltrue.toml": config, "a.md": "[a](up/never.md)\n[b](up/b.md)", "up/b.md": PAGE},
        {"up/b.md": None},
        finds=["a.md:1 drift external", "a.md:2 drift"],
    )


def test_a_page_that_became_two_copies_has_no_safe_fix():
    split = {"guide.md": None, "eu/guide.md": PAGE, "us/guide.md": PAGE}
    first = {"guide.md": PAGE, "a.md": "[a](guide.md)"}
    (result,) = assert_rule(RULE, first, split, finds=["a.md:1 drift"]).results
    assert not result.claim.fix.safe

import pytest

from stilltrue.testing import assert_example, assert_rule, describe
from stilltrue_rules.verbs.command_usage import RULE
from tests.verbs.projects import APP, OPEN_CLI, report_of
from tests.verbs.test_trees import CLOSED


def results(root, text, path="README.md", **files):
    return report_of(RULE, root, {path: text} | files).results


def fenced(line, language="sh"):
    return f"```{language}\n{line}\n```\n"


def test_the_example_on_its_page():
    assert_example(RULE)


@pytest.mark.parametrize(
    "line",
    [
        "app build",
        "app b docs --output=site --no-cache",
        "app -C build -vv build -osite",
        "app --verb build --out site",
        "app [OPTIONS] build [--output DIR] [--cache | --no-cache] <target>",
        "app run script.py --its-own-flag",
        "app build -- --not-a-flag",
        'app build --output "a --b c" | grep --colour x > out.txt 2>&1',
        "app build # app gone",
        "app remote <verb> --anything",
        "app remote add|list",
        "app build --flag",
        "app debug",
        "app remote    Manage remotes",
        "app build <<EOF\napp gone\nEOF",
    ],
)
def test_a_line_that_works(line, tmp_path):
    assert [r.claim.verdict for r in results(tmp_path, fenced(line))] == ["ok"]


@pytest.mark.parametrize(
    "text",
    [
        fenced("app gone"),
        fenced("$ app gone\napp prints this", "console"),
        fenced("(venv) me@host:~/x$ app remote gone", ""),
        fenced("PS C:\\> app.exe build `\n  --gone", "powershell"),
        fenced("app build \\\n  --output site \\\n  --gone"),
        fenced("cat x | DEBUG=1 sudo app build --gone && echo done"),
        fenced("OUT=$(app gone)"),
        fenced("uv run --with rich --frozen app gone"),
        fenced("poetry run .venv/bin/app gone"),
        fenced("uv run python -X dev -m app gone"),
        fenced("app build docs --gone=1"),
        fenced("app build [--gone]"),
        fenced("app 'gone'"),
        fenced("steps:\n  - run: app gone", "yaml"),
        fenced("RUN app gone", "dockerfile"),
        "Run `app gone` first.\n",
        "Größe 😀 `app\ngone`.\n",
        "| Task | Command |\n|---|---|\n| Go | `app gone` |\n",
        "> - ```sh\n>   app gone\n>   ```\n",
        "Like this:\n\n    app gone\n",
        '=== "Linux"\n\n    ```sh\n    app gone\n    ```\n',
        "!!! note\n\n    Run `app gone`.\n",
        "```{note}\nRun `app gone`.\n```\n",
    ],
)
def test_the_finding_points_at_the_word(text, tmp_path):
    main = {"app/__main__.py": "from .cli import main\nmain()\n"}
    (result,) = results(tmp_path, text, **main)
    span = result.claim.span
    assert result.fails
    line = text.split("\n")[span.line - 1]
    assert line[span.column - 1 : span.end_column - 1].lstrip("-") == "gone"


@pytest.mark.parametrize(
    "text",
    [
        "The app builds things, and app gone is prose.\n",
        "`app`, `app COMMAND`, `app <verb>`, `app foo`, `app ...` and `app notes.txt`\n",
        fenced("app gone", "python"),
        fenced("pip install app gone\ncd app && other gone\nmyapp gone\nuv run --with app pytest"),
        fenced("uvx app@0.1 gone"),
        fenced("app is a tool\napp version 1.2\napp finished in 2 s", "text"),
    ],
)
def test_what_only_resembles_an_example_is_no_claim(text, tmp_path):
    assert results(tmp_path, text) == ()


def test_restructured_text(tmp_path):
    text = (
        "See :ref:`app internals <x>` and ``app gone``::\n\n    app lost\n\n"
        ".. code-block:: python\n\n    app other\n\n.. code-block:: console\n\n    $ app build\n"
    )
    found = [describe(result) for result in results(tmp_path, text, "guide.rst")]
    assert found == ["guide.rst:1 drift", "guide.rst:3 drift", "guide.rst:11 ok"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "`app gone` was removed.\n"),
        ("README.md", "There is no `app gone`.\n"),
        ("README.md", "## Roadmap\n\n### Next\n\n`app gone`\n"),
        ("README.md", fenced("# Before\napp gone")),
        ("README.md", fenced("$ app gone\nerror: invalid choice", "console")),
        ("README.md", "Previously you ran:\n\n" + fenced("app gone")),
        ("README.md", "Pass `app --json`.\n"),
        ("docs/migration.md", fenced("app gone")),
        ("mkdocs/tests/site/index.md", fenced("app gone")),
    ],
)
def test_a_disowned_example_is_advisory(path, text, tmp_path):
    (result,) = results(tmp_path, text, path)
    assert (result.claim.verdict, result.waived, result.claim.fix) == ("drift", "advisory", None)


def test_an_excuse_ends_with_its_sentence_and_its_section(tmp_path):
    text = "## Roadmap\n\n## Use\n\nIt no longer hangs. Run `app gone`.\n"
    assert [result.fails for result in results(tmp_path, text)] == [True]


def test_messages_say_what_was_meant(tmp_path):
    text = fenced("app biuld\napp build --directory x\napp add\napp build --c")
    messages = [result.claim.message for result in results(tmp_path, text)]
    assert messages[:3] == [
        "`app` has no command `biuld`; the nearest is `build`",
        "`app build` has no flag `--directory`; it goes before `build`",
        "`app` has no command `add`",
    ]
    assert messages[3] == "`app` accepts `build` and `--c`"


def test_typer_drops_the_name_of_a_lone_command(tmp_path):
    text = fenced("app Ada --count 2\napp greet --count 2\napp greet Ada\napp Ada --cou 2")
    found = results(tmp_path, text, **CLOSED["Typer with one command"])
    assert [result.claim.verdict for result in found] == ["ok", "ok", "drift", "drift"]


def test_a_misspelling_gets_an_unsafe_fix():
    files = APP | {"README.md": b"\xef\xbb\xbf```sh\r\napp build \\\r\n --outptu x\r\n```"}
    fixed = {"README.md": "\ufeff```sh\r\napp build \\\r\n --output x\r\n```"}
    report = assert_rule(RULE, files, finds=["README.md:3 drift"], unsafe=True, fixed=fixed)
    assert not report.results[0].claim.fix.safe


@pytest.mark.parametrize("source", [OPEN_CLI, "def main(): ...\n"])
def test_an_example_that_cannot_be_settled_is_counted_and_advisory(source, tmp_path):
    (result,) = results(tmp_path, fenced("app gone"), **{"app/cli.py": source})
    assert describe(result) == "README.md:2 unverified advisory"


def test_a_word_that_the_program_handles_by_hand_exists(tmp_path):
    source = APP["app/cli.py"].replace(
        "def main():", "import sys\ndef main():\n    if sys.argv[1] == 'help':\n        return"
    )
    (result,) = results(tmp_path, fenced("app help build"), **{"app/cli.py": source})
    assert result.claim.verdict == "ok"


def test_a_sample_project_is_known_only_to_its_own_documents(tmp_path):
    files = {f"examples/one/{path}": text for path, text in APP.items()}
    files |= {"pyproject.toml": "", "examples/one/README.md": fenced("app gone")}
    found = results(tmp_path, fenced("app gone"), **files)
    assert list(map(describe, found)) == ["examples/one/README.md:2 drift"]


def test_a_change_to_the_code_reaches_a_cached_document(repo):
    repo.commit(APP | {"README.md": "`app remote list`\n"})
    assert repo.report("--select", "command-usage")["exit_code"] == 0
    repo.write({"app/cli.py": APP["app/cli.py"].replace('"list"', '"show"')})
    assert repo.report("--select", "command-usage")["exit_code"] == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "# Todo CLI\n\n`todo gone`\n"),
        ("docs/todo.md", fenced("todo gone")),
        ("README.md", "## Plan\n\n" + fenced("todo plan")),
        ("README.md", "| A | B |\n|-|-|\n| `todo gone` | Drops obsolete files |\n"),
        ("README.md", "`todo gone` lists the items that were removed.\n"),
        ("README.md", "Resume a previously paused job:\n\n" + fenced("todo gone")),
        ("README.md", fenced("todo gone  # shows the planned changes")),
        ("README.md", "| A |\n|-|\n| Planned |\n\n" + fenced("todo gone")),
    ],
)
def test_words_about_the_program_or_its_work_are_no_excuse(path, text, tmp_path):
    manifest = {"pyproject.toml": '[project.scripts]\ntodo = "app.cli:main"\n'}
    assert [result.fails for result in results(tmp_path, text, path, **manifest)] == [True]


@pytest.mark.parametrize(
    ("default", "verdict"),
    [
        ("Path('.')", "drift"),
        ("HOME", "drift"),
        ("os.getenv('OUT', 'site')", "drift"),
        ("shared.output_option()", "unverified"),
    ],
)
def test_a_typer_default_leaves_the_flags_open_only_if_it_may_be_an_option(
    default, verdict, tmp_path
):
    source = f"""
        import os, shared, typer
        from pathlib import Path
        HOME = Path.home() / ".app"
        def build(out: Path = {default}): ...
        def main(): typer.run(build)
    """
    (result,) = results(tmp_path, fenced("app --gone"), **{"app/cli.py": source})
    assert result.claim.verdict == verdict


def test_an_npm_program_of_the_same_name_owns_its_own_documents(tmp_path):
    line = "`app fetch`\n"
    files = {"npm/package.json": '{"bin": {"app": "cli.js"}}', "npm/README.md": line}
    assert list(map(describe, results(tmp_path, line, **files))) == [
        "README.md:1 drift",
        "npm/README.md:1 unverified advisory",
    ]

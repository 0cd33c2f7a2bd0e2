"""Static trees, checked against the trees that the frameworks themselves build."""

import argparse
import importlib
import sys

import click
import pytest
import typer

from tests.bench.commands import probe
from tests.bench.commands.trees import differences
from tests.verbs.projects import CLI, OPEN_CLI, tree_of

CLOSED = {
    "argparse": {"app/cli.py": CLI},
    "argparse helpers, loops and parents": {
        "app/cli.py": """
            import argparse, functools, importlib
            from . import extra
            from .table import Verb, VERBS

            def main(argv=None):
                common = argparse.ArgumentParser(add_help=False)
                common.add_argument("--quiet", action="store_true")
                parser = argparse.ArgumentParser()
                group = parser.add_mutually_exclusive_group()
                for colour in ("red", "blue"):
                    group.add_argument(f"--{colour}", action="store_true")
                sub = parser.add_subparsers()
                add = functools.partial(sub.add_parser, parents=[common])
                for name, flags in VERBS.items():
                    child = add(name.replace("_", "-"))
                    for flag in flags:
                        child.add_argument("--" + flag)
                for verb in Verb:
                    add(verb.value)
                extra.Export().register(sub)
                importlib.import_module(".extra", __package__).Base.register(extra.Import(), sub)
                return parser.parse_args(argv)
        """,
        "app/table.py": """
            import enum
            VERBS = {"dry_run": ["fast"], "wet": []}
            class Verb(enum.Enum):
                UP = "up"
                DOWN = "down"
        """,
        "app/extra.py": """
            class Base:
                def register(self, sub):
                    self.configure(sub.add_parser(self.name))
                def configure(self, parser):
                    parser.add_argument("--base")
            class Export(Base):
                name = "export"
                def configure(self, parser):
                    super().configure(parser)
                    parser.add_argument("--to")
            class Import(Base):
                name = "import"
        """,
    },
    "Click names": {
        "app/cli.py": """
            import click
            @click.group(context_settings={"help_option_names": ["-h", "--help"]})
            @click.version_option("1")
            def main(): ...
            @main.command()
            @click.option("--shout/--no-shout", "-s/-S")
            @click.option("-n", "--name", "who")
            def Say_Hello_command(shout, who): ...
            @main.command
            def init_cmd(): ...
            @main.command()
            def command(): ...
            @main.group()
            def db_grp(): ...
            @db_grp.command("kept_cmd", hidden=True)
            @click.confirmation_option()
            def anything(): ...
        """
    },
    "Click across modules": {
        "app/cli.py": """
            import click
            from app.shared import common, group as main
            from app import late

            @click.command()
            @common
            def push(**options): ...
            main.add_command(push)
            main.add_command(push, name="upload")
        """,
        "app/shared.py": """
            import click, functools
            class Reporting(click.Group):
                def parse_args(self, ctx, args):
                    ctx.meta["typed"] = list(args)
                    return super().parse_args(ctx, args)
            group = Reporting()
            def common(function):
                @functools.wraps(function)
                def wrapper(**options): ...
                for name in reversed(["--one", "--two"]):
                    wrapper = click.option(name)(wrapper)
                click.decorators._param_memo(wrapper, click.Option(["--three"]))
                return wrapper
        """,
        "app/late.py": """
            from .shared import group
            @group.command()
            def pull(): ...
        """,
    },
    "Typer": {
        "app/cli.py": """
            from typing import Annotated, Optional
            import typer
            main, users, merged = typer.Typer(), typer.Typer(), typer.Typer()
            main.add_typer(users, name="users")
            main.add_typer(merged)
            Level = Annotated[int, typer.Option("--level", "-l")]
            @main.callback()
            def root(ctx: typer.Context, dryRun: bool = False): ...
            @users.command()
            def Add_User_cmd(name: str, level: Level = 1, is_admin: Optional[bool] = None): ...
            @merged.command("rm")
            def remove(force: bool = typer.Option(False, "--force"), path=typer.Argument(".")): ...
        """
    },
    "Typer with one command": {
        "app/cli.py": """
            import typer
            main = typer.Typer(add_completion=False)
            @main.command()
            def greet(name: str, count: int = 1): ...
        """
    },
}


def run_time_tree(root, monkeypatch):
    monkeypatch.syspath_prepend(root)
    monkeypatch.setattr(sys, "argv", ["app", "--help"])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    # The probe replaces these, and monkeypatch puts them back.
    for owner, name in (
        (argparse.ArgumentParser, "print_help"),
        (click.Command, "main"),
        (click.Command, "__call__"),
        (typer.Typer, "__call__"),
    ):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    try:
        return probe.tree_of(lambda: importlib.import_module("app.cli").main())
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "app"]:
            del sys.modules[name]


@pytest.mark.parametrize("name", CLOSED)
def test_the_tree_is_the_one_that_the_framework_builds(name, tmp_path, monkeypatch):
    static = tree_of(tmp_path, CLOSED[name])
    outcomes = list(differences(static, run_time_tree(tmp_path, monkeypatch)))
    assert len(outcomes) > 1
    assert [item for item in outcomes if not item[0].endswith("found")] == []
    assert {(c.open_commands, c.open_flags) for _, c in static.walk()} == {("", "")}


ARGPARSE = """
import argparse, sys
def main():
    parser = argparse.ArgumentParser()
    sub = parser.add_subparsers()
    sub.add_parser("known")
    {}
    parser.parse_args()
"""
CLICK = """
import click
{}
@click.group({})
def main(): ...
@main.command()
def known(): ...
{}
"""
OPEN = {
    "handed to a plugin": OPEN_CLI.replace('"run"', '"known"'),
    "a computed name": ARGPARSE.format("sub.add_parser(input())"),
    "a loop over entry points": ARGPARSE.format("[e.load()(sub) for e in entry_points()]"),
    "a default command": ARGPARSE.format("sys.argv.insert(1, 'known')"),
    "a class from elsewhere": CLICK.format("import lib", "cls=lib.Group", ""),
    "its own lookup": CLICK.format(
        "class G(click.Group):\n    def get_command(self, ctx, name): ...", "cls=G", ""
    ),
    "rewritten arguments": CLICK.format(
        "class G(click.Group):\n    def parse_args(self, ctx, args):\n"
        "        return super().parse_args(ctx, ['known', *args])",
        "cls=G",
        "",
    ),
    "a hook": CLICK.format("import hooks", "", "hooks.register(cli=main)"),
    "a function that may be called": CLICK.format("", "", "def add(c):\n    main.add_command(c)"),
}


@pytest.mark.parametrize("name", OPEN)
def test_dynamic_registration_leaves_the_set_open(name, tmp_path):
    tree = tree_of(tmp_path, {"app/cli.py": OPEN[name]})
    assert tree.child("known")
    assert tree.open_commands


def test_a_placeholder_for_a_lazy_command_is_open_and_its_siblings_are_not(tmp_path):
    lookup = "class G(click.Group):\n    def get_command(self, ctx, name): ..."
    source = CLICK.format(lookup, "cls=G", "main.add_command(click.Command('lazy'))")
    tree = tree_of(tmp_path, {"app/cli.py": source})
    assert tree.child("lazy").open_flags
    assert not tree.child("known").open_flags


def test_aliases_hidden_commands_and_positionals_are_kept(tmp_path):
    tree = tree_of(tmp_path, {})
    paths = [" ".join(path) for path, _ in tree.walk()]
    assert paths == ["", "build", "run", "remote", "remote add", "remote list", "debug"]
    assert tree.child("b").name == "build"
    assert tree.child("debug").hidden
    assert [positional.name for positional in tree.child("run").positionals] == ["script", "rest"]
    assert tree.child("build").span.line == 10


def test_click_below_8_2_keeps_the_suffix(tmp_path):
    manifest = '[project]\ndependencies = ["click>=8,<8.2"]\nscripts.app = "app.cli:main"\n'
    source = CLICK.format("", "", "@main.command()\ndef init_cmd(): ...")
    assert tree_of(tmp_path, {"pyproject.toml": manifest, "app/cli.py": source}).child("init-cmd")


@pytest.mark.parametrize(
    "files",
    [
        {"setup.cfg": "[options.entry_points]\nconsole_scripts =\n    app = app.cli:main\n"},
        {"setup.py": 'setup(entry_points={"console_scripts": ["app=app.cli:main"]})\n'},
        {"pyproject.toml": '[tool.poetry.scripts]\napp = "app.cli:main"\n'},
    ],
)
def test_other_ways_to_declare_a_script(files, tmp_path):
    assert tree_of(tmp_path, {"pyproject.toml": ""} | files).child("build")


def test_a_slow_import_does_not_hide_the_parser(tmp_path):
    slow = "def table():\n    return [a + b for a in range(999) for b in range(999)]\nT = table()\n"
    tree = tree_of(tmp_path, {"app/slow.py": slow, "app/cli.py": f"from .slow import T\nT\n{CLI}"})
    assert tree.child("build")
    assert not tree.open_commands


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def main(:\n", "cannot be parsed at line 1"),
        ("def main():\n    print('by hand')\n", "no argparse, Click or Typer parser"),
        ("def main():\n    while True:\n        main()\n", "no argparse, Click or Typer parser"),
        ("x = 'a'\n" + "x = x + x\n" * 99 + "y = [x] * 10**12\n", "no argparse"),
    ],
)
def test_a_program_without_a_tree_says_why(source, reason, tmp_path):
    assert reason in tree_of(tmp_path, {"app/cli.py": source})


def test_the_program_is_never_run(tmp_path):
    trace = tmp_path / "ran"
    assert tree_of(tmp_path, {"app/cli.py": f"open({str(trace)!r}, 'w')\n{CLI}"}).child("build")
    assert not trace.exists()

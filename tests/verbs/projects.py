"""Small projects that the tests of this family share."""

from textwrap import dedent

from stilltrue.app.project import Options, Project
from stilltrue.testing import Scratch, run_rule
from stilltrue_rules.verbs.programs import command_tree
from stilltrue_rules.verbs.scripts import scripts

MANIFEST = '[project.scripts]\napp = "app.cli:main"\n'
CLI = """
import argparse


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("-C", "--directory")
    parser.add_argument("-v", "--verbose", action="count")
    verbs = parser.add_subparsers()
    build = verbs.add_parser("build", aliases=["b"])
    build.add_argument("target", nargs="?")
    build.add_argument("-o", "--output")
    build.add_argument("--cache", action=argparse.BooleanOptionalAction)
    run = verbs.add_parser("run")
    run.add_argument("script")
    run.add_argument("rest", nargs=argparse.REMAINDER)
    remote = verbs.add_parser("remote").add_subparsers()
    remote.add_parser("add").add_argument("name")
    remote.add_parser("list").add_argument("--json", action="store_true")
    verbs.add_parser("debug", help=argparse.SUPPRESS)
    parser.parse_args()
"""
OPEN_CLI = CLI.replace(
    "    parser.parse_args()",
    "    import plugins\n    plugins.register(verbs)\n    parser.parse_args()",
)
APP = {"pyproject.toml": MANIFEST, "app/__init__.py": "", "app/cli.py": CLI}


def write(root, files):
    plain = {path: dedent(text) if isinstance(text, str) else text for path, text in files.items()}
    Scratch(root, git=False).write(plain)
    return root


def tree_of(root, files):
    with Project(str(write(root, APP | files)), Options(cache=False)) as project:
        workspace = project.open()
        return command_tree(workspace, scripts(workspace)[0].entry)


def report_of(rule, root, files):
    return run_rule(rule, write(root, APP | files))

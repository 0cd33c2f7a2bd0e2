"""The command tree."""

from argparse import ArgumentParser

from stilltrue.cli import baseline, box, check, lsp, records, rule, setup
from stilltrue.cli.shared import EXIT_CODES
from stilltrue.version import VERSION


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="stilltrue",
        description="Check the claims that a repository makes about itself.",
        epilog=EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=f"stilltrue {VERSION}")
    parser.add_argument(
        "-C", dest="folder", metavar="DIR", default=".", help="run as if started in DIR"
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    check.add_commands(commands)
    rule.add_commands(commands)
    baseline.add_commands(commands)
    box.add_commands(commands)
    records.add_commands(commands)
    setup.add_commands(commands)
    lsp.add_commands(commands)
    return parser

"""`stilltrue rule`."""

from argparse import Namespace

from stilltrue.cli.shared import Commands, add_command, open_project


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "rule", "list the rules, or explain one", _rule)
    parser.add_argument("id", nargs="?", metavar="ID")
    parser.add_argument(
        "--plugin", metavar="FILE", action="append", default=[], help="include its rules"
    )


def _rule(arguments: Namespace) -> int:
    from stilltrue.app.catalogue import rules_named
    from stilltrue.app.rule_page import page

    with open_project(arguments) as project:
        rules = project.rules()
    if arguments.id:
        print(page(rules_named(rules, [arguments.id])[0]), end="")
    else:
        width = max(len(rule.id) for rule in rules)
        print(*(f"{rule.id:{width}}  {rule.docs.summary}" for rule in rules), sep="\n")
    return 0

"""`stilltrue record hook`: what git and a coding agent call. No failure here stops their work."""

import sys
from argparse import Namespace

from stilltrue.cli.shared import Commands, add_command, complain, open_project, say


def add_commands(verbs: Commands) -> None:
    summary = "run as a hook; exits 0 unless commit-msg finds a violation"
    parser = add_command(verbs, "hook", summary, _run)
    parser.add_argument("name", choices=_HOOKS)
    parser.add_argument("given", nargs="*", metavar="ARGUMENT", help="what git passes to the hook")


def _run(arguments: Namespace) -> int:
    try:
        return _HOOKS[arguments.name](arguments)
    except Exception as error:
        complain(f"the {arguments.name} hook failed, and was skipped: {error}")
        return 0


def _message_file(arguments: Namespace) -> str:
    if not arguments.given:
        raise ValueError("it needs the path of the message file")
    return str(arguments.given[0])


def _commit_msg(arguments: Namespace) -> int:
    from stilltrue.app.record_hooks import examine

    with open_project(arguments) as project:
        found = examine(project, _message_file(arguments))
    say(*(f"stilltrue: {line}" for line in found.findings()))
    if found.violations:
        say(f"stilltrue: to correct it, run `git commit --edit --file {arguments.given[0]}`")
    return int(bool(found.violations))


def _prepare_commit_msg(arguments: Namespace) -> int:
    from stilltrue.app.record_hooks import attach

    with open_project(arguments) as project:
        for notice in attach(project, _message_file(arguments), "".join(arguments.given[1:2])):
            complain(notice)
    return 0


def _post_commit(arguments: Namespace) -> int:
    from stilltrue.app.record_hooks import consume

    with open_project(arguments) as project:
        for notice in consume(project):
            complain(notice)
    return 0


def _edit(arguments: Namespace) -> int:
    from stilltrue.app.edit_hook import answer

    sys.stdout.write(answer(arguments.folder, sys.stdin.buffer.read()))
    return 0


_HOOKS = {
    "commit-msg": _commit_msg,
    "prepare-commit-msg": _prepare_commit_msg,
    "post-commit": _post_commit,
    "edit": _edit,
}

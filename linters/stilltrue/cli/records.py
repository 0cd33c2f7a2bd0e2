"""`stilltrue record`, `context` and `mcp`: the options, and printing the answers."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from typing import Protocol

from stilltrue.cli import record_hooks
from stilltrue.cli.shared import (
    Commands,
    add_command,
    add_project_options,
    open_project,
    split_place,
)
from stilltrue_rules.records.guard_limits import LIMITS

_DRAFT = 'a JSON list of {"key", "value", "quote"} objects; default: standard input'


class _Answer(Protocol):
    def lines(self) -> Iterable[str]: ...


def add_commands(commands: Commands) -> None:
    context = add_command(commands, "context", "what the repository says about this code", _context)
    context.add_argument("place", metavar="PATH[:LINE]", help="a file or a folder")
    context.add_argument(
        "--budget", metavar="TOKENS", type=_positive, help="print about this much at most"
    )
    _add_format(context)
    add_project_options(context)

    group = add_command(commands, "record", "check, list and capture decision records")
    verbs = group.add_subparsers(metavar="VERB", required=True)
    _add_queries(verbs)
    _add_capture(verbs)
    record_hooks.add_commands(verbs)

    serve = add_command(commands, "mcp", "serve a coding agent on standard input and output", _mcp)
    add_project_options(serve)


def _add_queries(verbs: Commands) -> None:
    summary = "check the records in commits or in a message (default: standard input)"
    validate = add_command(verbs, "validate", summary, _validate)
    source = validate.add_mutually_exclusive_group()
    source.add_argument("--message-file", metavar="FILE")
    source.add_argument("--commit", metavar="SHA")
    source.add_argument("--range", metavar="A..B")
    stale = add_command(verbs, "stale", "list superseded, expired and to-review records", _stale)
    summary = f"does a proposal revive a rejected alternative? {LIMITS}"
    guard = verbs.add_parser("guard", help=summary.replace("%", "%%"), description=summary)
    guard.epilog = validate.epilog
    guard.set_defaults(run=_guard)
    guard.add_argument("text", metavar="TEXT", help="the proposal; - for standard input")
    guard.add_argument("--path", metavar="PATH", help="only the records of this file or folder")
    for parser in (validate, stale, guard):
        _add_format(parser)


def _add_capture(verbs: Commands) -> None:
    summary = "start a capture for the staged files, and print its nonce"
    prepare = add_command(verbs, "prepare", summary, _prepare)
    prepare.add_argument("--transcript", metavar="FILE", help="default: standard input")
    verify = add_command(verbs, "verify", "check a drafted record against its quotes", _verify)
    verify.add_argument("--draft", metavar="FILE", help=_DRAFT)
    stage = add_command(verbs, "stage", "attach the verified record to the next commit", _stage)
    for parser in (verify, stage):
        parser.add_argument("nonce", metavar="NONCE", help="what prepare printed")
    for parser in (prepare, verify, stage):
        _add_format(parser)


def _add_format(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("give a whole number above 0")
    return int(text)


def _print(arguments: Namespace, answer: _Answer) -> None:
    sys.stdout.write(_shown(arguments, answer))


def _shown(arguments: Namespace, answer: _Answer) -> str:
    if arguments.format == "text":
        from stilltrue.reports.view import one_line

        return "".join(f"{one_line(line)}\n" for line in answer.lines())
    from json import dumps

    from msgspec import to_builtins

    return f"{dumps(to_builtins(answer))}\n"


def _read(arguments: Namespace, given: str | None, what: str) -> str:
    """The text of a file, or of standard input."""
    from stilltrue.model.errors import UnreadableError, UsageError
    from stilltrue.workspace.disk import MAX_BYTES
    from stilltrue.workspace.file import File
    from stilltrue.workspace.memo import Memo
    from stilltrue.workspace.store import Store

    piped = given in (None, "-")
    if piped and (not sys.stdin or sys.stdin.isatty()):
        raise UsageError(f"pipe {what} to standard input, or see --help")
    try:
        if piped:
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with open(os.path.join(arguments.folder, str(given)), "rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableError(given or what, f"cannot be read: {error.strerror}") from error
    text = File(what, "", lambda: data, Memo(Store(None))).text
    return text.encode("utf-8", "replace").decode()


def _context(arguments: Namespace) -> int:
    from stilltrue.app.context import context

    with open_project(arguments) as project:
        found = context(project, *split_place(project, arguments.place), arguments.budget)
        sys.stdout.write(text := _shown(arguments, found))
        if arguments.replay:
            arguments.replay.keep(project, 0, text)
    return 0


def _validate(arguments: Namespace) -> int:
    from stilltrue.app.records import validate, validate_commit, validate_range

    committed = arguments.commit is not None or arguments.range is not None
    with open_project(arguments) as project:
        if arguments.commit is not None:
            found = validate_commit(project, arguments.commit)
        elif arguments.range is not None:
            found = validate_range(project, arguments.range)
        else:
            found = validate(project, _read(arguments, arguments.message_file, "the message"))
    _print(arguments, found)
    return 1 if found.violations else 2 if committed and found.not_checked else 0


def _stale(arguments: Namespace) -> int:
    from stilltrue.app.records import stale

    with open_project(arguments) as project:
        _print(arguments, stale(project))
    return 0


def _guard(arguments: Namespace) -> int:
    from stilltrue.app.records import guard

    text = _read(arguments, None, "the proposal") if arguments.text == "-" else arguments.text
    with open_project(arguments) as project:
        path = project.relative(arguments.path) if arguments.path else ""
        _print(arguments, guard(project, text, path))
    return 0


def _prepare(arguments: Namespace) -> int:
    from stilltrue.app.capture import prepare

    transcript = _read(arguments, arguments.transcript, "the transcript")
    with open_project(arguments) as project:
        _print(arguments, prepare(project, transcript))
    return 0


def _verify(arguments: Namespace) -> int:
    from stilltrue.app.capture import verify
    from stilltrue.app.draft import parse_draft

    draft = parse_draft(_read(arguments, arguments.draft, "the draft"))
    with open_project(arguments) as project:
        verified = verify(project, arguments.nonce, draft)
    _print(arguments, verified)
    return {"accepted": 0, "discarded": 1, "incomplete": 2}[verified.result]


def _stage(arguments: Namespace) -> int:
    from stilltrue.app.capture import stage

    with open_project(arguments) as project:
        _print(arguments, stage(project, arguments.nonce))
    return 0


def _mcp(arguments: Namespace) -> int:
    from importlib.util import find_spec

    from msgspec.structs import replace

    from stilltrue.model.errors import UsageError

    if not find_spec("mcp"):
        raise UsageError(
            'the MCP server needs the extra `mcp`: run `pip install ".[mcp]"` in a clone of'
            " stilltrue"
        )
    from stilltrue.mcp.server import build_server

    with open_project(arguments) as project:
        # Tools run on threads, where forking is unsafe.
        options = replace(project.options, jobs=1, progress=None)
    build_server(project.folder, options).run()
    return 0

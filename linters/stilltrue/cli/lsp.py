"""`stilltrue lsp`."""

import os
from argparse import Namespace

from stilltrue.cli.shared import Commands, add_command, add_project_options


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "lsp", "serve an editor on standard input and output", _serve)
    parser.add_argument(
        "--stdio", action="store_true", help="accepted because editors pass it; changes nothing"
    )
    add_project_options(parser)


def _serve(arguments: Namespace) -> int:
    from importlib.util import find_spec

    from stilltrue.app.project import Options
    from stilltrue.model.errors import UsageError

    if not find_spec("pygls"):
        raise UsageError(
            'the language server needs the extra `lsp`: run `pip install ".[lsp]"` in a clone of'
            " stilltrue"
        )
    from stilltrue.lsp.handlers import serve

    # The editor says which repositories to serve, so files are named from where we were started.
    def absolute(path: str) -> str:
        return os.path.abspath(os.path.join(arguments.folder, path))

    options = Options(
        config=arguments.config and absolute(arguments.config),
        baseline=arguments.baseline and absolute(arguments.baseline),
        plugins=tuple(map(absolute, arguments.plugin)),
        cache=not arguments.no_cache,
    )
    serve(options)
    return 0

"""`stilltrue lsp`."""

from stilltrue.cli.shared import Commands


def add_commands(commands: Commands) -> None:
    pass

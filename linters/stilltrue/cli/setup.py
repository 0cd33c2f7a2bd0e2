"""`stilltrue init`, `doctor` and `demo`."""

from stilltrue.cli.shared import Commands


def add_commands(commands: Commands) -> None:
    pass

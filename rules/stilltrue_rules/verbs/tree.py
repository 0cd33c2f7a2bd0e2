"""A program's commands, as they are read from its source."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from stilltrue import Span

VARIABLE = -1
"""The number of values of a flag or positional that takes no fixed number."""


class Flag(Struct, frozen=True, array_like=True):
    names: tuple[str, ...]
    values: int = 0
    hidden: bool = False


class Positional(Struct, frozen=True, array_like=True):
    name: str
    values: int = 1
    choices: tuple[str, ...] = ()


class Command(Struct, frozen=True, omit_defaults=True):
    name: str
    span: Span
    aliases: tuple[str, ...] = ()
    hidden: bool = False
    flags: tuple[Flag, ...] = ()
    positionals: tuple[Positional, ...] = ()
    commands: tuple[Command, ...] = ()
    open_commands: str = ""
    """Why it may have commands that are not listed; empty if the set is closed."""
    open_flags: str = ""
    abbreviates: bool = False
    """A unique prefix stands for a long flag."""
    passes_on: bool = False
    """What follows its first positional is not parsed by it."""
    collapsed: str = ""
    """On the root: the name of the lone command that Typer made the program itself."""
    by_hand: tuple[str, ...] = ()
    """On the root: words that the program looks for before its parser runs."""

    @property
    def is_group(self) -> bool:
        return bool(self.commands)

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that its first positional allows, which some programs use as their verbs."""
        return self.positionals[0].choices if self.positionals else ()

    def child(self, word: str) -> Command | None:
        return next((c for c in self.commands if word == c.name or word in c.aliases), None)

    def walk(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Command]]:
        """It and every command under it, each with its full path."""
        yield path, self
        for command in self.commands:
            yield from command.walk((*path, command.name))

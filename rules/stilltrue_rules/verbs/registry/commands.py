"""Names from a command tree."""

from collections.abc import Iterator

from stilltrue import Workspace
from stilltrue_rules.verbs.programs import command_tree
from stilltrue_rules.verbs.registry.declared import Extractor
from stilltrue_rules.verbs.registry.listing import Listing, Name, NothingMatchedError, file_at
from stilltrue_rules.verbs.scripts import file_entry, scripts
from stilltrue_rules.verbs.tree import Command
from stilltrue_rules.verbs.wording import listed


def program_of(workspace: Workspace, extractor: Extractor) -> Command:
    """The whole tree. The extractor names a file, or a script that the project installs."""
    entry = next((s.entry for s in scripts(workspace) if s.name == extractor.path), None)
    if entry is None:
        entry = file_entry(workspace, file_at(workspace, extractor.path).path, extractor.member)
    tree = command_tree(workspace, entry)
    if isinstance(tree, str):
        raise NothingMatchedError(tree)
    return tree


def read_cli(workspace: Workspace, extractor: Extractor) -> Listing:
    top = program_of(workspace, extractor)
    for word in extractor.under.split():
        child = top.child(word)
        if child is None:
            among = f", only {listed(c.name for c in top.commands)}" * top.is_group
            raise NothingMatchedError(f"it has no command `{word}`{among}")
        top = child
    if extractor.take == "flags":
        return Listing(top.span, tuple(_flags(top, extractor)), top.open_flags)
    names = tuple(_commands(top, extractor, "", optional=False))
    reached = [top] if extractor.take == "top" else [command for _, command in top.walk()]
    doubt = next((command.open_commands for command in reached if command.open_commands), "")
    return Listing(top.span, names or tuple(Name(word, top.span) for word in top.choices), doubt)


def _commands(group: Command, extractor: Extractor, prefix: str, optional: bool) -> Iterator[Name]:
    for command in group.commands:
        for word in (command.name, *command.aliases):
            spare = optional or word != command.name or (command.hidden and not extractor.hidden)
            is_between = extractor.take == "leaves" and command.is_group
            yield Name(prefix + word, command.span, spare or is_between)
            if extractor.take != "top":
                yield from _commands(command, extractor, f"{prefix}{word} ", spare)


def _flags(command: Command, extractor: Extractor) -> Iterator[Name]:
    """A flag goes by its first long spelling."""
    for flag in command.flags:
        main = min(flag.names, key=lambda name: not name.startswith("--"), default="")
        spare = main == "--help" or (flag.hidden and not extractor.hidden)
        yield from (Name(name, command.span, spare or name != main) for name in flag.names)

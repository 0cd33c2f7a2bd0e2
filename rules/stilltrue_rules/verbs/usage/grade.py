"""Grading the examples in every document."""

import re
from collections.abc import Iterator
from functools import cache, partial

from msgspec.structs import replace

from stilltrue import Claim, File, Workspace, fact
from stilltrue.syntax.prose import prose
from stilltrue_rules.verbs.programs import command_tree
from stilltrue_rules.verbs.scripts import Script, module_entry
from stilltrue_rules.verbs.tree import Command
from stilltrue_rules.verbs.usage.findings import graded
from stilltrue_rules.verbs.usage.invocations import Invocation, invocations, mention_of
from stilltrue_rules.verbs.usage.snippets import snippets

# A sample project's `app` or `hello` is not the one that documents outside it speak of.
_SAMPLE = re.compile(r"(?<![^/])(?:examples?|samples?|templates?|tests?|docs?)/")


def grade_examples(workspace: Workspace, scripts: tuple[Script, ...]) -> list[Claim]:
    """Examples are cached apart from trees, so that a change to code reads no document again."""
    programs = tuple(sorted(_by_program(scripts)))
    examples = workspace.each(_examples_in, workspace.documents(), programs)
    return _graded(workspace, tuple(dict.fromkeys(e.span.path for e in examples)), scripts)


@fact
def _graded(
    workspace: Workspace, paths: tuple[str, ...], scripts: tuple[Script, ...]
) -> list[Claim]:
    by_program = _by_program(scripts)
    tree = cache(partial(_tree_of, workspace))
    claims: list[Claim] = []
    for example in workspace.each(_examples_in, paths, tuple(sorted(by_program))):
        program = example.program
        owners = by_program.get(program) or by_program[program.partition(".")[0]]
        # Where several projects install one name, a document speaks of the nearest.
        around = [script for script in owners if example.span.path.startswith(script.folder)]
        owner = max(around, key=lambda script: len(script.folder), default=owners[0])
        if around or not _SAMPLE.search(owner.folder):
            claims += graded(example, tree(program, owner))
    return claims


def _by_program(scripts: tuple[Script, ...]) -> dict[str, list[Script]]:
    """Under their own names, and under `-m package`."""
    found: dict[str, list[Script]] = {}
    for script in scripts:
        found.setdefault(script.name, []).append(script)
        if script.entry:
            found.setdefault(f"-m {script.entry.module.partition('.')[0]}", []).append(script)
    return found


def _examples_in(
    workspace: Workspace, file: File, programs: tuple[str, ...]
) -> Iterator[Invocation]:
    if not mention_of(programs).search(file.text):
        return
    from stilltrue_rules.verbs.usage.excuses import Excuses

    document = prose(file)
    excuses = Excuses(file, document)
    for example in invocations(file, snippets(file, document, mention_of(programs)), programs):
        yield replace(example, excuse=excuses.at(example))


def _tree_of(workspace: Workspace, program: str, script: Script) -> Command | str:
    entry = script.entry
    if entry and program.startswith("-m "):
        module = program.removeprefix("-m ")
        found = module_entry(workspace, script.folder, f"{module}.__main__", "", entry.old_click)
        entry = found or module_entry(workspace, script.folder, module, "", entry.old_click)
    return command_tree(workspace, entry) if entry else "its module is not in this repository"

"""The edit-time hook: a coding agent is about to use a file, and gets its context first."""

import os

from msgspec import Struct, json

from stilltrue.app.context import context
from stilltrue.app.project import Project
from stilltrue.model.errors import UsageError

BUDGET = 1500


class _Input(Struct):
    file_path: str = ""
    notebook_path: str = ""


class _Event(Struct):
    """The part of Claude Code's `PreToolUse` event that we read. pydantic would double the wait."""

    tool_input: _Input
    cwd: str = ""


def answer(folder: str, event: bytes) -> str:
    """What to print; nothing where there is nothing to tell. It never permits or denies."""
    given = json.decode(event, type=_Event)
    named = given.tool_input.file_path or given.tool_input.notebook_path
    if not named:
        return ""
    with Project(os.path.join(folder, given.cwd)) as project:
        try:
            path = project.relative(named)
        except UsageError:  # An agent also reads files that are not the repository's.
            return ""
        if inner := _inner_checkout(project.root, path):
            with Project(os.path.join(project.root, inner)) as own:
                found = context(own, os.path.relpath(path, inner), budget=BUDGET)
        else:
            found = context(project, path, budget=BUDGET)
    if found.is_empty and not found.unseen:
        return ""
    text = "\n".join(line.replace("\n", " ") for line in found.lines())
    output = {
        "hookEventName": "PreToolUse",
        "additionalContext": text.encode("utf-8", "replace").decode(),
    }
    return json.encode({"hookSpecificOutput": output}).decode() + "\n"


def _inner_checkout(root: str, path: str) -> str:
    """The worktree or submodule under `root` that holds the file, and so has its records."""
    folder = os.path.dirname(path)
    while folder and not os.path.exists(os.path.join(root, folder, ".git")):
        folder = os.path.dirname(folder)
    return folder

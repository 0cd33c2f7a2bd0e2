"""Git's hook scripts: adding ours while those that are there keep running."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from stilltrue.model.errors import RefusedError, UsageError
from stilltrue.workspace.checkout import Checkout
from stilltrue.workspace.writing import Rewrite

KEPT = ".before-stilltrue"
_MARK = "# Written by `stilltrue init --agents`."
_SHELL = re.compile(r"#![ \t]*((?:/[\w/.-]*/env +|/[\w/.-]*/)(?:ba|da|z)?sh(?: +-[a-z]+)?)[ \t]*\n")
_READS_OWN_NAME = re.compile(r"\$\{?0")
_FINDS_OWN_FILE = re.compile("BASH_SOURCE|readlink|realpath")


class Hooks:
    def __init__(self, checkout: Checkout) -> None:
        if not checkout.git:
            raise UsageError("hooks need a git repository; run `git init` first")
        self._checkout = checkout
        self._common = checkout.git.common_dir
        listed = checkout.git.run("rev-parse", "--git-path", "hooks").removesuffix("\n")
        self.folder = Path(checkout.root, listed).resolve()

    @property
    def is_inside(self) -> bool:
        """False if `core.hooksPath` names a folder that other repositories may share."""
        homes = (self._checkout.root, os.path.realpath(self._common))
        return any(self.folder.is_relative_to(home) for home in homes)

    def runs(self, name: str) -> bool:
        """Whether the hook calls us, itself or through a script that another tool set aside."""
        scripts = self.folder.glob(f"{name}*")
        called = any(f"record hook {name}" in _text(script) for script in scripts)
        return called and os.access(self.folder / name, os.X_OK)

    def install(self, scripts: Mapping[str, str], others: Sequence[Rewrite]) -> list[str]:
        """Write the hooks and the other files, or none of them. Return the paths that changed.

        In each script, `{earlier}` stands for the call of the hook that was there before.
        """
        changes, moves = [], []
        for name, body in scripts.items():
            hook, kept = self.folder / name, self.folder / f"{name}{KEPT}"
            ours = _MARK in _text(hook)
            if not ours and self.runs(name):
                continue
            if foreign := os.path.lexists(hook) and not ours:
                if os.path.lexists(kept) and _text(kept) != _text(hook):
                    raise RefusedError(f"{hook} and {kept} both exist; merge or remove one")
                moves.append((hook, kept))
            call = _call(kept.name, _text(hook if foreign else kept))
            after = os.fsencode(f"#!/bin/sh\n{_MARK}\n{body.replace('{earlier}', call)}")
            before = hook.read_bytes() if ours else None
            if after != before or not os.access(hook, os.X_OK):
                changes.append(Rewrite(str(hook), before, after))
        with ExitStack() as undo:
            for hook, kept in moves:
                hook.replace(kept)
                undo.callback(kept.replace, hook)
            self._checkout.writer.write([*others, *changes])
            undo.pop_all()
        for change in changes:
            os.chmod(change.path, 0o755)
        hooks = (*(change.path for change in changes), *(str(kept) for _, kept in moves))
        return [*(other.path for other in others), *map(self._checkout.locate, hooks)]


def _call(kept: str, script: str) -> str:
    call = '"$earlier"'
    shell = _SHELL.match(script)
    # Husky and other dispatchers choose what to run by their own name, so that has to stay.
    if shell and _READS_OWN_NAME.search(script) and not _FINDS_OWN_FILE.search(script):
        call = f"""earlier="$earlier" {shell[1]} -c '. "$earlier"' "$0\""""
    return f'earlier="$(dirname "$0")/{kept}"\n[ ! -x "$earlier" ] || {call} "$@" || exit'


def _text(script: Path) -> str:
    return os.fsdecode(script.read_bytes()) if script.is_file() else ""

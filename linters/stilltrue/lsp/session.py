"""One repository as an editor has it: the open documents, and the latest run over them."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from stilltrue.app.check import Request, Run, check
from stilltrue.app.project import Project
from stilltrue.lsp.snapshot import Snapshot
from stilltrue.workspace.pulse import pulse

# Each keystroke leaves facts behind. They are dropped in batches, since dropping also loses the
# facts that the last few runs happened not to need.
RUNS_BETWEEN_SWEEPS = 200


class Document(Struct, frozen=True):
    uri: str
    version: int
    text: str


class Session:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.base = project.root
        """The root as the editor spells it, which may be through a symlink."""
        self.documents: dict[str, Document] = {}
        self._snapshot: Snapshot | None = None
        self._pulse: object = None
        self._runs = 0
        self._typed = False

    def path_of(self, location: str) -> str:
        """The repository path of the file that the editor has at this place."""
        path = self.project.relative(os.path.realpath(location))
        if not path or location.endswith(f"/{path}"):
            self.base = location.removesuffix(path)
        return path

    def uri_of(self, path: str) -> str:
        document = self.documents.get(path)
        return document.uri if document else Path(self.base, path).as_uri()

    def edit(self, path: str, document: Document | None) -> None:
        """Take a document's text in place of the file's; None goes back to the file."""
        if document:
            self.documents[path] = document
        else:
            self.documents.pop(path, None)
        self._snapshot = None
        self._typed = True

    def reload(self) -> None:
        """Something on disk has changed, or may have."""
        self._snapshot = None
        self.project.at_rest = False

    def snapshot(self) -> Snapshot:
        """The run over the documents as they are now."""
        if self._snapshot is None:
            run = self._run()
            if self.project.tree and self.project.tree.outdated:
                run = self._run()
            self._snapshot = Snapshot(run, self.uri_of)
        return self._snapshot

    def _run(self) -> Run:
        before, self._pulse = self._pulse, self._take_pulse()
        self.project.at_rest &= self._pulse == before
        buffers = {path: document.text for path, document in self.documents.items()}
        run = check(self.project, Request(buffers=buffers))
        self.project.at_rest = run.workspace is not None
        self._runs += 1
        return run

    def is_behind(self) -> bool:
        """Whether the configuration, the baseline or HEAD has changed since the latest run.

        Keystrokes do not look at the other files, so those are compared once after them.
        """
        typed, self._typed = self._typed, False
        return self._take_pulse() != self._pulse or (typed and self.has_changed())

    def has_changed(self, paths: Iterable[str] | None = None) -> bool:
        return self.project.tree is not None and self.project.tree.has_changed(paths)

    def rest(self) -> None:
        """Do what can wait until the typing has stopped."""
        self.project.store.flush()
        if self._runs >= RUNS_BETWEEN_SWEEPS:
            self.project.store.age()
            self._runs = 0

    def _take_pulse(self) -> object:
        return pulse(self.project, (*self.project.config_paths, self.project.baseline_path))

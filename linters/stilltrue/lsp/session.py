"""One repository as an editor has it: the open documents, and the latest run over them."""

import os
from pathlib import Path

from msgspec import Struct

from stilltrue.app.check import Request, check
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

    def reload(self) -> None:
        """Something on disk has changed, or may have."""
        self._snapshot = None

    def snapshot(self) -> Snapshot:
        """The run over the documents as they are now."""
        if self._snapshot is None:
            self._pulse = self._take_pulse()
            buffers = {path: document.text for path, document in self.documents.items()}
            run = check(self.project, Request(buffers=buffers))
            self._snapshot = Snapshot(run, self.uri_of)
            self._runs += 1
        return self._snapshot

    def is_behind(self) -> bool:
        """Whether the configuration, the baseline or HEAD has changed since the latest run."""
        return self._take_pulse() != self._pulse

    def rest(self) -> None:
        """Do what can wait until the typing has stopped."""
        self.project.store.flush()
        if self._runs >= RUNS_BETWEEN_SWEEPS:
            self.project.store.age()
            self._runs = 0

    def _take_pulse(self) -> object:
        return pulse(self.project, (*self.project.config_paths, self.project.baseline_path))

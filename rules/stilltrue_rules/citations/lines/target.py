"""Which file a citation means, when it was written and today."""

import posixpath
import re

from msgspec import Struct

from stilltrue import File, UnreadableError, Workspace
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.lines import sentence
from stilltrue_rules.citations.lines.citation import Citation

MAX_CANDIDATES = 30  # More files of one name than this are not opened to look for the subject.


class Target(Struct, frozen=True):
    then: File | None = None
    """The file at the commit that was asked about."""
    now: File | None = None
    renamed: bool = False
    """The path as written no longer leads to `now`."""
    rivals: tuple[str, ...] = ()
    """The files that it may equally mean. If there are any, the other fields are empty."""


class Targets:
    """Resolves the citations of one document."""

    def __init__(self, workspace: Workspace, document: File) -> None:
        self._workspace = workspace
        self._history = workspace.history
        self._document = document

    def find(
        self, citation: Citation, written: str, commit: str | None, today: bool = True
    ) -> Target:
        """With `today` false, only the file at the commit is wanted."""
        workspace, document = self._workspace, self._document.path
        if citation.binding == "link" and not written.startswith((".", "/")):
            written = f"./{written}"
        current = paths.present(workspace, written, document)
        if commit and (old := self._at(commit, written, current)):
            settled = self._settle(citation, old)
            if len(settled) > 1:
                return Target(rivals=tuple(file.path for file in settled))
            return self._today(settled[0], current) if today else Target(then=settled[0])
        if not today:
            return Target()
        files = self._settle(citation, [file for path in current if (file := workspace.file(path))])
        if len(files) > 1:
            return Target(rivals=tuple(file.path for file in files))
        if files:
            return Target(self._earliest(files[0].path, commit) if commit else None, files[0])
        return self._gone_already(written)

    def _at(self, commit: str, written: str, current: list[str]) -> list[File]:
        """The files that the path could have meant at a commit."""
        if current == [written] and (file := self._history.file(commit, written)):
            return [file]
        document = self._document.path
        fitting = [
            path
            for path in self._history.ever_named(posixpath.basename(written))
            if paths.best_matches(written, document, [path])
        ]
        old = {path: file for path in fitting if (file := self._history.file(commit, path))}
        return [old[path] for path in paths.best_matches(written, document, old)]

    def _today(self, then: File, current: list[str]) -> Target:
        workspace = self._workspace
        path = then.path if workspace.exists(then.path) else self._history.renamed(then.path)
        if path is None and len(current) == 1:
            path = current[0]
        now = workspace.file(path) if path else None
        if now and now.path != path:  # A symlink's history is that of its text.
            return Target(None, now)
        return Target(then, now, renamed=now is not None and now.path not in current)

    def _earliest(self, path: str, commit: str) -> File | None:
        """For a file that the commit lacks: its former self, or else its first version."""
        history = self._history
        additions = [
            change for change in history.changes(path) if change.blob and not change.before
        ]
        if not additions:
            return None
        born = additions[0]
        for old, new in history.renames(born.commit).items():
            if new == path and (file := history.file(commit, old)):
                return file
        return history.version(path, born.blob)

    def _gone_already(self, written: str) -> Target:
        """A file that was gone before the citation was written can still have been renamed."""
        former = paths.former(self._workspace, written, self._document.path)
        path = self._history.renamed(former[0]) if len(former) == 1 else None
        return Target(None, self._workspace.file(path), renamed=True) if path else Target()

    def _settle(self, citation: Citation, files: list[File]) -> list[File]:
        """Narrow by evidence, for as long as some file passes each test."""
        cited, subjects = (citation.start, citation.end), citation.subjects
        tests = (
            lambda file: citation.start <= len(file.lines),
            lambda file: (r := sentence.read(subjects, file, cited, quick=True)).agrees and r.tight,
            lambda file: sentence.defines(file, subjects),
            lambda file: self._is_named_in_full(file.path, files),
        )
        if len(files) > MAX_CANDIDATES:
            tests = tests[-1:]  # type: ignore[assignment]
        narrowed, evidence = files, False
        for number, test in enumerate(tests):
            if len(narrowed) > 1 or (len(files) > 1 and not evidence):
                try:
                    passing = list(filter(test, narrowed))
                except UnreadableError:
                    continue
                # Length rules files out, but a stale number fits the wrong file as easily.
                evidence |= bool(passing) and (number > 0 or len(tests) == 1)
                narrowed = passing or narrowed
        return narrowed if evidence else files

    def _is_named_in_full(self, path: str, files: list[File]) -> bool:
        """Whether the document has enough of this path to tell it from the others."""
        parts = path.split("/")
        for length in range(2, len(parts) + 1):
            tail = "/".join(parts[-length:])
            if sum(f"/{file.path}".endswith(f"/{tail}") for file in files) == 1:
                text = self._document.text
                return tail in text and bool(re.search(rf"(?<![\w-]){re.escape(tail)}", text))
        return False

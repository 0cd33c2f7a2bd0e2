"""Which file a citation means, when it was written and today."""

import posixpath
import re
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import File, UnreadableError, Workspace
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.lines import sentence
from stilltrue_rules.citations.lines.citation import Citation

FAR_SHORT = 20
MAX_CANDIDATES = 30  # More files of one name than this are not opened to look for the subject.


class Target(Struct, frozen=True):
    then: File | None = None
    """The file at the commit that was asked about."""
    now: File | None = None
    renamed: bool = False
    """The path as written no longer leads to `now`."""
    contested: bool = False
    """Newer files fit the path too, and only their age speaks against them."""
    rivals: tuple[str, ...] = ()
    """The files that it may equally mean. If there are any, the other fields are empty."""

    @property
    def file(self) -> File | None:
        """The version that the number was written for, as far as that is known."""
        return self.then or self.now

    def is_named_by(self, written: str) -> bool:
        found = (file.path for file in (self.then, self.now) if file)
        return self.renamed or bool(paths.best_matches(posixpath.basename(written), "", found))


class Targets:
    """Resolves the citations of one document."""

    def __init__(self, workspace: Workspace, document: File) -> None:
        self._workspace = workspace
        self._history = workspace.history
        self._document = document

    def of(self, citation: Citation, commit: str | None, today: bool = True) -> Target | None:
        """None if the number belongs to no path. Without `today`, only `then` is filled in."""
        target = self._find(citation, citation.path, commit, today) if citation.path else None
        if citation.has_own_path or (target and _reading(citation, target).agrees):
            return target
        for path in _modules_named(citation):
            other = self._find(citation, path, commit, today)
            if other.file and sentence.defines(other.file, citation.ties):
                return other
        for path in citation.others if citation.ties else ():
            other = self._find(citation, path, commit, today)
            if (reading := _reading(citation, other)).agrees and reading.tight:
                return other
        # If the nearest file never had such a line, the number is about something else.
        if target and target.file and citation.start > len(target.file.lines):
            doubtful = citation.worded or citation.others
            if citation.port_like or (doubtful and (commit or citation.binding == "weak")):
                return None
        return target

    def _find(self, citation: Citation, written: str, commit: str | None, today: bool) -> Target:
        workspace, document = self._workspace, self._document.path
        if citation.binding == "link" and not written.startswith((".", "/")):
            written = f"./{written}"
        current = paths.present(workspace, written, document)
        if commit and (old := self._at(commit, written, current)):
            settled = self._settle(citation, old)
            if len(settled) > 1:
                return Target(rivals=tuple(file.path for file in settled))
            if not today:
                return Target(then=settled[0])
            target = self._today(settled[0], current)
            # A test is often committed before the file that it cites, so being first proves little.
            tied = replace(citation, subjects=tuple(citation.ties))
            contested = len(old) == 1 < len(current) and self._among(tied, current) != [target.now]
            path = settled[0].path
            # A newer file at the root takes over a short path, which still fits the old file.
            if target.renamed and workspace.exists(path) and f"/{path}".endswith(f"/{written}"):
                return replace(target, renamed=False, contested=True)
            return replace(target, contested=contested)
        if not today:
            return Target()
        files = self._among(citation, current)
        if len(files) > 1:
            return Target(rivals=tuple(file.path for file in files))
        if files:
            return Target(self._earliest(files[0].path, commit) if commit else None, files[0])
        return self._gone_already(written)

    def _among(self, citation: Citation, current: list[str]) -> list[File]:
        return self._settle(citation, list(filter(None, map(self._workspace.file, current))))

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
        if len(files) < 2:
            return files

        def holds_subject(file: File) -> bool:
            return _reading(citation, Target(file)).agrees

        def is_named(file: File) -> bool:
            return self._is_named_in_full(file.path, files)

        if len(files) > MAX_CANDIDATES:
            return _passing(files, is_named) or files
        long_enough = _passing(files, lambda file: citation.start <= len(file.lines)) or files
        narrowed, evidence = long_enough, False
        for test in (
            lambda file: holds_subject(file) and _reading(citation, Target(file)).tight,
            lambda file: sentence.defines(file, citation.ties),
            is_named,
            lambda file: holds_subject(file) or sentence.defines(file, citation.subjects),
        ):
            if passing := _passing(narrowed, test):
                narrowed, evidence = passing, True
                if len(narrowed) == 1:
                    break
        # A stale number fits the wrong file as easily, so length alone settles only a wide miss.
        plausible = _passing(files, lambda file: citation.start <= 2 * len(file.lines) + FAR_SHORT)
        return narrowed if evidence or plausible == narrowed else files

    def _is_named_in_full(self, path: str, files: list[File]) -> bool:
        """Whether the document has enough of this path to tell it from the others."""
        parts = path.split("/")
        for length in range(2, len(parts) + 1):
            tail = "/".join(parts[-length:])
            if sum(f"/{file.path}".endswith(f"/{tail}") for file in files) == 1:
                text = self._document.text
                return tail in text and bool(re.search(rf"(?<![\w-]){re.escape(tail)}", text))
        return False


def _passing(files: list[File], test: Callable[[File], bool]) -> list[File]:
    """No file passes if one cannot be read, since that might be the one."""
    try:
        return list(filter(test, files))
    except UnreadableError:
        return []


def _reading(citation: Citation, target: Target) -> sentence.Reading:
    if not target.file:
        return sentence.Reading("silent")
    return sentence.read(citation.subjects, target.file, citation.lines, quick=True)


def _modules_named(citation: Citation) -> Iterator[str]:
    """In "`store.save()`, line 12", the name says which file is meant."""
    suffix = posixpath.splitext(citation.path)[1] or ".py"
    for subject in citation.ties:
        if qualified := re.fullmatch(r"(\w+)(?:\.|::)\w+(?:\(.*\))?", subject.text):
            yield qualified[1] + suffix

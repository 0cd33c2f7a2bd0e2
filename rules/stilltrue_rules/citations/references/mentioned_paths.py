"""Grading the paths that a file mentions."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import Claim, Edit, File, Fix, MissingHistoryError, Workspace, is_document
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.references import moments, tone
from stilltrue_rules.citations.references.blind import hidden_by
from stilltrue_rules.citations.references.mentions import Mention, Spoken, paths_in
from stilltrue_rules.citations.references.moves import Move, last_seen, moved, was_a_folder
from stilltrue_rules.citations.references.sites import site_of

_OF_A_TOOL = re.compile(
    r"(?:\./)?(?:\.[^/]+|[^/]+\.config\.\w+|[^/]+\.(?:ini|cfg|lock)|\w+file|setup\.py|pyproject\.toml"
    r"|requirements[\w-]*\.txt|(?:package|package-lock|[jt]sconfig)\.json)"
)
_GENERIC = re.compile(
    r"_[a-z]+|[\w-]+/|[^/]+\.(?:conf|toml|ya?ml|json|txt|html|s?css|xml)|[A-Z_]+\.\w+"
    r"|(?:__\w+__|config|conftest|conf|index|main|app|manage|settings|models|views|urls|utils?"
    r"|types|mod|lib|build|tests?|server|client|script|default|base)(?:\.\w+)+"
)
_IN_MANY_FOLDERS = re.compile(r"/(?:main|index|lib|mod|__init__)\.\w+$|(?:^|/)README\.\w+$")
_FOR_MAINTAINERS = re.compile(r"AGENTS|CLAUDE|GEMINI|(?i:contribut|develop|architect)|^\.\w")
_SAMPLES = re.compile(
    r"(?:^|[/_-])_*(?:fixtures?|test_?data|examples?|samples?|templates?|demos?)_*/"
)


class _Loss(Struct, frozen=True):
    path: str
    witness: str
    """The file that was last to go: the path itself, unless that is a folder."""
    commit: str | None


def graded_paths(workspace: Workspace, file: File, revision: str) -> Iterator[Claim]:
    """`revision` is the file's `as-of`, if it has one."""
    grader = _Grader(workspace, file)
    for mention in paths_in(file):
        pin = mention.pin or revision
        try:
            claim = grader.pinned(mention, pin) if pin else grader.live(mention)
        except MissingHistoryError:
            span = file.span(mention.start, mention.end)
            claim = moments.untraceable(workspace, Claim("unverified", span, mention.text, ""))
        if claim:
            yield claim


def _found(workspace: Workspace, written: str, document: str) -> list[str]:
    """The files or the folder that a path may mean."""
    if files := paths.present(workspace, written, document):
        return files
    return [f for f in _folders(written, document) if workspace.is_folder(f)][:1]


def _folders(written: str, document: str) -> list[str]:
    """A folder is read from the root, and from each folder around the document."""
    if "/" not in written or paths.looks_like_file(written):
        return []
    parents = document.split("/")[:-1]
    starts = ("/".join(parents[:depth]) for depth in (0, *range(len(parents), 0, -1)))
    folders = (posixpath.normpath(posixpath.join(start, written)) for start in starts)
    return [folder for folder in folders if not folder.startswith(("/", "..")) and folder != "."]


class _Grader:
    def __init__(self, workspace: Workspace, file: File) -> None:
        self._workspace = workspace
        self._history = workspace.history
        self._file = file

    @cached_property
    def _spoken(self) -> Spoken:
        return Spoken(self._file)

    def _ok(self, mention: Mention, found: list[str]) -> Claim:
        span = self._file.span(mention.start, mention.end)
        target = found[0] if len(found) == 1 else ""
        message = f"`{mention.text}` exists"
        return Claim("ok", span, mention.text, message, basis=("file",), target=target)

    def pinned(self, mention: Mention, pin: str) -> Claim | None:
        claim, commit = self._ok(mention, []), self._history.resolve(pin)
        if not commit:
            # `owner/project@1ea9ecc` has the same shape.
            found = _found(self._workspace, mention.text, self._file.path)
            ours = found or self._losses(mention.text)
            return moments.unknown_pin(self._workspace, claim, pin) if ours else None
        at = f"at {commit[: moments.SHORT_ID]}"
        if _found(self._workspace.at(commit), mention.text, self._file.path):
            return replace(claim, message=f"{claim.message} {at}", basis=("history",))
        if not mention.pin or not self._losses(mention.text):
            return None
        message = f"there is no `{mention.text}` {at}"
        return replace(claim, verdict="drift", message=message, help="pin a commit that had it")

    def live(self, mention: Mention) -> Claim | None:
        found = _found(self._workspace, mention.text, self._file.path)
        if found and not self._is_outlived_by(mention.text, found):
            return self._ok(mention, found)
        for loss in self._losses(mention.text):
            if self._predates(mention, loss):
                if self._is_elsewhere(mention, loss) or not self._spoken.holds(mention.start):
                    return None
                return self._gone(mention, loss)
        return self._ok(mention, found) if found else None

    def _is_outlived_by(self, written: str, found: list[str]) -> bool:
        """Whether it was a full path, and now only happens to be the end of other files' paths."""
        if "/" not in written or written in found or not self._history.changes(written):
            return False
        beside = paths.beside(written, self._file.path)
        return beside not in found and self._history.renamed(written) not in found

    def _predates(self, mention: Mention, loss: _Loss) -> bool:
        def existed(commit: str) -> bool:
            return self._history.file(commit, loss.witness) is not None

        return moments.predates(self._workspace, self._file, mention, loss.commit, existed)

    def _is_elsewhere(self, mention: Mention, loss: _Loss) -> bool:
        """Whether a folder's name is rather an import path, or the end of one that exists."""
        written = mention.text
        if loss.path == loss.witness:
            return False
        if written != loss.path and not written.startswith(".") and not written.endswith("/"):
            return True
        return any(f"/{written.strip('/')}/" in path for path in self._workspace.paths())

    def _losses(self, written: str) -> list[_Loss]:
        history, document = self._history, self._file.path
        witnesses = {path: path for path in paths.former(self._workspace, written, document)}
        for folder in () if witnesses else _folders(written, document):
            if was_a_folder(self._workspace, folder):
                witnesses[folder] = max(history.ever_under(folder), key=self._last_seen)
        return [
            _Loss(path, witness, self._removal(witness))
            for path, witness in sorted(
                witnesses.items(), key=lambda pair: self._last_seen(pair[1]), reverse=True
            )
            if path.endswith(written.rstrip("/")) or written.startswith((".", "/"))
            if not _SAMPLES.search(path.removesuffix(written)) or _SAMPLES.search(document)
        ]

    def _last_seen(self, path: str) -> tuple[bool, int, str]:
        return last_seen(self._workspace, path)

    def _removal(self, path: str) -> str | None:
        if self._history.committed(path):
            return None
        return next((c.commit for c in self._history.changes(path) if not c.blob), moments.A_MERGE)

    def _gone(self, mention: Mention, loss: _Loss) -> Claim | None:
        workspace = self._workspace
        move = moved(workspace, loss.path)
        if hidden_by(workspace, loss.path) and not (move and move.certain):
            return None
        message = f"{loss.path} is {f'now {move.path}' if move and move.certain else 'gone'}"
        doubt = self._doubt(mention, loss, move)
        return replace(
            self._ok(mention, [move.path] if move else []),
            verdict="drift",
            message=message,
            cause=message,
            evidence=(f"it was there until {moments.named(loss.commit)}", *filter(None, [doubt])),
            basis=("history",),
            advisory=bool(doubt),
            fix=self._fix(mention, loss, move, sure=not doubt),
            help="" if move else "name what took its place, or reword the passage",
        )

    def _doubt(self, mention: Mention, loss: _Loss, move: Move | None) -> str:
        renamed = move is not None and move.certain
        if self._may_be_the_readers(mention.text, renamed):
            return "many projects have this path, so it may mean the reader's own"
        is_short = mention.text.rstrip("/") != loss.path
        if is_short and not renamed and tone.reads_as_example(self._file, mention):
            return "it reads as an example"
        if "/" not in mention.text and not self._is_likely_ours(loss, move):
            return "the bare name may mean another file"
        both = move and tone.names_too(self._file, mention, self._spelled(mention, loss, move))
        return both or tone.tells_of_the_past(self._file, mention, renamed)

    def _is_likely_ours(self, loss: _Loss, move: Move | None) -> bool:
        """Not a copied file's name upstream, a stock name, or data that another part once kept."""
        if move:
            return move.path != self._file.path
        if _IN_MANY_FOLDERS.search(loss.path):
            return False
        top = loss.path.partition("/")[0]
        is_near = top in (loss.path, "doc", "docs", self._file.path.partition("/")[0])
        return is_near or not loss.path.endswith((".md", ".json", ".txt", ".csv", ".h"))

    def _spelled(self, mention: Mention, loss: _Loss, move: Move) -> str:
        written = mention.text.rstrip("/")
        return paths.respelled(self._workspace, written, self._file.path, loss.path, move.path)

    def _may_be_the_readers(self, written: str, renamed: bool) -> bool:
        """A manual tells its readers which files to write, and we may once have had them too."""
        path = self._file.path
        if _FOR_MAINTAINERS.search(path):
            return False
        if _OF_A_TOOL.fullmatch(written):
            return is_document(path) or not renamed
        is_bare = "/" not in written.removeprefix("./").rstrip("/")
        name = written.removeprefix("./") if is_bare else posixpath.basename(written)
        is_generic = _GENERIC.fullmatch(name) or (is_bare and name.partition(".")[0].isalpha())
        is_manual = is_document(path) and site_of(self._workspace, path) is not None
        return is_manual and (is_bare or not renamed) and bool(is_generic)

    def _fix(self, mention: Mention, loss: _Loss, move: Move | None, sure: bool) -> Fix | None:
        workspace, file = self._workspace, self._file
        if not move:
            commit = moments.last_commit_with(workspace, loss.witness)
            return moments.pin_fix(file, mention.end, commit) if commit else None
        written, spelled = mention.text.rstrip("/"), self._spelled(mention, loss, move)
        edit = Edit(file.span(mention.start, mention.start + len(written)), spelled)
        # In an example, or set against the new one, a bare name may matter for its spelling.
        literal = "/" not in written and (
            f"`{spelled}`" in file.text or tone.reads_as_example(file, mention)
        )
        safe = sure and move.certain and not literal and tone.can_be_rewritten(file, mention)
        return Fix(f"change it to `{spelled}`", (edit,), safe)

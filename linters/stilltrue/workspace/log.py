"""An index of which commit changed which file, from one `git log`, extended as commits arrive."""

from msgspec import Struct

from stilltrue.model.errors import MissingHistoryError
from stilltrue.workspace.git import PARTIAL_CLONE, PLAIN_LOG, Git, GitError
from stilltrue.workspace.listing import list_commit
from stilltrue.workspace.memo import Memo


class Change(Struct, frozen=True, order=True):
    """One commit's change to one file. Later changes sort after their ancestors."""

    generation: int
    time: int
    commit: str
    blob: str
    """Empty if the commit deleted the file."""
    before: tuple[str, ...]
    """Its blob in each parent that had it."""


class Log(Struct, array_like=True):
    """Entries stay as text until they are asked for, which keeps loading the index quick."""

    tips: tuple[str, ...]
    boundary: list[str]
    commits: dict[str, tuple[int, int, str]]
    """Generation, commit time and the NUL-separated changed paths."""
    files: dict[str, str]
    """A line for each change: commit, new blob, old blobs."""
    trees: list[dict[str, str]]
    """The blob of each path, at each tip."""

    def changes(self, entries: str) -> list[Change]:
        """Parse a value of `files`, newest first."""
        changes = []
        for entry in entries.splitlines():
            commit, blob, *before = entry.split(" ")
            generation, time, _ = self.commits[commit]
            changes.append(Change(generation, time, commit, blob, tuple(before)))
        return sorted(changes, reverse=True)


def read_log(git: Git, tips: tuple[str, ...], memo: Memo, slot: str) -> Log:
    boundary = sorted(git.boundary)
    saved: Log | None = memo.load(slot, Log)
    if saved and saved.boundary != boundary:
        saved = None
    if saved and saved.tips == tips:
        return saved
    if saved and not _reaches(git, tips, saved.tips):
        saved = None
    try:
        trees = [list_commit(git, tip).files for tip in tips]
        log = Log(tips, boundary, dict(saved.commits if saved else {}), {}, trees)
        added = _read_commits(git, (*tips, "--not", *(saved.tips if saved else ())), log)
    except GitError as error:
        if "promisor" not in str(error) and "lazy fetching" not in str(error):
            raise
        memo.spoil()
        raise MissingHistoryError(PARTIAL_CLONE) from error
    log.files.update(saved.files if saved else {})
    for path, entries in added.items():
        # Sorted, so that an extended index equals one read whole.
        log.files[path] = "\n".join(sorted(entries + log.files.get(path, "").splitlines()))
    memo.save(slot, log)
    return log


def _reaches(git: Git, tips: tuple[str, ...], older: tuple[str, ...]) -> bool:
    try:
        return not git.run("rev-list", "-1", *older, "--not", *tips, "--")
    except GitError:  # The older commits have been pruned.
        return False


def _read_commits(git: Git, revisions: tuple[str, ...], log: Log) -> dict[str, list[str]]:
    flags = ("--raw", "-c", "-z", "--root", "--no-renames", "--no-abbrev", "--no-relative")
    order = ("--topo-order", "--reverse", "--format=%x00%x01%H %ct %P")
    added: dict[str, list[str]] = {}
    for record in git.run(*PLAIN_LOG, *flags, *order, *revisions, "--").split("\0\x01")[1:]:
        header, _, body = record.partition("\0")
        commit, time, *parents = header.split()
        fields = body.strip("\0\n").split("\0")
        paths = fields[1::2]
        absent = "0" * len(commit)
        for details, path in zip(fields[::2], paths, strict=False):
            words = details.split()
            *before, blob = words[len(words) // 2 : -1]
            blobs = ["" if blob == absent else blob, *(b for b in before if b != absent)]
            added.setdefault(path, []).append(f"{commit} {' '.join(blobs)}")
        generation = 1 + max((log.commits[parent][0] for parent in parents), default=0)
        log.commits[commit] = (generation, int(time or 0), "\0".join(paths))
    return added

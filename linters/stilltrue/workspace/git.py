"""Running git, with output that the user's configuration and a hook's environment cannot change."""

import os
import subprocess
from contextlib import suppress
from functools import cached_property

from stilltrue.model.errors import MissingHistoryError, UsageError
from stilltrue.workspace.disk import MAX_BYTES

# A hook inherits these, and they would point every call at the repository that ran the hook.
_LOCATION = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_PATHSPEC_MODES = ("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
_FIXED = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    # A partial clone would otherwise go to the network once for each old file.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_TERMINAL_PROMPT": "0",
}
PLAIN_LOG = (
    *("-c", "log.follow=false", "-c", "log.mailmap=false", "log", "--no-color", "--no-notes"),
    *("--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-decorate", "--encoding=UTF-8"),
)
PARTIAL_CLONE = (
    "this clone lacks old versions of files; fetch them with `git fetch --refetch --no-filter`"
    " (in GitHub Actions, remove `filter:` from actions/checkout)"
)


class GitError(UsageError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "git")


def plain_environment() -> dict[str, str]:
    dropped = (*_LOCATION, *_PATHSPEC_MODES)
    return {name: value for name, value in os.environ.items() if name not in dropped} | _FIXED


class Git:
    """One checkout."""

    def __init__(self, root: str, git_dir: str, common_dir: str) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.own_folder = os.path.join(git_dir, "stilltrue")
        self._environment = plain_environment()
        # `git commit -a` stages into a temporary index, which only this variable names.
        index = os.path.realpath(os.environ.get("GIT_INDEX_FILE", os.sep))
        if os.path.dirname(index) == os.path.realpath(git_dir):
            self._environment["GIT_INDEX_FILE"] = index
        self._readers: dict[int, subprocess.Popen[bytes]] = {}

    @classmethod
    def find(cls, folder: str) -> "Git | None":
        """The checkout that holds `folder`; None outside one, or where git is not installed."""
        query = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir")
        try:
            done = _run(("rev-parse", *query), folder, plain_environment(), b"")
        except FileNotFoundError:
            return None
        if b"not a git repository" in done.stderr:
            return None
        root, git_dir, common_dir = os.fsdecode(_output(done)).split("\n")[:3]
        return cls(root, git_dir, os.path.normpath(os.path.join(folder, common_dir)))

    def run(self, *arguments: str, stdin: str = "") -> str:
        """Standard output. A failure raises `GitError` with git's own message."""
        return os.fsdecode(
            _output(_run(arguments, self.root, self._environment, os.fsencode(stdin)))
        )

    def resolve(self, revision: str) -> str | None:
        """The full id of a commit, or None if this clone has no such commit."""
        try:
            commit = f"{revision}^{{commit}}"
            return self.run("rev-parse", "--verify", "--quiet", "--end-of-options", commit).strip()
        except GitError:
            return None

    @cached_property
    def boundary(self) -> frozenset[str]:
        """The commits at which a shallow clone is cut off."""
        return frozenset(self.state(self.common_dir, "shallow"))

    def state(self, folder: str, name: str) -> list[str]:
        """The commit ids or names in one of git's state files, if it is there."""
        with suppress(FileNotFoundError), open(os.path.join(folder, name), "rb") as file:
            return list(map(os.fsdecode, file.read().split()))
        return []

    def lookup(self, name: str) -> tuple[str, bytes] | None:
        """The id and content of the blob with this id or `commit:path`, or None.

        A blob past the size limit is cut off just after it, which is enough to refuse it.
        """
        if "\n" in name:
            return None
        reader = self._reader()
        assert reader.stdin and reader.stdout
        with suppress(BrokenPipeError):
            os.write(reader.stdin.fileno(), os.fsencode(name) + b"\n")
        header = reader.stdout.readline().split()
        if not header:  # Git dies on an object that a partial clone has only been promised.
            self.close()
            raise MissingHistoryError(PARTIAL_CLONE)
        if not header[-1].isdigit():
            return None
        size = int(header[-1])
        data = reader.stdout.read(min(size, MAX_BYTES) + 1)[:size]
        if size > MAX_BYTES:
            self.close()
        return (header[0].decode(), data) if header[1] == b"blob" else None

    def blob(self, blob: str) -> bytes:
        found = self.lookup(blob)
        if found is None:
            raise MissingHistoryError(PARTIAL_CLONE)
        return found[1]

    def not_fetched(self) -> set[str]:
        """The objects of HEAD that a partial clone has not fetched."""
        listed = self.run("rev-list", "--objects", "--missing=print", "--quiet", "-1", "HEAD", "--")
        return {line[1:] for line in listed.split() if line.startswith("?")}

    def _reader(self) -> subprocess.Popen[bytes]:
        # One for each process, since forked workers would interleave on a shared pipe.
        if os.getpid() not in self._readers:
            self._readers[os.getpid()] = subprocess.Popen(
                ("git", "cat-file", "--batch"),
                cwd=self.root,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        return self._readers[os.getpid()]

    def close(self) -> None:
        if reader := self._readers.pop(os.getpid(), None):
            with reader:
                reader.kill()


def _run(
    arguments: tuple[str, ...], folder: str, environment: dict[str, str], stdin: bytes
) -> subprocess.CompletedProcess[bytes]:
    command = ("git", "-c", f"diff.orderFile={os.devnull}", *arguments)
    return subprocess.run(command, cwd=folder, env=environment, input=stdin, capture_output=True)


def _output(done: subprocess.CompletedProcess[bytes]) -> bytes:
    if done.returncode:
        said = done.stderr.decode("utf-8", "replace").strip()
        silent = f"`{' '.join(done.args)}` ended with status {done.returncode}"
        raise GitError(f"git failed: {said or silent}")
    return done.stdout

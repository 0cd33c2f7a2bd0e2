"""`check --fix` and `check --diff`."""

from difflib import diff_bytes, unified_diff
from functools import cache
from io import BytesIO

from msgspec.structs import replace

from stilltrue.app.check import Request, Run, check
from stilltrue.app.project import Project
from stilltrue.engine.edits import choose_fixes, edited
from stilltrue.model.errors import RefusedError, UnreadableError
from stilltrue.model.wording import plural
from stilltrue.workspace.writing import Rewrite

MAX_PASSES = 5  # Overlapping fixes take one pass each; a rule whose fix never settles stops here.


def planned(run: Run, unsafe: bool) -> tuple[list[Rewrite], int]:
    """The files as the fixes would leave them, and how many findings that fixes."""
    workspace = run.workspace
    if workspace is None:
        return [], 0
    chosen, count = choose_fixes(run.report.results, unsafe, cache(workspace.may_rewrite))
    rewrites = []
    for path, edits in sorted(chosen.items()):
        file = workspace.file(path)
        assert file
        try:
            rewrites.append(Rewrite(path, file.data, edited(file, edits)))
        except UnreadableError as error:  # It is no longer the content that was checked.
            raise RefusedError(f"{error}; nothing was written") from error
    return rewrites, count


def fix(project: Project, request: Request, unsafe: bool) -> Run:
    """Apply the fixes, and report what is left."""
    run = check(project, request)
    fixed, paths = 0, set()
    for _ in range(MAX_PASSES):
        rewrites, count = planned(run, unsafe)
        if not rewrites:
            break
        project.writer.write(rewrites)
        fixed += count
        paths |= {rewrite.path for rewrite in rewrites}
        run = check(project, request)
    if not fixed:
        return run
    notice = f"fixed {plural(fixed, 'finding')} in {plural(len(paths), 'file')}"
    return replace(run, report=replace(run.report, notices=(*run.report.notices, notice)))


def as_patch(rewrites: list[Rewrite]) -> str:
    """A unified diff that `git apply` takes."""
    patch = []
    for rewrite in rewrites:
        before, after = (
            BytesIO(data or b"").readlines() for data in (rewrite.before, rewrite.after)
        )
        name = rewrite.path.encode("utf-8", "surrogateescape")
        for line in diff_bytes(unified_diff, before, after, b"a/" + name, b"b/" + name):
            patch.append(
                line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
            )
    return b"".join(patch).decode("utf-8", "surrogateescape")

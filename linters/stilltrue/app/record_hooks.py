"""What git's three hooks do for records. Each returns what to tell the author."""

from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue.app.capture import id_of, record_of, records_per_commit
from stilltrue.app.project import Project
from stilltrue.app.records import comment_mark
from stilltrue.model.errors import UsageError
from stilltrue.workspace.captures import Capture, Captures
from stilltrue.workspace.file import File
from stilltrue.workspace.workspace import Scope, Workspace
from stilltrue.workspace.writing import Rewrite
from stilltrue_rules.records.attachment import attached, holds, is_all_of, recorded
from stilltrue_rules.records.validation import Validation, validate_message

_NO_COMMENTS = "\0"


def attach(project: Project, message_file: str, source: str) -> list[str]:
    """`prepare-commit-msg`. It consumes nothing, so a failed commit can be tried again."""
    captures, notices = Captures(project), []
    with captures.locked():
        waiting = captures.waiting()
        if not waiting:
            return []
        binding, file = captures.binding(), _message(project, message_file)
        message, comment = file.text, comment_mark(project)
        if source == "message" and message.startswith(comment):  # As in `-m "#12 Fix the cache"`.
            comment = _NO_COMMENTS
        for capture in waiting:
            record = record_of(capture)
            if capture.binding != binding:
                notices.append(_discard(captures, capture, "HEAD or the staged files changed"))
                continue
            if not holds(message, record, comment):
                if len(recorded(message, comment)) >= records_per_commit(project):
                    notices.append(_discard(captures, capture, "the message has a record already"))
                    continue
                message = attached(message, record, comment)
            captures.save(replace(capture, state="applied"))
        if message != file.text:
            _rewrite(project, file, message)
    return notices


def examine(project: Project, message_file: str) -> Validation:
    """`commit-msg`."""
    file, comment = _message(project, message_file), comment_mark(project)
    message = file.text
    for capture in Captures(project).waiting() if project.git else ():
        # Leaving the message empty is how an author calls a commit off. Git must still see that.
        if is_all_of(message, record_of(capture), comment):
            _rewrite(project, file, message := "")
    return validate_message(project.workspace(Scope()), message, False, comment)


def consume(project: Project) -> Iterator[str]:
    """`post-commit`."""
    captures, workspace = Captures(project), project.workspace(Scope())
    with captures.locked():
        for capture in captures.waiting():
            if commit := _carrier(workspace, capture):
                captures.save(replace(capture, state="consumed", commit=commit))
                yield f"recorded {id_of(capture)}"
            else:
                yield _discard(captures, capture, "the commit does not hold it as it was verified")


def _carrier(workspace: Workspace, capture: Capture) -> str | None:
    """The new commit, if it is the one that the capture was made for."""
    commits, base = workspace.commits, capture.binding.head
    head = commits.tip()
    if capture.state != "applied" or not head or head == base:
        return None
    new, *old = commits.read([head, *filter(None, [base])])
    follows = next(iter(new.parents), None) == base
    amends = any(new.parents == earlier.parents for earlier in old)
    same_tree = commits.ref(f"{head}^{{tree}}") == capture.binding.tree
    matches = (follows or amends) and same_tree and holds(new.text, record_of(capture))
    return head if matches else None


def _discard(captures: Captures, capture: Capture, why: str) -> str:
    captures.discard(capture)
    return f"discarded the capture of {id_of(capture)}: {why}"


def _message(project: Project, given: str) -> File:
    if file := project.read(project.locate(given)):
        return file
    raise UsageError(f"{given} does not exist")


def _rewrite(project: Project, file: File, message: str) -> None:
    project.writer.write(
        [Rewrite(file.path, file.data, message.encode("utf-8", "surrogateescape"))]
    )

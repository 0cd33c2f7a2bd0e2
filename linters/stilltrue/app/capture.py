"""Capturing a record that an agent drafts: prepare, verify, stage."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from stilltrue.app.project import Options, Project
from stilltrue.model.errors import MissingHistoryError, RefusedError, UsageError
from stilltrue.model.wording import plural
from stilltrue.syntax.trailers import Trailer
from stilltrue.workspace.captures import Capture, Captures, State, new_nonce
from stilltrue.workspace.disk import MAX_BYTES, TOO_LARGE
from stilltrue.workspace.git import GitError
from stilltrue.workspace.workspace import Scope
from stilltrue_rules.records import drafts
from stilltrue_rules.records.declarations import Block
from stilltrue_rules.records.vocabulary import values, written

_AGAIN = "start again with prepare"


class Prepared(Struct, frozen=True):
    nonce: str
    head: str | None
    tree: str
    transcript_hash: str

    def lines(self) -> Iterator[str]:
        yield self.nonce


class Verified(Struct, frozen=True):
    result: Literal["accepted", "discarded", "incomplete"]
    record: str
    """The trailer block that would be committed; empty unless it is accepted."""
    reasons: list[str]

    def lines(self) -> Iterator[str]:
        if self.result == "accepted":
            yield "accepted; stage it to attach this record to the next commit:"
        else:
            yield f"{self.result}; nothing can be staged with this nonce:"
        yield from (f"  {line}" for line in (*self.record.split("\n")[:-1], *self.reasons))


class Staged(Struct, frozen=True):
    id: str
    notices: list[str]

    def lines(self) -> Iterator[str]:
        yield f"{self.id} goes into the next commit, unless HEAD or the staged files change first."
        yield from (f"note: {notice}" for notice in self.notices)


def record_of(capture: Capture) -> Block:
    return tuple(Trailer(key, value) for key, value in capture.record)


def id_of(capture: Capture) -> str:
    return "".join(values(record_of(capture), "Record-Id"))


def records_per_commit(project: Project) -> int:
    limit: int = project.config().get("records-per-commit", 1)
    return limit


def prepare(project: Project, transcript: str) -> Prepared:
    data = transcript.encode("utf-8", "replace")
    if len(data) > MAX_BYTES:
        raise UsageError(f"the transcript {TOO_LARGE}; pass the part that holds the decisions")
    captures = Captures(project)
    with captures.locked():
        captures.forget_old()
        binding, digest = captures.binding(), sha256(data).hexdigest()
        capture = Capture(new_nonce(), "prepared", binding, digest, data.decode())
        captures.save(capture)
    return Prepared(capture.nonce, binding.head, binding.tree, digest)


def verify(project: Project, nonce: str, draft: Sequence[drafts.Entry]) -> Verified:
    """A nonce is good for one draft, whatever the result."""
    captures = Captures(project)
    with captures.locked():
        capture = _current(captures, nonce, "prepared")
        if sha256(capture.transcript.encode()).hexdigest() != capture.transcript_hash:
            raise RefusedError(f"the transcript has changed since prepare; {_AGAIN}")
        record = drafts.completed(draft, f"r-{new_nonce()[:10]}")
        try:
            reasons = [*drafts.faults_of_form(record), *_faults_in_history(project, record)]
            diff = captures.staged_changes(capture.binding, "--patch")
        except (MissingHistoryError, GitError) as error:
            verified = Verified("incomplete", "", [f"active records cannot be read: {error}"])
        else:
            reasons += drafts.faults_of_quotes(draft, capture.transcript, diff)
            accepted = Verified("accepted", written(record), [])
            verified = Verified("discarded", "", reasons) if reasons else accepted
        kept = tuple((t.key, t.value) for t in record) if verified.record else ()
        captures.save(
            replace(capture, state="verified", transcript="", result=verified.result, record=kept)
        )
    return verified


def _faults_in_history(project: Project, record: Block) -> list[str]:
    # The cache could still answer for a history that git can no longer read.
    with Project(project.folder, Options(cache=False)) as uncached:
        workspace = uncached.workspace(Scope())
        if workspace.history.state() != "full":
            raise MissingHistoryError(workspace.history.missing().message)
        return list(drafts.faults_in_history(workspace, record))


def stage(project: Project, nonce: str) -> Staged:
    from stilltrue.workspace.hooks import Hooks

    captures = Captures(project)
    with captures.locked():
        capture = _current(captures, nonce, "verified")
        if not capture.record:
            raise RefusedError(f"verify's result was `{capture.result}`; {_AGAIN}")
        others = [id_of(c) for c in captures.waiting() if c.binding == capture.binding]
        if len(others) >= (limit := records_per_commit(project)):
            raise RefusedError(
                f"the next commit already gets {', '.join(others)}, and a commit carries at most"
                f" {plural(limit, 'record')} (`records-per-commit`)"
            )
        if id_of(capture) in others:
            raise RefusedError(f"{id_of(capture)} is already staged by another capture")
        notices = []
        if not captures.staged_changes(capture.binding, "--name-only"):
            notices.append("no change is staged, and `git add` or `commit -a` discards the record")
        if not Hooks(project).runs("prepare-commit-msg"):
            notices.append("no hook will attach it until you run `stilltrue init --agents`")
        captures.save(replace(capture, state="staged"))
    return Staged(id_of(capture), notices)


def _current(captures: Captures, nonce: str, wanted: State) -> Capture:
    capture = captures.get(nonce)
    if capture.state == "prepared" != wanted:
        raise RefusedError("this capture is not verified yet; verify a draft first")
    if capture.state != wanted:
        raise RefusedError(f"this capture is already {capture.state}, and a nonce serves once")
    if capture.binding != captures.binding():
        raise RefusedError(f"HEAD or the staged files have changed since prepare; {_AGAIN}")
    return capture

"""Grading every line citation of one file."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from stilltrue import (
    Claim,
    File,
    Mark,
    MissingHistoryError,
    Origin,
    UnreadableError,
    Workspace,
    fact,
)
from stilltrue.syntax.markers import markers
from stilltrue.syntax.python import syntax_error
from stilltrue_rules.citations.lines import sentence
from stilltrue_rules.citations.lines.citation import Citation
from stilltrue_rules.citations.lines.extract import citations_in
from stilltrue_rules.citations.lines.findings import Findings
from stilltrue_rules.citations.lines.neighbours import Neighbours
from stilltrue_rules.citations.lines.target import Target, Targets
from stilltrue_rules.citations.lines.weigh import Judgement, weigh, weigh_sentence


def grade_file(workspace: Workspace, file: File) -> Iterator[Claim]:
    citations = citations_in(workspace, file)
    if not citations:
        return
    grader = _Grader(workspace, file, citations)
    for index, citation in enumerate(citations):
        findings = Findings(workspace, file, citation)
        try:
            claim = grader.grade(index, findings)
        except UnreadableError as error:
            claim = findings.unreadable(citation.path, str(error))
        if claim:
            yield claim


def _mark(file: File, citation: Citation) -> Mark:
    """A citation stays the same one through any respelling that keeps its numbers."""
    start = citation.numbers[0].start[0]
    end = rf"(?:C\d+)?\s*(?:[-–—]|\.\.|to|through)\s*:?L?{citation.end}(?!\d)"
    alone = r"(?!\d|[-–]L?\d)"
    written_end = citation.numbers[0].end
    if written_end and file.text[slice(*written_end)] != str(citation.end):
        end = re.escape(file.text[citation.numbers[0].start[1] : written_end[1]])
    if written_end and file.line_at(written_end[0]) != file.line_at(start):
        end = r"(?!\d)"
    pattern = rf"(?<![\d–-]){citation.start}{end if written_end else alone}"
    text = file.text[citation.at[0] : citation.at[1]]
    return Mark(file.line_at(start), text, pattern)


@fact
def _origins(workspace: Workspace, file: File) -> list[Origin]:
    """Cached apart from the verdicts, which an edit to any cited file invalidates."""
    marks = [_mark(file, citation) for citation in citations_in(workspace, file)]
    return workspace.history.origins(file, marks)


@fact
def _syntax_error(file: File) -> str:
    error = syntax_error(file)
    return f"{error[1]} (line {error[0]})" if error else ""


class _Grader:
    def __init__(self, workspace: Workspace, file: File, citations: list[Citation]) -> None:
        self._workspace = workspace
        self._file = file
        self._citations = citations
        self._targets = Targets(workspace, file)
        self._path_uses = Counter(citation.path_at for citation in citations)
        self._as_of = next((m.argument for m in markers(file) if m.verb == "as-of"), "")
        self._groups = {}
        self._dated = workspace.is_dated(file.path)
        self._needs_subject = workspace.option("line-citation", "require-subject", False)

    @cached_property
    def _origins(self) -> list[Origin] | None:
        try:
            return _origins(self._workspace, self._file)
        except MissingHistoryError:
            return None

    def _neighbours(self, commit: str | None, then: File) -> Neighbours:
        if (commit, then.path) not in self._groups:
            name = then.path.rpartition("/")[2]
            group = [
                c
                for c, o in zip(self._citations, self._origins or (), strict=False)
                if o.commit == commit
                and c.subjects
                and c.path.endswith(name)
                and not c.pin
                and (t := self._target(c, commit))
                and (f := t.then or t.now)
                and f.path == then.path
            ]
            self._groups[commit, then.path] = Neighbours(group, then)
        return self._groups[commit, then.path]

    def grade(self, index: int, findings: Findings) -> Claim | None:
        citation = self._citations[index]
        unknown = Origin(None, self._file.path, 0, known=False)
        try:
            if pin := citation.pin or self._as_of:
                return self._pinned(citation, pin, findings)
            origin = self._origins[index] if self._origins else unknown
            return self._live(citation, origin if origin.known else unknown, findings)
        except MissingHistoryError:
            return self._live(citation, unknown, findings)

    def _pinned(self, citation: Citation, pin: str, findings: Findings) -> Claim | None:
        history = self._workspace.history
        commit = history.resolve(pin)
        if commit:
            return self._at_commit(citation, commit, findings)
        cause = f"`{pin}` is not a commit in this clone"
        # A forge keeps commits and tags that a clone need not have.
        advisory = citation.ref_at is not None
        blocker = history.missing() if history.state() != "full" else None
        return findings.claim(
            "unverified",
            cause,
            citation.path,
            cause=cause,
            advisory=advisory,
            blocker=blocker,
            help="fetch it, or pin a commit of this branch",
        )

    def _at_commit(self, citation: Citation, commit: str, findings: Findings) -> Claim | None:
        target = self._target(citation, commit, today=False)
        if not target or not target.then:
            return self._unresolved(citation, target, findings)
        judgement = weigh_sentence(citation, target.then, quick=True)
        if judgement.finding in ("ok", "unknown"):
            return findings.ok(target.then, judgement, commit)
        return findings.wrong_at(target.then, judgement, commit)

    def _target(self, citation: Citation, commit: str | None, today: bool = True) -> Target | None:
        """None if the number belongs to no path."""
        find = self._targets.find
        target = find(citation, citation.path, commit, today) if citation.path else None
        if citation.binding in ("own", "link"):
            return target
        if target and self._is_confirmed(citation, target, tightly=False):
            return target
        if any(subject.tie != "loose" for subject in citation.subjects):
            for path in citation.others:
                if self._is_confirmed(
                    citation, other := find(citation, path, commit, today), tightly=True
                ):
                    return other
        file = target and (target.then or target.now)
        # If the nearest file never had such a line, the number is about something else.
        if (
            file
            and citation.start > len(file.lines)
            and (commit or citation.port_like or citation.binding == "weak")
        ):
            return None if citation.port_like or citation.others or citation.worded else target
        return target

    @staticmethod
    def _is_confirmed(citation: Citation, target: Target, tightly: bool) -> bool:
        file = target.then or target.now
        if not file:
            return False
        reading = sentence.read(citation.subjects, file, (citation.start, citation.end), quick=True)
        return reading.agrees and (reading.tight or not tightly)

    @staticmethod
    def _unresolved(citation: Citation, target: Target | None, findings: Findings) -> Claim | None:
        if target is None:
            return None if citation.worded or citation.port_like else findings.unbound()
        if citation.port_like and not target.rivals:
            return None
        return findings.ambiguous(target.rivals) if target.rivals else findings.absent()

    def _live(self, citation: Citation, origin: Origin, findings: Findings) -> Claim | None:
        if self._dated and origin.commit:
            return self._at_commit(citation, origin.commit, findings)
        target = self._target(citation, origin.commit)
        if not target or not (target.then or target.now):
            return self._unresolved(citation, target, findings)
        now = target.now
        if now and now.path.endswith(".py") and (error := _syntax_error(now)):
            return findings.unreadable(now.path, f"{now.path} does not parse: {error}")
        # An uncommitted citation is about the file as it is now.
        then = target.then or (now if origin.known and not target.renamed else None)
        if then:
            neighbours = self._neighbours(origin.commit, then)
            judgement = weigh(self._workspace, citation, then, now, neighbours)
        else:
            assert now
            judgement = weigh_sentence(citation, now)
        if now and target.renamed and judgement.finding in ("ok", "unknown"):
            doubt = "" if judgement.finding == "ok" else "nothing confirms the line numbers"
            basis = tuple(dict.fromkeys(("history", *judgement.basis)))
            judgement = Judgement(
                "ok", judgement.reading, basis, now, (citation.start, citation.end), doubt
            )
        elif now and judgement.finding in ("ok", "unknown"):
            return self._passing(now, judgement, origin, findings)
        shares_path = (
            citation.binding not in ("own", "link") or self._path_uses[citation.path_at] > 1
        )
        if (
            citation.path_at
            and citation.binding not in ("own", "link")
            and not self._is_bound_to(citation, target)
        ):
            judgement = replace(
                judgement, doubt=judgement.doubt or "its path is taken from further back"
            )
        return findings.drift(target, judgement, origin.commit, shares_path)

    @staticmethod
    def _is_bound_to(citation: Citation, target: Target) -> bool:
        name = citation.path.rpartition("/")[2]
        return any(file and file.path.endswith(name) for file in (target.then, target.now))

    def _passing(
        self, file: File, judgement: Judgement, origin: Origin, findings: Findings
    ) -> Claim:
        if judgement.finding == "unknown" or (self._needs_subject and not judgement.reading.agrees):
            return findings.unconfirmed(file, judgement, origin.known)
        return findings.ok(file, judgement)

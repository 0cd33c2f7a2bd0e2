"""Grading every line citation of one file."""

from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import Claim, File, MissingHistoryError, Origin, UnreadableError, Workspace, fact
from stilltrue.syntax.python import syntax_error
from stilltrue_rules.citations.lines.citation import Citation
from stilltrue_rules.citations.lines.document import Document
from stilltrue_rules.citations.lines.extract import citations_in
from stilltrue_rules.citations.lines.findings import Findings
from stilltrue_rules.citations.lines.neighbours import Neighbours
from stilltrue_rules.citations.lines.spelling import AT_A_COMMIT, FOLLOWED_BY_A_COMMIT
from stilltrue_rules.citations.lines.target import Target, Targets
from stilltrue_rules.citations.lines.weigh import Judgement, weigh, weigh_sentence
from stilltrue_rules.citations.paths import beside

NEXT_TO = 50  # Characters.
WORTH_CACHING_APART = 12  # Citations in one document.


def grade_file(workspace: Workspace, file: File, about: tuple[str, ...] = ()) -> Iterator[Claim]:
    """With `about`, only the citations whose path or subject holds one of those spellings."""
    citations = citations_in(workspace, file)
    by_path: dict[str, list[int]] = {}
    for index, citation in enumerate(citations):
        if not about or any(map(citation.mentions, about)):
            by_path.setdefault(citation.path, []).append(index)
    if by_path:
        document = Document(workspace, file, citations)
        grade = _cached_grade if len(citations) > WORTH_CACHING_APART else _grade
        for indexes in by_path.values():
            yield from grade(workspace, document, indexes)


def _grade(workspace: Workspace, document: Document, indexes: list[int]) -> list[Claim]:
    grader, claims = _Grader(workspace, document), []
    for index in indexes:
        citation = document.citations[index]
        findings = Findings(workspace, document.file, citation)
        try:
            claims.append(grader.grade(index, findings))
        except UnreadableError as error:
            claims.append(findings.unreadable(citation.path, str(error)))
    return list(filter(None, claims))


# An edit to one cited file then leaves the citations of the others alone.
_cached_grade = fact(_grade)


@fact
def _syntax_error(file: File) -> str:
    error = syntax_error(file)
    return f"{error[1]} (line {error[0]})" if error else ""


class _Grader:
    def __init__(self, workspace: Workspace, document: Document) -> None:
        self._workspace = workspace
        self._document = document
        self._file = document.file
        self._targets = Targets(workspace, document.file)
        self._dated = workspace.is_dated(document.file.path)
        self._needs_subject = workspace.option("line-citation", "require-subject", False)
        self._groups: dict[tuple[str | None, str], Neighbours] = {}

    def grade(self, index: int, findings: Findings) -> Claim | None:
        """None if the number turns out not to be a citation."""
        citation = self._document.citations[index]
        try:
            if pin := citation.pin or self._document.as_of:
                commit = self._workspace.history.resolve(pin)
                return self._past(citation, commit, findings) if commit else findings.no_commit(pin)
            said = FOLLOWED_BY_A_COMMIT.match(self._file.text, citation.at[1])
            if said and (commit := self._workspace.history.resolve(said[1])):
                return self._past(citation, commit, findings)
            origin = self._document.origins[index]
            if self._dated and origin.commit:
                return self._past(citation, origin.commit, findings)
            return self._live(citation, origin, findings)
        except MissingHistoryError:
            return self._live(citation, self._document.unknown, findings)

    def _past(self, citation: Citation, commit: str, findings: Findings) -> Claim | None:
        target = self._targets.of(citation, commit, today=False)
        if not target or not target.then:
            return findings.unresolved(target)
        judgement = weigh_sentence(citation, target.then, quick=True)
        if judgement.stands:
            return findings.ok(target.then, judgement, commit)
        return findings.wrong_at(target.then, judgement, commit)

    def _live(self, citation: Citation, origin: Origin, findings: Findings) -> Claim | None:
        target = self._targets.of(citation, origin.commit)
        if not target or not (file := target.file):
            return findings.unresolved(target)
        now = target.now
        if now and target.then and citation.binding == "link":
            # A link is literal: once it has worked, a path that merely fits will not do.
            was, is_now = (beside(citation.path, path) for path in (origin.path, self._file.path))
            target = replace(
                target, renamed=target.renamed or (was == target.then.path and is_now != now.path)
            )
        if now and now.path.endswith(".py") and (error := _syntax_error(now)):
            return findings.unreadable(now.path, f"{now.path} does not parse: {error}")
        judgement = self._weigh(citation, origin, target, file)
        if now and judgement.stands and not target.renamed:
            confirmed = judgement.reading.agrees or not self._needs_subject
            if judgement.finding == "ok" and confirmed:
                return findings.ok(now, judgement)
            return findings.unconfirmed(now, judgement, origin.known)
        if judgement.stands:
            doubt = "" if judgement.finding == "ok" else "nothing confirms the line numbers"
            basis = tuple(dict.fromkeys(("history", *judgement.basis)))
            judgement = Judgement("renamed", judgement.reading, basis, now, citation.lines, doubt)
        if not judgement.doubt:
            judgement = replace(judgement, doubt=self._doubt_of_place(citation, target))
        shares_path = self._document.shares_path(citation)
        return findings.drift(target, judgement, origin.commit, shares_path)

    def _doubt_of_place(self, citation: Citation, target: Target) -> str:
        then = target.then
        if target.renamed and then and not self._workspace.history.is_rename_unique(then.path):
            return f"more than one file took the place of {then.path}"
        if target.contested and not target.renamed:
            return "a newer file has the same name"
        if citation.path and not target.is_named_by(citation.path):
            return "its path is taken from further back"
        start, end = citation.at
        said = AT_A_COMMIT.search(self._file.text, max(0, start - NEXT_TO), end + NEXT_TO)
        if said and self._workspace.history.resolve(said[1]):
            return f"the sentence may speak of the code as it was at {said[1]}"
        return ""

    def _weigh(self, citation: Citation, origin: Origin, target: Target, file: File) -> Judgement:
        # A citation that is not committed yet is about the file as it is now.
        if not target.then and (target.renamed or not origin.known):
            return weigh_sentence(citation, file)
        group = (origin.commit, file.path)
        if group not in self._groups:
            self._groups[group] = Neighbours(self._written_into(file, origin.commit), file)
        return weigh(self._workspace, citation, file, target.now, self._groups[group])

    def _written_into(self, file: File, commit: str | None) -> Iterator[Citation]:
        name, document = file.path.rpartition("/")[2], self._document
        for citation, origin in zip(document.citations, document.origins, strict=True):
            if origin.commit == commit and citation.path.endswith(name) and not citation.pin:
                target = self._targets.of(citation, commit)
                if target and target.file and target.file.path == file.path:
                    yield citation

"""Grading the symbol references of one file."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from stilltrue import Claim, File, Lines, MissingHistoryError, UnreadableError, Workspace
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.references import moments, tone
from stilltrue_rules.citations.references.anchors import has_headings
from stilltrue_rules.citations.references.blind import hidden_by
from stilltrue_rules.citations.references.definitions import Lookup
from stilltrue_rules.citations.references.mentions import Spoken
from stilltrue_rules.citations.references.symbol_drift import Drift, resolve
from stilltrue_rules.citations.references.symbol_forms import (
    DATA_SUFFIXES,
    Reference,
    references_in,
)

MAX_CANDIDATES = 30  # More files of one name than this are not opened.


def graded_symbols(workspace: Workspace, file: File) -> Iterator[Claim]:
    grader = _Grader(workspace, file)
    for reference in references_in(file):
        claim = grader.grade(reference)
        if claim and claim.verdict == "drift" and tone.is_a_record(file):
            claim = replace(claim, advisory=True, fix=None)
        if claim and (claim.verdict == "ok" or grader.spoken.holds(reference.whole.start)):
            yield claim


class _Grader:
    def __init__(self, workspace: Workspace, file: File) -> None:
        self._workspace = workspace
        self._history = workspace.history
        self._file = file

    @cached_property
    def spoken(self) -> Spoken:
        return Spoken(self._file)

    @cached_property
    def _as_of(self) -> str:
        return moments.as_of(self._file)

    def grade(self, reference: Reference) -> Claim | None:
        whole = reference.whole
        claim = Claim("unverified", self._file.span(whole.start, whole.end), whole.text, "")
        try:
            if pin := whole.pin or self._as_of:
                commit = self._history.resolve(pin)
                if not commit:
                    return moments.unknown_pin(self._workspace, claim, pin)
                return self._at(commit, reference, claim)
            live = self._live(reference, claim)
            if live and live.verdict == "drift":
                return self._under_its_header(reference, claim) or live
            return live
        except UnreadableError as error:
            return replace(claim, message=str(error), help="repair that file first")
        except MissingHistoryError:
            return moments.untraceable(self._workspace, claim)

    def _live(self, reference: Reference, claim: Claim) -> Claim | None:
        workspace, file = self._workspace, self._file
        pages = self._candidates(workspace, reference)
        if workspace.is_dated(file.path):
            graded = self._in(pages, reference, claim) if pages else None
            if graded and graded.verdict == "ok":
                return graded
            commit = moments.origin_of(workspace, file, reference.whole).commit
            return self._at(commit, reference, claim) if commit else graded
        drift = Drift(workspace, file, reference)
        if not pages:
            if reference.in_link:  # The rule `link` reports the file.
                return None
            return drift.of_file(claim) or self._absent(reference, claim)
        graded = self._in(pages, reference, claim)
        if graded.verdict == "ok" and (graded.cited or len(pages) > 1):
            return graded
        return drift.of_symbol(pages, graded)

    def _under_its_header(self, reference: Reference, claim: Claim) -> Claim | None:
        commit = moments.heading_commit(self._workspace, self._file, reference.whole)
        then = self._at(commit, reference, claim) if commit else None
        return then if then and then.verdict == "ok" else None

    def _candidates(self, workspace: Workspace, reference: Reference) -> list[File]:
        written, document = reference.path.text, self._file.path
        found = (
            [paths.beside(written, document)]
            if reference.in_link
            else paths.present(workspace, written, document)
        )
        return [file for path in found if (file := workspace.file(path))]

    def _at(self, commit: str, reference: Reference, claim: Claim) -> Claim | None:
        former = paths.former(self._workspace, reference.path.text, self._file.path)
        pages = [file for path in former if (file := self._history.file(commit, path))]
        pages = pages or (self._candidates(self._workspace.at(commit), reference) if former else [])
        if pages:
            claim = self._in(pages, reference, claim)
        elif former:
            claim = replace(claim, verdict="drift", message=f"there is no {reference.path.text}")
        else:
            return self._absent(reference, claim)
        if claim.verdict != "ok" and not reference.explicit:
            return None
        message = f"{claim.message} at {commit[: moments.SHORT_ID]}"
        return replace(claim, message=message, basis=("history", *claim.basis), cited=None)

    def _in(self, pages: list[File], reference: Reference, claim: Claim) -> Claim:
        """The verdict of the files that the path may mean. Any of them can make it ok."""
        name, written = reference.name.text, reference.path.text
        if len(pages) > MAX_CANDIDATES:
            message = f"`{written}` could be any of {len(pages)} files"
            return replace(claim, message=message, cause=message, help="write more of the path")
        lookups = [(resolve(page, reference), page) for page in pages]
        found, page = min(lookups, key=lambda pair: _rank(pair[0]))
        claim = replace(claim, verdict=found.verdict, target=page.path, basis=("symbol",))
        if found.verdict == "ok":
            lines = found.symbol and Lines(page.path, found.symbol.start, found.symbol.end)
            return replace(claim, message=f"{page.path} has `{name}`", cited=lines)
        if found.verdict == "unverified":
            message = f"{page.path} mentions `{name}`, and {found.reason}"
            return replace(claim, message=message, advisory=True)
        if len(pages) > 1:
            return replace(claim, message=f"no file named {written} defines `{name}`", target="")
        return replace(claim, message=f"{page.path} does not define `{name}`")

    def _absent(self, reference: Reference, claim: Claim) -> Claim | None:
        """The path is not one that we are known to have had."""
        written = reference.path.text
        # A page with an anchor is as likely an address on a web site.
        if not reference.explicit or has_headings(written) or tone.is_placeholder(written):
            return None
        cause = f"`{written}` is not in this repository"
        hidden = hidden_by(self._workspace, written)
        example = tone.reads_as_example(self._file, reference.whole) or tone.is_shown_in_a_sample(
            self._file, written
        )
        doubt = "it reads as an example" if example else ""
        if written.endswith(DATA_SUFFIXES) and not doubt:
            doubt = "a data file may be written at run time"
        state = self._history.state()
        traced = "no commit here has had it" if state == "full" else "history cannot trace it"
        return replace(
            claim,
            message=cause,
            cause=cause,
            evidence=(hidden or doubt or traced,),
            advisory=bool(doubt),
            foreign=written.removeprefix("./"),
            help="correct the path; if it is another project's, list it under [[external]]",
        )


def _rank(lookup: Lookup) -> tuple[bool, int]:
    return not lookup.symbol, ("ok", "unverified", "drift").index(lookup.verdict)

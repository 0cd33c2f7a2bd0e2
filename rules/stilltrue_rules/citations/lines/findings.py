"""Putting a judgement into words, with its evidence and its repair."""

from typing import Any

from stilltrue import Claim, Excerpt, File, Lines, Verdict, Workspace, is_document, plural
from stilltrue.syntax.symbols import symbols
from stilltrue_rules.citations.lines.citation import Citation
from stilltrue_rules.citations.lines.repair import SHORT_ID, Repairs
from stilltrue_rules.citations.lines.target import Target
from stilltrue_rules.citations.lines.weigh import Judgement
from stilltrue_rules.citations.paths import former, is_invented, present

NAME_IT = "name the symbol next to the citation, as in `name` (path:line)"
CORRECT_IT = (
    "correct the path; if it is another project's, list it under [[external]]; if it is only an"
    " example, add `stilltrue: ignore[line-citation] why` in a comment"
)


class Findings:
    """The claims that one citation can come to."""

    def __init__(self, workspace: Workspace, document: File, citation: Citation) -> None:
        self._workspace = workspace
        self._document = document
        self._citation = citation

    def lines(self, path: str) -> Lines:
        return Lines(path, self._citation.start, self._citation.end)

    def claim(self, verdict: Verdict, message: str, path: str, **details: Any) -> Claim:
        citation = self._citation
        span = self._document.span(*citation.at)
        return Claim(
            verdict,
            span,
            citation.text,
            message,
            cited=self.lines(path) if path else None,
            **details,
        )

    def unresolved(self, target: Target | None) -> Claim | None:
        """None where a number with no file is more likely a port, or plain English."""
        citation = self._citation
        if target and target.rivals:
            return self._ambiguous(target.rivals)
        if citation.port_like or (citation.worded and not target):
            return None
        return self._absent() if target else self._unbound()

    def no_commit(self, pin: str) -> Claim:
        history = self._workspace.history
        cause = f"`{pin}` is not a commit in this clone"
        return self.claim(
            "unverified",
            cause,
            self._citation.path,
            cause=cause,
            # A forge keeps commits and tags that a clone need not have.
            advisory=self._citation.ref_at is not None,
            blocker=history.missing() if history.state() != "full" else None,
            help="fetch it, or pin a commit of this branch",
        )

    def _unbound(self) -> Claim:
        message = f"`{self._citation.text}` has no path before it in its block, table or heading"
        if path := self._citation.path:
            number = self._citation.text.removeprefix(path)
            message = f"`{number}` has no path of its own, and `{path}` before it had no such line"
        others = self._citation.others
        return self.claim(
            "unverified",
            message,
            "",
            evidence=tuple(
                f"{path} is named earlier, but no symbol ties it to the number"
                for path in others[:2]
            ),
            advisory=any(map(self._is_made_up, others[:1])),
            cause=f"{self._document.path} has line numbers with no path",
            help="write the path before the number",
        )

    def _ambiguous(self, rivals: tuple[str, ...]) -> Claim:
        path = self._citation.path
        listed = ", ".join(rivals[:4]) + (", …" if len(rivals) > 4 else "")
        cause = f"`{path}` could be any of {len(rivals)} files: {listed}"
        return self.claim(
            "unverified", cause, path, cause=cause, help=f"write more of the path, or {NAME_IT}"
        )

    def _absent(self) -> Claim:
        path, history = self._citation.path, self._workspace.history
        inside = next(
            (s for s in self._workspace.submodules() if path.lstrip("./").startswith(f"{s}/")), None
        )
        if inside:
            cause = f"`{path}` is inside {inside}, which is another repository"
        elif path.startswith("../") and path.count("../") > self._document.path.count("/"):
            cause = f"`{path}` leads outside the repository"
        else:
            cause = f"`{path}` is not in this repository"
        known = former(self._workspace, path, self._document.path)
        traced = "it was gone before this was written" if known else "no commit here has had it"
        return self.claim(
            "unverified",
            cause,
            path,
            cause=cause,
            evidence=(traced if history.state() == "full" else "history is too short to trace it",),
            advisory=self._is_made_up(path),
            foreign="" if known else path.removeprefix("./"),
            help=CORRECT_IT,
        )

    def _is_made_up(self, path: str) -> bool:
        """A document may cite a `foo.py` that it forgot to add; a comment is giving an example."""
        workspace, document = self._workspace, self._document.path
        looks_it = "path/to/" in path or (is_invented(path) and not is_document(document))
        return looks_it and not (
            present(workspace, path, document) or former(workspace, path, document)
        )

    def unreadable(self, path: str, why: str) -> Claim:
        return self.claim("unverified", why, path, cause=why, help="repair that file first")

    def unconfirmed(self, file: File, judgement: Judgement, has_history: bool) -> Claim:
        """Neither witness speaks, or history alone does where that is not enough."""
        message = f"nothing confirms {self.lines(file.path)}"
        evidence = (
            *self._neighbours(file),
            *(judgement.reading.rejected or ["the sentence names no symbol"]),
        )
        shown = {"evidence": evidence, "excerpts": (file.excerpt("now", *self._citation.lines),)}
        if has_history:
            return self.claim("unverified", message, file.path, help=NAME_IT, **shown)
        blocker = self._workspace.history.missing()
        cause = "history is missing, and the sentence names nothing in the cited lines"
        return self.claim(
            "unverified",
            f"{message}: {cause}",
            file.path,
            blocker=blocker,
            cause=cause,
            help=f"fetch the history, or {NAME_IT}",
            **shown,
        )

    def _neighbours(self, file: File) -> list[str]:
        start, every = self._citation.start, symbols(file).symbols
        above = next((s for s in reversed(every) if s.start <= start), None)
        below = next((s for s in every if s.start > start), None)
        return [
            f"the nearest symbol {side} is `{s.qualified}` at {Lines('', s.start, s.end).numbers}"
            for side, s in (("above", above), ("below", below))
            if s
        ]

    def ok(self, file: File, judgement: Judgement, commit: str | None = None) -> Claim:
        lines, reading = self.lines(file.path), judgement.reading
        message = (
            f"{lines} holds `{reading.subject}`"
            if reading.agrees
            else f"{lines} is unmoved since it was cited"
        )
        basis = judgement.basis
        if commit:
            message = f"{message if reading.agrees else lines} at {commit[:SHORT_ID]}"
            basis = ("history", *basis)
        return self.claim("ok", message, file.path, basis=basis)

    def drift(
        self, target: Target, judgement: Judgement, commit: str | None, shares_path: bool
    ) -> Claim:
        """`commit` wrote it; `shares_path` says that other numbers lean on its path."""
        named = (target.then if target.renamed else None) or target.now or target.then
        assert named
        old_path = named.path if target.then or not target.renamed else self._citation.path
        actual = (
            Lines(judgement.file.path, *judgement.lines)
            if judgement.file and judgement.lines
            else None
        )
        doubt, fix = judgement.doubt, None
        repairs = Repairs(self._workspace, self._document, self._citation)
        if actual:
            emigrated = judgement.file is not target.now
            redirect = old_path if emigrated or target.renamed or target.contested else None
            # Another file for one number would take the numbers that share its path along.
            if not (emigrated and shares_path):
                fix = repairs.point_at(actual, redirect, safe=not doubt)
        if (
            not fix
            and commit
            and target.then
            and judgement.finding in ("gone", "replaced", "left", "moved")
        ):
            fix = repairs.pin(commit, target.then.path)
        deleted = f"{old_path} was deleted" if not target.now and not actual else ""
        return self.claim(
            "drift",
            deleted or self._message(old_path, target, judgement, actual),
            old_path,
            actual=actual,
            fix=fix,
            basis=judgement.basis,
            cause=deleted,
            evidence=self._evidence(judgement, commit, doubt if actual else ""),
            excerpts=self._excerpts(target, judgement, commit),
            help=""
            if actual and fix
            else "point it at the code that it means, or reword the passage",
        )

    def wrong_at(self, file: File, judgement: Judgement, commit: str) -> Claim:
        """A pinned citation that was wrong even at its commit."""
        actual = Lines(file.path, *judgement.lines) if judgement.lines else None
        fault = self._message(file.path, Target(now=file), judgement, actual)
        message = f"at {commit[:SHORT_ID]}, {fault}"
        repairs = Repairs(self._workspace, self._document, self._citation)
        fix = repairs.point_at(actual, None, safe=False) if actual else None
        return self.claim(
            "drift",
            message,
            file.path,
            actual=actual,
            fix=fix,
            basis=judgement.basis,
            excerpts=self._excerpts(Target(file), judgement, commit)[:1],
        )

    def _message(
        self, path: str, target: Target, judgement: Judgement, actual: Lines | None
    ) -> str:
        cited, subject = self.lines(path), judgement.reading.subject
        where = actual and (actual.numbers if actual.path == path else str(actual))
        length = plural(len(target.now.lines), "line") if target.now else ""
        what = f"`{subject}`" if judgement.reading.agrees else "the code"
        messages = {
            "renamed": f"{path} is now {actual.path}"
            if actual and actual.path != path
            else f"the link no longer leads to {path}",
            "moved": f"{what} cited at {cited} is now at {where}",
            "misplaced": f"`{subject}` is at {where}, not at {cited}",
            "gone": f"the code cited at {cited} is gone",
            "replaced": f"most of the code cited at {cited} was replaced",
            "left": f"`{subject}` is no longer at {cited}",
            "outside": f"{cited} runs backwards"
            if cited.end < cited.start
            else f"{cited} is past the end of the file, which has {length}",
            "blank": f"{cited} is blank, or only closes a block",
            "slid": f"{cited} is off like the citations written with it; it seems to mean {where}",
        }
        return messages[judgement.finding]

    @staticmethod
    def _evidence(judgement: Judgement, commit: str | None, doubt: str) -> tuple[str, ...]:
        evidence = []
        if judgement.finding in ("outside", "blank") and judgement.lines:
            evidence.append(f"`{judgement.reading.subject}` is at line {judgement.lines[0]}")
        if commit and "history" in judgement.basis:
            evidence.append(f"the number was written in {commit[:SHORT_ID]}")
        return (*evidence, *([f"the repair is unsafe: {doubt}"] if doubt else []))

    def _excerpts(
        self, target: Target, judgement: Judgement, commit: str | None
    ) -> tuple[Excerpt, ...]:
        start, end = self._citation.start, self._citation.end
        shown = []
        if target.then and commit and (not target.now or target.then.digest != target.now.digest):
            shown.append(target.then.excerpt("when cited", start, end))
        if target.now:
            shown.append(target.now.excerpt("now", start, end))
        if judgement.file and judgement.lines and judgement.lines != (start, end):
            shown.append(judgement.file.excerpt("found", *judgement.lines))
        return tuple(excerpt for excerpt in shown if excerpt.text)

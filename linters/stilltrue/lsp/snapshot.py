"""One run, looked up by place."""

from collections.abc import Callable
from functools import cached_property

from stilltrue.app.check import Run
from stilltrue.model.claim import Claim, Lines
from stilltrue.model.report import Result
from stilltrue.reports.lsp import Translator
from stilltrue.workspace.file import File

Position = tuple[int, int]


def code_of(claim: Claim) -> Lines | None:
    """The lines that a claim is about: where they are now, or else where it says they are."""
    return claim.actual or claim.cited


class Snapshot:
    def __init__(self, run: Run, uri: Callable[[str], str]) -> None:
        self.report = run.report
        self.workspace = run.workspace
        # Not a method: that would form a cycle, and keep every keystroke's results in memory.
        self.file: Callable[[str], File | None] = (
            run.workspace.file if run.workspace else lambda path: None
        )
        self.translator = Translator(self.file, uri)

    def may_rewrite(self, path: str) -> bool:
        return self.workspace is not None and self.workspace.may_rewrite(path)

    def made_in(self, path: str) -> list[Result]:
        return [result for result in self.report.results if result.claim.path == path]

    def at(self, path: str, start: Position, end: Position) -> list[Result]:
        """The claims that meet a range of the editor's."""
        return [
            result
            for result in self.made_in(path)
            if (span := result.claim.span) and self.translator.touches(span, start, end)
        ]

    def citing(self, path: str) -> dict[int, list[Result]]:
        """The live claims about lines of this file, by the first of those lines."""
        found: dict[int, list[Result]] = {}
        for code, result in self._citations.get(path, ()):
            found.setdefault(max(code.start, 1), []).append(result)
        return dict(sorted(found.items()))

    @cached_property
    def _citations(self) -> dict[str, list[tuple[Lines, Result]]]:
        found: dict[str, list[tuple[Lines, Result]]] = {}
        for result in self.report.results:
            code = code_of(result.claim)
            if code and result.claim.span and result.waived in (None, "baseline"):
                found.setdefault(code.path, []).append((code, result))
        return found

"""A citing file, with all that is known of it before any cited file is opened."""

from collections import Counter
from contextlib import suppress
from functools import cached_property

from stilltrue import File, MissingHistoryError, Origin, Workspace, blob_id
from stilltrue.syntax.markers import markers
from stilltrue_rules.citations.lines.citation import Citation
from stilltrue_rules.citations.lines.written import origins_of


class Document:
    def __init__(self, workspace: Workspace, file: File, citations: list[Citation]) -> None:
        self.file = file
        self.citations = citations
        self.as_of = next((m.argument for m in markers(file) if m.verb == "as-of"), "")
        self.unknown = Origin(None, file.path, 0, known=False)
        self.origins = [self.unknown] * len(citations)
        if not self.as_of and not all(citation.pin for citation in citations):
            with suppress(MissingHistoryError):
                found = origins_of(workspace, file)
                self.origins = [origin if origin.known else self.unknown for origin in found]
        self._path_uses = Counter(citation.path_at for citation in citations)

    def __repr__(self) -> str:
        """As the argument of a fact, this stands for everything that the document holds."""
        return self._digest

    @cached_property
    def _digest(self) -> str:
        return blob_id(repr((self.file, self.citations, self.origins)).encode())

    def shares_path(self, citation: Citation) -> bool:
        """Whether a rewrite of its path would change another citation too."""
        return not citation.has_own_path or self._path_uses[citation.path_at] > 1

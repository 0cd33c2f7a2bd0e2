"""What the citations written together into one file say about each other.

A document is often written against one version of the code and committed with another. History
then vouches for numbers that were never right, and only those with a subject give it away.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from stilltrue import File
from stilltrue_rules.citations.lines import sentence
from stilltrue_rules.citations.lines.citation import Citation

# One refuted citation may be a typo or a misread sentence. This many are a pattern.
SAME_OFFSET = 2
ANY_OFFSET = 3


class _Anchor(Struct, frozen=True, order=True):
    """A citation whose sentence shows whether it was right."""

    line: int
    offset: int
    """From the cited line to the subject; 0 if it was right."""
    subject: str


class Neighbours:
    """The citations of one document that one commit wrote into `file`, as it then was."""

    def __init__(self, citations: Iterable[Citation], file: File) -> None:
        self._citations = citations
        self._file = file

    @cached_property
    def _anchors(self) -> list[_Anchor]:
        return sorted(set(filter(None, map(self._anchor, self._citations))))

    @cached_property
    def _offsets(self) -> Counter[int]:
        """How many subjects were missed by each distance."""
        missed = {(anchor.subject, anchor.offset) for anchor in self._anchors if anchor.offset}
        return Counter(offset for _, offset in missed)

    def _read(self, citation: Citation, quick: bool) -> sentence.Reading:
        return sentence.read(citation.subjects, self._file, citation.lines, quick)

    def _anchor(self, citation: Citation) -> _Anchor | None:
        reading = self._read(citation, quick=True)
        if reading.holds_subject:
            return _Anchor(citation.start, 0, reading.subject)
        if reading.stance == "refutes" and reading.tight and reading.found:
            places = [reading.definition.line] if reading.definition else reading.found
            offset = min((line - citation.start for line in places), key=abs)
            return _Anchor(citation.start, offset, reading.subject) if offset else None
        return None

    @property
    def were_wrong(self) -> int:
        """How many of them missed their subject on the day they were written."""
        return self._offsets.total()

    def slide(self, citation: Citation) -> int:
        """How far below the cited lines the intended ones stood; 0 if nothing shows a slip."""
        if not self.were_wrong:
            return 0
        reading = self._read(citation, quick=False)
        if reading.holds_subject or reading.stance == "refutes":
            return 0
        # It lies somewhere in the definition that it names, which may be by chance.
        own = reading.definition.line - citation.start if reading.definition else 0
        if own in self._offsets:
            return own
        above = [anchor for anchor in self._anchors if anchor.line <= citation.start][-1:]
        below = [anchor for anchor in self._anchors if anchor.line > citation.start][:1]
        if not above or not all(anchor.offset for anchor in above + below):
            return 0
        held = sum(not anchor.offset for anchor in self._anchors)
        if self._offsets[above[0].offset] < SAME_OFFSET and self.were_wrong < ANY_OFFSET + held:
            return 0
        nearest = min(above + below, key=lambda anchor: abs(anchor.line - citation.start))
        return own or nearest.offset

"""A line citation as it stands in prose. Offsets index the citing file's text."""

from typing import Literal

from msgspec import Struct

Offsets = tuple[int, int]
Range = tuple[int, int]
"""A first and a last line."""
Binding = Literal["own", "link", "near", "weak", "none"]
"""Where its path comes from: the citation itself, a link's target, its block or row, a heading or
an earlier row, or nowhere."""
Tie = Literal["declared", "adjacent", "topic", "loose"]
"""The front matter's `name`; next to the citation; the row's key or the heading; or nearby."""


class Subject(Struct, frozen=True, array_like=True):
    """Something that the prose names, which the cited lines may hold."""

    text: str
    tie: Tie


class Numbers(Struct, frozen=True, array_like=True):
    """One spelling of the range: `12`, `12-34` or `L12-L34`."""

    start: Offsets
    end: Offsets | None = None
    joiner: str = "-"
    """What to put before an end that is not written yet."""

    @property
    def stop(self) -> int:
        return (self.end or self.start)[1]


class Citation(Struct, array_like=True):
    at: Offsets
    start: int
    end: int
    numbers: list[Numbers]
    """More than one where a link's text repeats its target."""
    binding: Binding = "own"
    path: str = ""
    path_at: Offsets | None = None
    label_at: Offsets | None = None
    """The file's name in a link's text."""
    ref_at: Offsets | None = None
    """The branch in a forge URL."""
    pin: str = ""
    worded: bool = False
    """`line 12`, which is ordinary English unless a path claims it."""
    port_like: bool = False
    """It is a port if the file has no such line."""
    may_be_blank: bool = False
    """It ends a range, is counted from zero, or is in Sphinx's `:lines:`, which takes in blanks."""
    others: tuple[str, ...] = ()
    """Paths further back, which a subject may prove it to mean."""
    subjects: tuple[Subject, ...] = ()

    @property
    def lines(self) -> Range:
        return self.start, self.end

    @property
    def ties(self) -> list[Subject]:
        """The subjects that may refute it."""
        return [subject for subject in self.subjects if subject.tie != "loose"]

    def mentions(self, spelling: str) -> bool:
        hints = (self.path, *self.others, *(subject.text for subject in self.ties))
        return any(spelling in hint for hint in hints)

    @property
    def has_own_path(self) -> bool:
        return self.binding in ("own", "link")

    @property
    def text(self) -> str:
        numbers = str(self.start) if self.start == self.end else f"{self.start}-{self.end}"
        return f"{self.path}:{numbers}{'@' * bool(self.pin)}{self.pin}"

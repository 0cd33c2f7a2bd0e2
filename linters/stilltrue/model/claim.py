"""What a rule yields: graded claims, blockers and notices."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["ok", "drift", "unverified"]


class Span(Struct, frozen=True, order=True, array_like=True):
    """Lines and columns start at 1, columns count code points, and the end is exclusive."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int


class Lines(Struct, frozen=True, array_like=True):
    """Whole lines of a file, both ends included."""

    path: str
    start: int
    end: int

    @property
    def numbers(self) -> str:
        return str(self.start) if self.start == self.end else f"{self.start}-{self.end}"

    def __str__(self) -> str:
        return f"{self.path}:{self.numbers}"


class Edit(Struct, frozen=True, order=True, array_like=True):
    """Replace `span` with `text`. A "\\n" in the text takes the file's own line end."""

    span: Span
    text: str


class Fix(Struct, frozen=True, array_like=True):
    """Edits that are applied together or not at all. Only a safe fix is applied by `--fix`."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool


class Excerpt(Struct, frozen=True, array_like=True):
    """Code shown under a finding. `text` may hold fewer lines than `lines` spans."""

    label: str
    lines: Lines
    text: tuple[str, ...]


class Related(Struct, frozen=True, array_like=True):
    """Another place that explains a finding."""

    span: Span
    message: str


class Blocker(Struct, frozen=True, tag=True):
    """Something that keeps the run from being trusted. Nothing waives it."""

    kind: str
    message: str
    path: str | None = None
    line: int | None = None


class Notice(Struct, frozen=True, tag=True):
    """Something that the reader should know and that does not change the exit code."""

    message: str


class Claim(Struct, frozen=True, tag=True, omit_defaults=True):
    """One thing that the repository says about itself, with its verdict."""

    verdict: Verdict
    span: Span | None
    """Where it is said; None for a claim in a commit message."""
    text: str
    """The claim as written. It identifies the claim in the baseline and under `--since`."""
    message: str
    evidence: tuple[str, ...] = ()
    basis: tuple[str, ...] = ()
    help: str = ""
    """The way out, where there is no fix."""
    fix: Fix | None = None
    cited: Lines | None = None
    actual: Lines | None = None
    target: str = ""
    """The file that it refers to, where it names no lines. `context` and the editor use it."""
    excerpts: tuple[Excerpt, ...] = ()
    related: tuple[Related, ...] = ()
    commit: str | None = None
    advisory: bool = False
    cause: str = ""
    """Findings with the same cause are shown once, under this sentence."""
    blocker: Blocker | None = None
    """What kept the claim from being graded. Equal blockers are reported once."""
    foreign: str = ""
    """The path that it names, if this repository never had it, for `[[external]]` to match."""
    key: str = ""
    """Its context, for the baseline. The default is a digest of the passage around it."""

    @property
    def path(self) -> str | None:
        return self.span.path if self.span else None


Outcome = Claim | Blocker | Notice

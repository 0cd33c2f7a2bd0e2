"""A key of a data file, with its value."""

from typing import Literal

from msgspec import Struct

from stilltrue import Span


class Datum(Struct, frozen=True, array_like=True):
    key: str
    above: tuple[str, ...]
    """The keys on the way here; "" stands for an entry of a list."""
    language: Literal["yaml", "toml", "bundle"]
    span: Span
    """The value as it is written. For a list, the key."""
    string: str | None
    """None for a list."""
    written: str = ""
    """The string with its quotes; empty if it cannot be replaced in place."""


class Unparsed(Struct, frozen=True, array_like=True):
    """A file that seems to hold a wanted key, and cannot be read."""

    span: Span
    key: str
    reason: str


class Data(Struct, frozen=True, array_like=True):
    entries: list[Datum]
    unparsed: Unparsed | None = None


class MalformedError(Exception):
    """The text is not valid in its language. The message completes "the file is ..."."""

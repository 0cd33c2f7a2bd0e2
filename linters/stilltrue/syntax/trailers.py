"""The trailers of a commit message, as `git interpret-trailers --parse --no-divider` finds them.

Git would need a process for each paragraph and gives no line numbers, so its rules are restated
here, and a test compares the two. `trailer.*` settings are left out on purpose: a commit has to
mean the same in every clone.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

_SPACE = " \t\r"
_TRAILER = re.compile(r"([A-Za-z0-9-]+)[ \t]*:(.*)")
_WRITTEN_BY_GIT = ("Signed-off-by: ", "(cherry picked from commit ")
_SCISSORS = "------------------------ >8 ------------------------"


class Trailer(Struct, frozen=True, array_like=True):
    key: str
    value: str
    """Unfolded."""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.key}: {self.value}"


class Paragraph(Struct, frozen=True):
    """A run of lines without a blank one. `end` is its last line."""

    start: int
    end: int
    lines: Sequence[str]
    comment: str

    def trailers(self) -> tuple[tuple[Trailer, ...], int]:
        """Its trailer lines, and how many other lines it has, comments aside."""
        found: list[Trailer] = []
        prose, folding = 0, False
        for number, line in enumerate(self.lines, self.start):
            if line.startswith(self.comment):
                folding = False
            elif match := _TRAILER.match(line):
                found.append(Trailer(match[1], match[2], number))
                folding = True
            elif folding and line[0] in _SPACE:
                last = found[-1]
                found[-1] = Trailer(last.key, f"{last.value} {line.lstrip(_SPACE)}", last.line)
            else:
                prose += 1
                folding = False
        return tuple(Trailer(t.key, t.value.strip(_SPACE), t.line) for t in found), prose

    def as_last(self) -> tuple[Trailer, ...]:
        """What git reads here if it ends the message. Beside a sign-off it tolerates prose."""
        found, prose = self.trailers()
        if prose and not any(line.startswith(_WRITTEN_BY_GIT) for line in self.lines):
            return ()
        picked = sum(line.startswith(_WRITTEN_BY_GIT[1]) for line in self.lines)
        return found if 3 * (len(found) + picked) >= prose - picked else ()


def paragraphs(message: str, comment: str = "#") -> list[Paragraph]:
    """The title, which is empty if the message starts with a blank line, and then the rest.

    What git adds for the editor is left out: closing comments, and the diff under the scissors.
    """
    lines = message.split("\n")
    return list(_split(lines[: _length(lines, comment)], comment))


def trailers(message: str, comment: str = "#") -> tuple[Trailer, ...]:
    body = paragraphs(message, comment)[1:]
    return body[-1].as_last() if body else ()


def _split(lines: list[str], comment: str) -> Iterator[Paragraph]:
    start = 0
    for index, line in enumerate((*lines, "")):
        if not line.strip(_SPACE):
            if index > start or not start:
                yield Paragraph(start + 1, index, lines[start:index], comment)
            start = index + 1


def _length(lines: list[str], comment: str) -> int:
    scissors = f"{comment} {_SCISSORS}"
    length = end = lines.index(scissors) if scissors in lines else len(lines)
    # Old versions of git listed a merge's conflicts without commenting them out.
    listing = False
    for index in reversed(range(end)):
        line = lines[index]
        if line == "Conflicts:":
            length, listing = index, False
        elif line.startswith("\t"):
            listing = True
        elif line and not line.startswith(comment):
            break
        elif not listing:
            length = index
    return length

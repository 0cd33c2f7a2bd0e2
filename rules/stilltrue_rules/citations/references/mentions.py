"""Finding the paths and names that prose mentions without a link or a line number."""

import re
from bisect import bisect_right

from msgspec import Struct

from stilltrue import File, is_document
from stilltrue.syntax.sketch import seems_comment
from stilltrue_rules.citations.paths import FILE_SUFFIXES, MARKS
from stilltrue_rules.citations.references.passages import passages

MAX_PATH = 300
PIN = r"(?:@(?P<pin>[0-9a-f]{7,64})(?!\w))?"
IMAGE_SUFFIXES = ("png", "svg", "jpg", "jpeg", "gif", "webp", "pdf")
_SUFFIXES = "|".join(sorted((*FILE_SUFFIXES, *IMAGE_SUFFIXES)))
SUFFIX = rf"\.(?:{_SUFFIXES})(?![^\W_]|[/-]|[._]\w)"
# Each pattern starts with a literal, which the engine skips to quickly.
_FILE_END = re.compile(rf"{SUFFIX}{PIN}(?![(*]\w|\(|::\w|[:#]L?\d|#\w|`?[ ,]+[(`]?L\d)")
_QUOTED_PATH = re.compile(
    rf"`(?P<path>[\w{MARKS}.@+-]++/[\w{MARKS}./@+-]*?|\.[\w.-]+|[A-Z]\w+file){PIN}`"
)
_QUOTED_NAME = re.compile(r"`~?\.?((?:[^\W\d]\w*+(?:\.|::|#(?=\w)))*+[^\W\d]\w*+)(?:\([^`\n]*\))?`")
_BACKWARDS = re.compile(rf"(?:[\w@+$~./{MARKS}-]|\][\w.-]+\[|(?<=/)\)[\w.-]+\((?=/))*")
_JOINED_TO = re.compile(r"(?:[\\%}>=]|\w:|[\w/`]\*)\Z")
_LINK = re.compile(
    r"\[(?:[^\[\]]|\[[^\[\]]*\]){0,300}\](?:\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*|\[(?:https?:|/))"
    r"|<(?:a|img|source|script|link)\s[^<>]*>|\{[{%][^{}]*[}%]\}"
    r"|:(?:doc|download|ref|term):`[^`]*`|`[^`<>]*<[^`<>]*>`_"
    r"|^[ \t]*\.\. (?:_[^:\n]+|(?:\|[^|\n]+\| )?(?:image|figure|include|literalinclude):): .*",
    re.MULTILINE,
)


class Mention(Struct, frozen=True):
    text: str
    start: int
    """An offset into the file's text."""
    pin: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Spoken:
    """The offsets of a file at which it speaks to a reader."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._blocks = [block for block in passages(file) if block.kind != "definition"]
        self._starts = [block.start for block in self._blocks]
        self._links: dict[int, list[tuple[int, int]]] = {}

    def holds(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset) - 1
        if index < 0:
            return False
        block = self._blocks[index]
        return offset < block.end and not block.text[offset - block.start].isspace()

    def is_linked(self, offset: int) -> bool:
        """Whether an offset that it holds is part of a document's link, or of a template's tag."""
        block = self._blocks[bisect_right(self._starts, offset) - 1]
        if block.start not in self._links:
            found = _LINK.finditer(block.text) if is_document(self._file.path) else ()
            self._links[block.start] = [link.span() for link in found]
        return any(a <= offset - block.start < b for a, b in self._links[block.start])


def seemingly_spoken(file: File, found: list[Mention]) -> list[Mention]:
    """Those in prose and outside links. Source code is not parsed, so ask `Spoken` to be sure."""
    if not found or not is_document(file.path):
        return [mention for mention in found if seems_comment(file, mention.start)]
    spoken = Spoken(file)
    return [m for m in found if spoken.holds(m.start) and not spoken.is_linked(m.start)]


def path_before(text: str, end: int) -> Mention | None:
    """The path that ends at an offset, unless it is part of a URL, a glob or a template."""
    run = _BACKWARDS.match(text[max(0, end - MAX_PATH) : end][::-1])
    path = run[0][::-1] if run else ""
    start = end - len(path)
    if path.startswith("_") and text.startswith("_", end):  # Emphasis.
        path, start = path[1:], start + 1
    is_bare_suffix = path.startswith(".") and path.count(".") == 1 and "/" not in path
    if is_bare_suffix or "//" in path or _JOINED_TO.search(text[max(0, start - 2) : start]):
        return None
    return Mention(path, start)


def paths_in(file: File) -> list[Mention]:
    """Files by their suffix, and folders and other files where they stand alone in backticks."""
    text, found = file.text, {}
    for match in _QUOTED_PATH.finditer(text):
        found[match.start("path")] = Mention(match["path"], match.start("path"), match["pin"] or "")
    for match in _FILE_END.finditer(text):
        if path := path_before(text, match.start("pin") - 1 if match["pin"] else match.end()):
            found[path.start] = Mention(path.text, path.start, match["pin"] or "")
    return seemingly_spoken(file, [found[start] for start in sorted(found)])


def names_in(file: File) -> list[Mention]:
    """Identifiers that stand alone in backticks, maybe qualified or called."""
    found = (Mention(match[1], match.start(1)) for match in _QUOTED_NAME.finditer(file.text))
    names = [name for name in found if name.text.rpartition(".")[2] not in FILE_SUFFIXES]
    return seemingly_spoken(file, [name for name in names if not _has_path(name.text)])


def _has_path(name: str) -> bool:
    return "." in name and ("::" in name or "#" in name) and bool(re.search(SUFFIX, name))

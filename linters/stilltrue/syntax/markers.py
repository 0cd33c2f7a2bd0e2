"""`stilltrue:` markers in comments."""

import re
from collections.abc import Iterator

from msgspec import Struct

from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markdown import Block
from stilltrue.syntax.prose import prose
from stilltrue.workspace.file import File
from stilltrue.workspace.kinds import is_markdown

_BODY = r"stilltrue:[ \t]*(?P<verb>ignore[\w-]*|as-of)(?:\[(?P<rules>[^\]\n]*)\])?"
_IN_MARKDOWN = re.compile(rf"(?:<!--|\{{/\*)\s*{_BODY}(?P<rest>[\s\S]*?)(?:-->|\*/\}}|\Z)")
_IN_COMMENT = re.compile(rf"(?:^|#|\.\.)[ \t]*{_BODY}(?P<rest>.*)", re.MULTILINE)


class Marker(Struct, frozen=True):
    verb: str
    """`ignore`, `ignore-file` or `as-of`, unless it is misspelt."""
    rules: tuple[str, ...]
    argument: str
    """The reason, or the commit."""
    path: str
    line: int
    last_line: int
    """The last line that an `ignore` covers."""


def markers(file: File) -> Iterator[Marker]:
    """The markers in a file. One that is shown as code is an example, and is not among them."""
    if "stilltrue:" not in file.text:
        return
    document = prose(file)
    pattern = _IN_MARKDOWN if is_markdown(file.path) else _IN_COMMENT
    for index, block in enumerate(document):
        if block.kind in ("fence", "code") or "stilltrue:" not in block.text:
            continue
        code = [span for span in inlines(file, block) if span.kind == "code"]
        for match in pattern.finditer(block.text):
            at = block.start + match.start("verb")
            if not any(span.start <= at < span.end for span in code):
                rules = tuple(filter(None, map(str.strip, (match["rules"] or "").split(","))))
                reason = " ".join(match["rest"].split())
                last = _last_line(file, block, match, document[index + 1 : index + 2])
                yield Marker(match["verb"], rules, reason, file.path, file.line_at(at), last)


def _last_line(file: File, block: Block, match: re.Match[str], after: tuple[Block, ...]) -> int:
    """A marker that shares its line covers only that; one on a line of its own, what follows."""
    line = file.line_at(block.start + match.end() - 1)
    before = file.text[
        file.offset(file.line_at(block.start + match.start())) : block.start + match.start()
    ]
    rest = block.text[match.end() :]
    if re.search(r"\w", before + rest.partition("\n")[0]):
        return line
    if rest.strip():
        return block.end_line
    if is_markdown(file.path) or block.text.startswith(".."):
        return after[0].reach if after else line
    later = (n for n in range(line + 1, len(file.lines) + 1) if file.lines[n - 1].strip())
    return next(later, line)

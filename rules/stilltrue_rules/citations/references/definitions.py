"""Whether a file defines a name."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from stilltrue import File, Verdict
from stilltrue.syntax.sketch import seems_comment
from stilltrue.syntax.symbols import Symbol, symbols

_SEPARATOR = re.compile(r"::|[.:]|(?<=\w)#")
_REPEATS = ("prototype", "impl")
_BEFORE_BINDING = re.compile(
    r"\b(?:const|let|var|val|mut|as|for|def|defp|fun|func|function|fn|class|struct|type)\s+\Z"
    r"""|\b(?:name|id)["']?\s*[:=]\s*["']?\Z"""  # An item of a list in data.
)
_AFTER_BINDING = re.compile(r"""["']?\s*(?::(?!:)|:?=(?![=>]))""")
_BEFORE_SYMBOL = re.compile(r"(?:\b(?:def|class|type)\s+|\bself\.)\Z")
_IMPORT = re.compile(
    r"^[ \t]*(?:from \S+ import|import|export(?= (?:type )?\{)|pub use)\b"
    r"[\w ,*:.]*(?:[{(][\w\s,]*)?\Z",
    re.MULTILINE,
)


class Lookup(Struct, frozen=True):
    verdict: Verdict
    symbol: Symbol | None = None
    reason: str = ""
    """Why it is unverified."""


def parts_of(name: str) -> list[str]:
    """`Outer::inner()`, `Outer.inner` and `Outer#inner` all give `["Outer", "inner"]`."""
    return [part for part in _SEPARATOR.split(name.removesuffix("()")) if part]


def look_up(file: File, name: str) -> Lookup:
    """A name that is bound or imported, and is no symbol of the index, is ok without a symbol."""
    parts = parts_of(name)
    if not parts or not _has_word(file, parts[-1]):
        return Lookup("drift")
    index = symbols(file)
    if symbol := matching(index.symbols, parts):
        return Lookup("ok", symbol)
    if not all(is_used(file, part) for part in parts):
        return Lookup("drift")
    # A definition under another owner is evidence against the name, and a mere binding is not.
    misplaced = matching(index.symbols, parts[-1:])
    if (not misplaced and _is_bound(file, parts[-1])) or (len(parts) > 1 and _is_bound(file, name)):
        return Lookup("ok")
    if not index.indexed:
        return Lookup("unverified", reason="its language has no symbol index")
    if index.partial and not misplaced:
        return Lookup("unverified", reason="part of the file does not parse")
    return Lookup("drift")


def matching(candidates: Sequence[Symbol], parts: list[str]) -> Symbol | None:
    """The outermost symbol of this name that lies within the names before it."""

    def fits(symbol: Symbol) -> bool:
        written = parts_of(
            symbol.qualified.rstrip("?!")
        )  # Prose would not know Ruby's from its own.
        around = iter(written)
        return written[-1:] == parts[-1:] and all(part in around for part in parts)

    found = (s for s in candidates if parts and parts[-1] in s.name and fits(s))
    return min(found, key=lambda s: (s.kind in _REPEATS, s.qualified.count(".")), default=None)


def may_define(file: File, word: str) -> bool:
    """A quick test that spares parsing a file which only uses the word."""
    if not file.path.endswith((".py", ".pyi")):
        return _has_word(file, word)
    return word in file.text and any(
        _binds(file.text, at, word) and not _is_local(file, at) for at in _uses(file, word)
    )


def _is_local(file: File, at: int) -> bool:
    """Whether a binding in Python is plainly a function's variable or argument."""
    if file.text.endswith("(", 0, at):
        return True
    row = file.line_at(at)
    if _BEFORE_SYMBOL.search(file.text, file.offset(row), at):
        return False
    depth = math.inf
    for line in map(file.lines.__getitem__, reversed(range(row))):
        code = line.lstrip()
        if code and code[0] not in ")#" and len(line) - len(code) < depth:
            depth = len(line) - len(code)
            if (is_function := code.startswith(("def ", "async def "))) or not depth:
                return is_function
            if code.startswith("class "):
                break
    return False


def _has_word(file: File, word: str) -> bool:
    return word in file.text and bool(_whole(word).search(file.text))


def is_used(file: File, word: str) -> bool:
    """Whether the word stands in the file outside its comments."""
    return next(_uses(file, word), None) is not None


def _binds(text: str, at: int, word: str) -> bool:
    after = _AFTER_BINDING.match(text, at + len(word))
    return bool(after or _BEFORE_BINDING.search(text[max(0, at - 20) : at]))


def _is_bound(file: File, word: str) -> bool:
    text = file.text
    return any(
        _binds(text, at, word) or _IMPORT.search(text[max(0, at - 2000) : at].rpartition("\n\n")[2])
        for at in _uses(file, word)
    )


def _uses(file: File, word: str) -> Iterator[int]:
    places = (match.start() for match in _whole(word).finditer(file.text))
    return (at for at in places if not seems_comment(file, at))


@lru_cache(maxsize=4096)
def _whole(word: str) -> re.Pattern[str]:
    # The engine skips quickly to a literal, and not to a word boundary.
    return re.compile(rf"{re.escape(word)}(?![\w`])(?<!\w.{{{len(word)}}})")

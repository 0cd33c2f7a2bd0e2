"""Finding names, definitions and blocks in a cited file."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from stilltrue import File, is_document
from stilltrue.syntax.symbols import Symbol, symbols

LONGEST_BLOCK = 2000
_COMPOUND = re.compile(r"[^\W_]_[^\W_]|[a-z][A-Z]")
QUALIFIER = re.compile(r"\.|::|#|->")
_PREAMBLE = re.compile(r"\s*(?:#|//|/\*|\*|--|@|\[|$)")


def is_compound(name: str) -> bool:
    return bool(_COMPOUND.search(name))


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


class Source:
    """A cited file, indexed as far as the questions need."""

    def __init__(self, file: File) -> None:
        self.file = file
        self._found: dict[str, tuple[int, ...]] = {}

    @cached_property
    def by_name(self) -> dict[str, list[Symbol]]:
        index: dict[str, list[Symbol]] = {}
        for symbol in symbols(self.file).symbols:
            index.setdefault(_folded(symbol.name), []).append(symbol)
        return index

    def lines_with(self, text: str) -> tuple[int, ...]:
        """Where the text stands, not as part of a longer word."""
        if text not in self._found:
            self._found[text] = tuple(dict.fromkeys(self._search(text)))
        return self._found[text]

    def _search(self, text: str) -> Iterator[int]:
        whole, at, line, counted = self.file.text, -1, 1, 0
        while text and (at := whole.find(text, at + 1)) >= 0:
            end = at + len(text)
            if not (_joins(whole[at - 1 : at], text[0]) or _joins(text[-1], whole[end : end + 1])):
                line += whole.count("\n", counted, at)
                counted = at
                yield line

    def in_code(self, text: str, lines: tuple[int, ...]) -> tuple[int, ...]:
        """Without the lines that only talk about the text, in backticks."""
        if is_document(self.file.path):
            return lines
        quoted = re.compile(rf"`[\w.:]*{re.escape(text)}")
        return tuple(line for line in lines if not quoted.search(self.file.lines[line - 1]))

    def definitions(self, name: str) -> list[Symbol]:
        """`conversation_start` can name `ConversationStart`, where nothing has its own spelling."""
        # Rust calls a macro with a "!" that its definition lacks. In Ruby it is part of the name.
        parts = QUALIFIER.split(name.removesuffix("!") if self.file.path.endswith(".rs") else name)
        alike = self.by_name.get(_folded(parts[-1]), [])
        found = [s for s in alike if s.name == parts[-1]] or (
            alike if is_compound(parts[-1]) else []
        )
        qualified = [s for s in found if f".{s.qualified}".endswith(f".{'.'.join(parts[-2:])}")]
        found = qualified or [s for s in found if s not in self.namesakes(name)]
        return [s for s in found if s.kind not in ("prototype", "impl")] or found

    def namesakes(self, name: str) -> list[Symbol]:
        """For `Reader.close`, the `close` of any other owner."""
        *owners, last = QUALIFIER.split(name)
        # A qualifier in lower case may be a module or an instance, unless the file defines it.
        if not owners or not (owners[-1][0].isupper() or _folded(owners[-1]) in self.by_name):
            return []
        owned = (s for s in self.by_name.get(_folded(last), ()) if "." in s.qualified)
        return [s for s in owned if _folded(owners[-1]) not in _folded(s.qualified).split(".")]

    def scope_of(self, line: int) -> Symbol | None:
        around = [
            s
            for s in symbols(self.file).symbols
            if s.start <= line <= s.end and s.end > s.start and s.kind != "field"
        ]
        return around[-1] if around else None

    def openers(self, line: int) -> Iterator[int]:
        """The lines that open the blocks around a line, by indentation, in any language."""
        lines = self.file.lines
        depth = None
        for number in range(min(line, len(lines)), max(0, line - LONGEST_BLOCK), -1):
            text = lines[number - 1]
            indent = len(text) - len(text.lstrip())
            # A line of closing brackets ends a wrapped signature, which starts further up.
            if (depth is None or indent < depth) and text.lstrip()[:1] not in ")]":
                yield number
                if not (depth := indent):
                    return

    def preamble_start(self, symbol: Symbol) -> int:
        """The first line of the comments that introduce a definition."""
        line = symbol.start
        while (
            line > 1
            and self.file.lines[line - 2].strip()
            and _PREAMBLE.match(self.file.lines[line - 2])
        ):
            line -= 1
        return line


def _joins(left: str, right: str) -> bool:
    return all(letter.isalnum() or letter == "_" for letter in (left, right))


source_of = lru_cache(maxsize=64)(Source)

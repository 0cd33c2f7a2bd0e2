"""The citations of a whole file, each bound to its path and given its subjects."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from stilltrue import File, Workspace, fact, is_document
from stilltrue.syntax.markdown import Block
from stilltrue.syntax.prose import prose
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.lines import excerpts
from stilltrue_rules.citations.lines.citation import Binding, Citation
from stilltrue_rules.citations.lines.forms import Mention, Scan
from stilltrue_rules.citations.lines.spelling import FROM_ZERO, HAS_NUMBER
from stilltrue_rules.citations.lines.subjects import Surroundings, attach_subjects

BLOCKS_BACK = 40
PATHS_BACK = 6
_LINE_COLUMN = re.compile(r"\W*line(?:|\(s\)| no| numbers?| range)\W*", re.IGNORECASE)
_LINES_COLUMN = re.compile(r"\W*lines\W*", re.IGNORECASE)
_NO_COUNT = re.compile(r"`?(?:L\d|\d+(?: ?[-–] ?|, )L?\d)")
_PATH_FOLLOWS = re.compile(r"(?:[\d\s,&/–-]|and){0,60}`?\s+(?:of|in)\s+[`*\[]*")


@fact
def citations_in(workspace: Workspace, file: File) -> list[Citation]:
    citations = list(_Extraction(workspace, file))
    worded = [citation for citation in citations if citation.worded]
    for citation in worded if worded and FROM_ZERO.search(file.text) else ():
        citation.may_be_blank = True
    return citations


class _Extraction:
    def __init__(self, workspace: Workspace, file: File) -> None:
        self._workspace = workspace
        self._file = file
        self._every_block = every = prose(file)
        self._blocks = [block for block in every if not _is_verbatim(block)]
        self._below = {a.start: b for a, b in pairwise(every) if excerpts.is_excerpt(b)}
        self._scans: dict[int, Scan] = {}
        self._headings: list[Block] = []

    @cached_property
    def _line_columns(self) -> set[tuple[int, int]]:
        """`Lines` mostly heads the lengths of files, so it needs a range or a list under it."""
        cells = [block for block in self._blocks if block.table]
        ranged = {(cell.table, cell.column) for cell in cells if _NO_COUNT.match(cell.text)}
        titles = (((c.table, c.column), c.text) for c in cells if c.line == c.table)
        return {
            column
            for column, title in titles
            if _LINE_COLUMN.fullmatch(title)
            or (column in ranged and _LINES_COLUMN.fullmatch(title))
        }

    def _scan(self, block: Block) -> Scan:
        if block.start not in self._scans:
            self._scans[block.start] = Scan(self._workspace, self._file, block)
        return self._scans[block.start]

    def __iter__(self) -> Iterator[Citation]:
        yield from self._in_prose()
        yield from self._in_captions()

    def _in_captions(self) -> Iterator[Citation]:
        """Sample code often has a made-up path, so only a file that was ever here counts."""
        for fence in filter(excerpts.is_excerpt, self._every_block):
            for caption, subjects in excerpts.captions(fence):
                for citation in self._scan(caption).citations:
                    place = (self._workspace, citation.path, self._file.path)
                    if paths.present(*place) or paths.former(*place):
                        citation.subjects = subjects
                        yield citation

    def _in_prose(self) -> Iterator[Citation]:
        header: list[Block] = []
        for index, block in enumerate(self._blocks):
            if block.kind == "heading":
                self._headings = [*(h for h in self._headings if h.level < block.level), block]
            if block.line == block.table:
                header = [*header[: block.column], block]
            title = header[block.column : block.column + 1] if block.table else []
            if title and (title[0].table, title[0].column) in self._line_columns:
                self._scan(block).read_as_numbers()
            elif not HAS_NUMBER.search(block.text):
                continue
            if not (scan := self._scan(block)).citations:
                continue
            row = self._blocks[index - block.column : index]
            keys = row or [b for b in self._blocks[index + 1 : index + 2] if b.column == 1]
            found = [c for c in scan.citations if self._bind(c, index, row, title)]
            heading = (
                self._headings[-1] if self._headings and is_document(self._file.path) else None
            )
            if len(found) == 1 and block.kind == "paragraph" and block.start in self._below:
                found[0].subjects += excerpts.labelled(block, found[0], self._below[block.start])
            attach_subjects(found, scan, Surroundings(self._file, heading, keys))
            yield from found

    def _bind(self, citation: Citation, index: int, row: list[Block], title: list[Block]) -> bool:
        """Give a bare number its path. False if that shows it not to be our claim."""
        if citation.binding != "none":
            return True
        earlier = self._earlier(citation, index, row, title)
        others: dict[str, None] = {}
        for mention, binding in earlier:
            if binding != "none" and citation.binding == "none":
                if not mention.path:
                    return False
                citation.binding, citation.path, citation.path_at = (
                    binding,
                    mention.path,
                    mention.at,
                )
                if mention.is_link and "/" not in mention.path:
                    citation.path = f"./{mention.path}"
            elif mention.path and mention.path != citation.path:
                others[mention.path] = None
            if len(others) >= PATHS_BACK:
                break
        citation.others = tuple(others)
        return citation.binding != "none" or not citation.port_like

    def _earlier(
        self, citation: Citation, index: int, row: list[Block], title: list[Block]
    ) -> Iterator[tuple[Mention, Binding]]:
        """The paths that a bare number may belong to, likeliest first."""
        block = self._blocks[index]
        own = self._scan(block)
        if citation.worded and (gap := _PATH_FOLLOWS.match(self._file.text, citation.at[1])):
            yield from ((m, "near") for m in own.mentions if m.at[0] == gap.end())
        yield from ((m, "near") for m in reversed(own.mentions) if m.at[0] < citation.at[0])
        before = self._blocks[max(0, index - BLOCKS_BACK) : index][::-1]
        above = [
            b for b in before if block.table and b.table == block.table and b.column == block.column
        ]
        tiers: list[tuple[list[Block], Binding]] = [
            ([*title, *reversed(row)], "near"),
            ([*above, *_enclosing_items(block, before), *reversed(self._headings)], "weak"),
            (before, "none"),
        ]
        for blocks, binding in tiers:
            for other in blocks:
                if other is not block and ("." in other.text or "/" in other.text):
                    yield from ((m, binding) for m in reversed(self._scan(other).mentions))


def _is_verbatim(block: Block) -> bool:
    is_sample = block.kind == "html" and block.text.startswith(("<pre", "<script", "<style"))
    return is_sample or block.kind in ("fence", "code")


def _enclosing_items(block: Block, before: list[Block]) -> Iterator[Block]:
    """The earlier text of the list items that hold a block, nearest first."""
    item, level = block.item, block.level
    for other in before:
        if not other.item:
            return
        if other.item == item or other.level < level:
            item, level = other.item, other.level
            yield other

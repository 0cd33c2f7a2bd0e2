"""Our extractors on seeded noise: exact places, and what markdown-it's own full parse finds."""

import os

import pytest
from markdown_it import MarkdownIt

from stilltrue.syntax.inline import inlines
from stilltrue.syntax.markers import markers
from stilltrue.syntax.prose import prose
from tests.syntax.files import file_of
from tests.syntax.noise import noise

SEEDS = range(400 * int(os.environ.get("STILLTRUE_TEST_EFFORT", "1")))
FULL = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
FULL.validateLink = lambda url: True
KINDS = {"code_inline": "code", "link_open": "link", "image": "image", "html_inline": "html"}


@pytest.mark.parametrize("path", ["a.md", "a.rst", "a.py", "a.ts"])
def test_everything_stands_where_it_is_said_to(path):
    for seed in SEEDS:
        file = file_of(path, noise(seed))
        end = 0
        for block in prose(file):
            source = file.text[block.start : block.end]
            assert all(a in (b, " ") for a, b in zip(block.text, source, strict=True)), seed
            assert end <= block.start, seed
            assert block.line <= file.line_at(block.start) <= block.end_line + 1, seed
            assert block.line <= block.end_line <= block.reach <= len(file.lines), seed
            end = block.end
            for found in inlines(file, block):
                assert block.start <= found.start <= found.text_start <= found.end <= end, seed
                assert block.text.startswith(found.text, found.text_start - block.start), seed
                assert block.text.startswith(found.target, found.target_start - block.start), seed
        for marker in markers(file):
            assert marker.verb in file.lines[marker.line - 1], seed
            assert marker.line <= marker.last_line <= len(file.lines), seed


def test_inline_elements_are_those_of_a_full_parse():
    compared = 0
    for seed in SEEDS:
        file = file_of("a.md", noise(seed))
        document = prose(file)
        # markdown-it knows no front matter, drops surplus cells, resolves references, and lets a
        # lone tag continue an item.
        if any(block.kind in ("front_matter", "cell", "definition", "html") for block in document):
            continue
        ours = [
            (found.kind.removeprefix("auto"), found.text.split() if found.kind == "code" else [])
            for block in document
            if block.is_prose
            for found in inlines(file, block)
        ]
        theirs = [
            (KINDS[child.type], child.content.split() if child.type == "code_inline" else [])
            for token in FULL.parse(file.text.replace("\r", " "))
            for child in token.children or ()
            if child.type in KINDS
        ]
        assert ours == theirs, seed
        compared += len(ours)
    assert compared > len(SEEDS) // 4

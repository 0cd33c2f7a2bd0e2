"""`make picture`: draw docs/demo.svg from the real output of the demo's first scene."""

import re
import textwrap
from html import escape
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from stilltrue.app.demo import citations, play

PICTURE = Path(__file__).parent.parent / "docs" / "demo.svg"
COLUMNS = 96
CELL, ROW, MARGIN, TITLE_BAR = 8, 17, 20, 34
WIDTH = COLUMNS * CELL + 2 * MARGIN
FONTS = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace"
# By the terminal's style code.
STYLES = {
    "1": 'font-weight="bold"',
    "2": 'fill="#8b96a5"',
    "31": 'fill="#ff7f78"',
    "32": 'fill="#56c576"',
    "33": 'fill="#e5b342"',
    "35": 'fill="#c9a2ff"',
    "36": 'fill="#6cc7ff"',
}
STYLE_CODE = re.compile(r"\x1b\[([\d;]+)m")


def transcript():
    written = []
    play([citations], written.append, colour=True)
    return "".join(written).rstrip("\n")


def wrapped(line):
    """The line as rows of (character, style) cells, broken between words."""
    parts = ["0", *STYLE_CODE.split(line)]
    cells = [(c, style) for style, text in zip(parts[::2], parts[1::2], strict=True) for c in text]
    plain, hanging, start = STYLE_CODE.sub("", line), [], 0
    for row in textwrap.wrap(plain, COLUMNS, subsequent_indent="    ", break_on_hyphens=False):
        end = plain.index(row.strip(), start) + len(row.strip())
        yield hanging + cells[start:end]
        hanging, start = [(" ", "0")] * 4, end + 1


def text_element(cells, y):
    """A fixed length keeps the columns aligned in whichever font the reader has."""
    spans = ""
    for style, run in groupby(cells, itemgetter(1)):
        text = escape("".join(map(itemgetter(0), run)), quote=False).replace(" ", "&#160;")
        attributes = " ".join(STYLES[code] for code in style.split(";") if code != "0")
        spans += f"<tspan {attributes}>{text}</tspan>" if attributes else text
    return f'<text x="{MARGIN}" y="{y}" textLength="{len(cells) * CELL}">{spans}</text>'


def rule(y):
    return f'<path d="M0 {y}.5h{WIDTH}" stroke="#323a45"/>'


def draw(output):
    elements, y = [], TITLE_BAR + MARGIN // 2
    for line in output.split("\n"):
        y += 0 if line else ROW // 2
        if elements and STYLE_CODE.sub("", line).startswith("# "):
            elements.append(rule(y + ROW // 3))
            y += ROW // 2
        for cells in wrapped(line):
            y += ROW
            elements.append(text_element(cells, y))
    height = y + MARGIN
    lines = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" role="img" font-family="{FONTS}" font-size="13.3">',
        "<title>stilltrue finds a moved citation, repairs it, and refuses to pass a claim that it"
        " cannot verify</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#14181f"/>',
        rule(TITLE_BAR),
        *(f'<circle cx="{x}" cy="17" r="5" fill="#4a5462"/>' for x in (25, 43, 61)),
        f'<text x="{WIDTH // 2}" y="22" text-anchor="middle" {STYLES["2"]}>stilltrue demo</text>',
        '<g fill="#e2e7ee">',
        *elements,
        "</g>\n</svg>\n",
    )
    return "\n".join(lines)


if __name__ == "__main__":
    PICTURE.write_text(draw(transcript()), "utf-8")

"""The boxes of a text, by our scanner and by GitHub's own parser.

Run it on Markdown files to compare the two: `python -m tests.boxes.gfm FILE...`
"""

import re
import sys
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options

from stilltrue.workspace.file import File
from stilltrue.workspace.memo import Memo
from stilltrue.workspace.store import Store
from stilltrue_rules.boxes.scanner import scan

_ITEM = re.compile(r'<li data-sourcepos="(\d+):[^"]*">\s*<input type="checkbox"( checked)?')


def file_of(text, path="a.md"):
    return File(path, "", lambda: text.encode("utf-8", "surrogateescape"), Memo(Store(None)))


def ours(text):
    return {box.line: box.done for box in scan(file_of(text)).boxes}


def theirs(text):
    html = cmarkgfm.github_flavored_markdown_to_html(text, Options.CMARK_OPT_SOURCEPOS)
    return {int(line): bool(checked) for line, checked in _ITEM.findall(html)}


if __name__ == "__main__":
    boxes = differences = 0
    for name in sys.argv[1:]:
        file = file_of(Path(name).read_text("utf-8", "replace"))
        here, there = ours(file.text), theirs(file.text)
        boxes += len(there)
        for line in sorted({line for line, _ in here.items() ^ there.items()}):
            differences += 1
            print(f"{name}:{line}: ours {here.get(line)}, cmark-gfm {there.get(line)}")
            print(f"    {file.lines[line - 1][:100]}")
    print(f"{len(sys.argv) - 1} files, {boxes} boxes, {differences} differences")

"""Writes the rule pages from the rules. Run it with `make docs`."""

from pathlib import Path

from stilltrue.app.catalogue import built_in
from stilltrue.app.rule_page import page

FOLDER = Path(__file__).parent.parent / "docs" / "rules"


def pages():
    return {FOLDER / f"{rule.id}.md": page(rule) for rule in built_in()}


if __name__ == "__main__":
    for old in FOLDER.glob("*.md"):
        old.unlink()
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")

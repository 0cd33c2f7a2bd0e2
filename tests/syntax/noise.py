"""Random text made of the pieces that our extractors treat specially."""

import random

LINE_STARTS = (
    *("", "", "", "", " ", "  ", "    ", "\t", "> ", ">", ">\t", "- ", "-\t", "* ", "1. ", "10) "),
    *("# ", "### ", "| ", "- [ ] ", "- [x] ", "[label]: ", "// ", "/* ", " * ", ".. ", ">>> "),
)
WHOLE_LINES = (
    *("", "", "", "```", "~~~", "```sh", "---", "+++", "===", "|---|---|", "- | -", "<div>"),
    *("</div>", "<!--", "-->", '"""', "*/", "text::", ".. code-block:: python", "scope: src"),
    *("a | b\n-|-", "| a |\n|:-:|", "`a` | b\n  --|--", "\\| | b\n> -|-", "---\nscope: src\n---"),
)
WORDS = (
    *("word", "total", " ", " ", " ", "\t", "`", "``", "`code`", "`total()`", "[", "]", "(", ")"),
    *("![", "](", "[text](target.md)", '[a](<b c> "title")', "<", ">", "<a id='x'>", "|", " | "),
    *("<https://example.invalid>", "\\", "\\|", "\\`", "*", "_", "#", ":", "&amp;", "é", "合計"),
    *("🎉", "\xa0", "\u3000", "\u2028", "\x85", "\f", "\x1c", "\x1b[31m", "\r", "\ufeff", "\udce9"),
    *("shop/cart.py", "`shop/cart.py:4`", "cart.py:4-5", ":2", "#L4-L5", ",9", "line 4", "²", "٣"),
    *("@abc1234", "../", "%", "%2e", "::total", "#total", "3 of 4", "1/2", "0", "9" * 30),
    *("<!-- stilltrue: ignore[link] why -->", "stilltrue: ignore", "stilltrue: as-of "),
)


def noise(seed, lines=12):
    chance = random.Random(seed)

    def line():
        start = "".join(chance.choices(LINE_STARTS, k=chance.randrange(3)))
        if chance.random() < 0.35:
            return start + chance.choice(WHOLE_LINES)
        return start + "".join(chance.choices(WORDS, k=chance.randrange(9)))

    return "\n".join(line() for _ in range(chance.randrange(2, lines))) + chance.choice(("", "\n"))

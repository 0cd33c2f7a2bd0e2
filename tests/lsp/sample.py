"""The text before the citation has a different length in bytes, code points and UTF-16 units."""

CODE = '''"""Prices."""


def total(items):
    return sum(item.price for item in items)
'''
MOVED = "import math\nimport sys\n" + CODE
GUIDE = "# Guide\n\n🎉👩‍💻 合計は `total` (`shop/cart.py:4-5`) adds the prices.\n"
REPAIRED = GUIDE.replace("4-5", "6-7")
FILES = {"shop/cart.py": CODE, "guide.md": GUIDE}
ON_CITATION = {"line": 2, "character": 28}

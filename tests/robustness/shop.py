"""A small project with true and false claims, and ways to check it without starting a process."""

import os

from stilltrue.app.check import Request, check
from stilltrue.app.fix import fix
from stilltrue.app.project import Options, Project
from stilltrue.testing import describe
from stilltrue_rules.catalogue import RULES

EFFORT = int(os.environ.get("STILLTRUE_TEST_EFFORT", "1"))
"""Multiplies the number of seeds that the property tests try."""
EXAMPLES = {rule.id: rule.docs.example for rule in RULES if rule.docs.example}

CART = '''"""Prices."""


def total(items):
    return sum(item.price for item in items)


def discount(amount, percent):
    # Applied to the result of `total` (shop/cart.py:4).
    return amount - amount * percent // 100
'''
MOVED = "import math\nimport sys\n" + CART
GUIDE = """# Guide

Prices are added by `total` (`shop/cart.py:4-5`).

The percentage is taken off at `shop/cart.py:10`.
"""
REPAIRED = GUIDE.replace("4-5", "6-7").replace(":10", ":12")
FILES = {"shop/cart.py": CART, "docs/guide.md": GUIDE}
DRIFT = ["docs/guide.md:3 drift", "docs/guide.md:5 drift", "shop/cart.py:11 drift"]
"""What is found once the cart has `MOVED`."""


def checked(root, cache=True, **request):
    with Project(str(root), Options(cache=cache)) as project:
        return check(project, Request(**request)).report


def fixed(root, unsafe=False):
    with Project(str(root)) as project:
        return fix(project, Request(), unsafe).report


def findings(report):
    return [describe(result) for result in report.results if result.claim.verdict != "ok"]


def blockers(report):
    return [blocker.kind for blocker in report.blockers]

"""Telling tests from the code that they test, by path."""

import re

_TEST = re.compile(
    r"(?:^|/)(?:_*tests?_*|specs?|e2e)/|(?:^|/)(?:test_|conftest\.|tests\.)[^/]*$"
    r"|(?:[._-](?:tests?|spec)|[a-z]Tests?)\.\w+$"
)


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))

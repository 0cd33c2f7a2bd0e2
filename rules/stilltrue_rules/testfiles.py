"""Telling tests from the code that they test, by path."""

import re
from functools import lru_cache

_TEST = re.compile(
    r"(?:^|/)(?:_*tests?_*|specs?|e2e)/|(?:^|/)(?:test_|conftest\.|tests\.)[^/]*$"
    r"|(?:[._-](?:tests?|spec)|[a-z]Tests?)\.\w+$"
)


@lru_cache(maxsize=2**14)
def is_test(path: str) -> bool:
    return bool(_TEST.search(path))

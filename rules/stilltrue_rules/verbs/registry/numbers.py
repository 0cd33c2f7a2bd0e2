"""Counts as prose writes them: in digits, or in English words up to 999."""

import re
from functools import cache

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORD = "|".join(sorted((*_SMALL, *_TENS), key=len, reverse=True))
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})[-‑\s](?:{'|'.join(_SMALL[1:10])})\b|{_WORD})"
NUMBER = re.compile(
    r"(?<![\d.,])(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?![.,]?\d)"
    rf"|\b(?:(?:a|{_WORD})\s+hundred(?:\s+(?:and\s+)?{_BELOW_100})?|{_BELOW_100}|(?:a\s+)?dozen)\b",
    re.IGNORECASE,
)
MAX_IN_WORDS = 999


def value_of(written: str) -> int:
    """Of text that `NUMBER` matches."""
    if written[0].isdigit():
        return int(written.replace(",", ""))
    total = 0
    for word in re.findall(r"\w+", written.casefold()):
        total = max(total, 1) * 100 if word == "hundred" else total + _values().get(word, 0)
    return total


def spelled_like(written: str, count: int) -> str:
    """The count in the digits or words, and the capitals, of the one that it replaces."""
    if written[0].isdigit() or count > MAX_IN_WORDS:
        return f"{count:,}" if "," in written else str(count)
    words = _in_words(count)
    return (
        words.upper()
        if written.isupper()
        else words.capitalize()
        if written[0].isupper()
        else words
    )


@cache
def _values() -> dict[str, int]:
    tens = {word: 10 * number for number, word in enumerate(_TENS, 2)}
    return {word: number for number, word in enumerate(_SMALL)} | tens | {"dozen": 12}


def _in_words(count: int) -> str:
    if count >= 100:
        return f"{_SMALL[count // 100]} hundred" + f" and {_in_words(count % 100)}" * bool(
            count % 100
        )
    if count >= len(_SMALL):
        return _TENS[count // 10 - 2] + f"-{_SMALL[count % 10]}" * bool(count % 10)
    return _SMALL[count]

"""Documents write a name as it is used, such as `app add <name>` or `search(query)`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import takewhile

from msgspec.structs import replace

from stilltrue_rules.verbs.registry.listing import Listing, Name

_WORD = re.compile(r"(?![A-Z_]+$)\w[\w.:-]*(?<!\.)")
_CHOICES = re.compile(r"\{?([\w-]+(?:[|,/][\w-]+)+)\}?")
_SPACED_CHOICES = re.compile(r"\w[\w-]*(?: ?[|,/] \w[\w-]*)+")
_SIGNATURE = re.compile(r"(?<=\w)\(.*")
MAX_LEAD = 4


def as_names(copy: Listing, known: Collection[str]) -> Listing:
    """The listing with each entry cut down to the name that it stands for."""
    entries = [(name, _words(name.text)) for name in copy.names]
    firsts = {name.partition(" ")[0] for name in known}
    groups = {name.rpartition(" ")[0] for name in known} - {""}
    lead = _lead([words for _, words in entries], firsts)
    names: list[Name] = []
    for name, words in entries:
        rest = words[len(lead) :] if words[: len(lead)] == lead else words
        if name.text in known:
            names.append(name)
        elif rest and not (lead and rest[0].startswith("-") and rest[0] not in known):
            names += (replace(name, text=text) for text in _names(rest, known, groups))
    slot = copy.slot and replace(copy.slot, before=copy.slot.before + " ".join([*lead, ""]))
    return replace(copy, names=tuple(names), slot=slot)


def _words(entry: str) -> list[str]:
    words = _SIGNATURE.sub("", entry).removeprefix("$ ").split()
    return ["".join(words)] if _SPACED_CHOICES.fullmatch(entry) else words


def _lead(entries: list[list[str]], firsts: set[str]) -> list[str]:
    """The words, such as the program's name, that most entries have before a known name."""
    leads: Counter[tuple[str, ...]] = Counter()
    for words in entries:
        heads = (re.split(r"[|,=]", word.lstrip("{"))[0] for word in words[: MAX_LEAD + 1])
        at = next((i for i, word in enumerate(heads) if word in firsts), None)
        if at is not None:
            leads[tuple(words[:at])] += 1
    lead = list(max(leads, key=leads.__getitem__, default=()))
    shared = sum(words[: len(lead)] == lead for words in entries)
    return lead if 2 * shared > len(entries) else []


def _names(words: list[str], known: Collection[str], groups: set[str]) -> Iterator[str]:
    path = ""
    for word in words:
        if path and (path not in groups or not (_WORD.fullmatch(word) or _CHOICES.fullmatch(word))):
            break
        if (choices := _CHOICES.fullmatch(word)) and f"{path} {word}".strip() not in known:
            each = [f"{path} {choice}".strip() for choice in re.split(r"[|,/]", choices[1])]
            if any(name in known for name in each):
                yield from each
                return
        path = f"{path} {word.partition('=')[0].rstrip(',')}".strip()
    # What is not known is reported with all its plain words, as the document has it.
    written = " ".join(takewhile(_WORD.fullmatch, words))
    yield path if path in known or not groups else written or path

"""Guessing, from shared words alone, whether a proposal revives a rejected alternative."""

import re
from collections.abc import Iterable

from stilltrue_rules.records.delivery import Decision
from stilltrue_rules.records.vocabulary import alternative

_FILLER = re.compile(
    "a|add|all|an|and|any|are|as|at|be|but|by|can|do|each|every|for|from|has|have|how|if|in|instead"
    "|into|is|it|its|keep|let|make|no|not|of|on|one|only|or|our|out|over|per|put|rather|so|than"
    "|that|the|their|them|then|this|to|up|us|use|via|was|we|what|when|which|with|without"
)


def revived(proposal: str, decisions: Iterable[Decision]) -> list[Decision]:
    """The alternatives whose record the proposal names, or most of whose words share a line."""
    lines = [_words(line) for line in set(proposal.split("\n"))]
    ids = set(re.findall(r"\br-[a-z0-9]{6,}", proposal))
    scored = []
    for decision in decisions:
        if decision.key == "Ruled-out":
            words = _words(alternative(decision.text))
            shared = max(len(words & line) for line in lines)
            share = 1 if decision.id in ids else shared / max(len(words), 1)
            if share > 0.5:
                scored.append((share, decision))
    return [decision for _, decision in sorted(scored, key=lambda entry: -entry[0])]


def _words(text: str) -> set[str]:
    words = (w for w in set(re.findall(r"[^\W_]+", text.casefold())) if not _FILLER.fullmatch(w))
    return {re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word) for word in words}

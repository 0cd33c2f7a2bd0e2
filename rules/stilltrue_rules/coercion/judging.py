"""Whether one use of a value is at risk, given everything that the value may be."""

import re

from stilltrue_rules.coercion.flows import FROM_CALLER, RETURNED, Guard, Step, Use
from stilltrue_rules.coercion.origins import Origin
from stilltrue_rules.coercion.sightings import Evidence, KeyRead, Sighting

_ALPHABET = re.compile(
    r"^(?:012|123|abcd)|23456|bcdef|aeiou|^(?!(.)\1+$)[\W_]{2,}$|^\s+$", re.IGNORECASE
)
OF_CHARACTERS = re.compile(r"(?:char(?:acter)?|letter|digit|mark|symbol)s|punctuation|alphabet")
_STRINGS = ("literal", "comma", "text")
_PLACEHOLDERS = ("deprecated", "auto")
_LISTS = ("list", "strings")
_FALSE_GUARDS: dict[Guard, Evidence] = {"sequence": "false-guard", "not-list": "not-list"}


def judge(use: Use, origins: list[Origin], files: tuple[str, ...]) -> list[Sighting]:
    """Nothing, if the use makes no claim: it is meant for a string, or nothing is known."""
    kinds = {origin.kind for origin in origins}
    list_default = not kinds.isdisjoint(_LISTS)
    if use.items == "other" or ("mapping" in kinds and not list_default):
        return []
    holds_text = use.items == "text" or "strings" in kinds
    found = []
    for origin in origins:
        if origin.guard in ("safe", "validated", "sentinel"):
            continue
        if origin.kind == "text" and list_default:
            continue  # `names or []` shows that it is the annotation `str` which is wrong.
        if evidence := _evidence(use, origin):
            found.append(_sighting(use, origin, evidence))
        # A key that falls back on a string is meant to hold one.
        is_key = origin.kind == "key" and origin.name and (list_default or "literal" not in kinds)
        if is_key and _is_open(use, origin):
            read = KeyRead(
                origin.name, origin.owner, origin.above, origin.language,
                holds_text, list_default, files,
            )  # fmt: skip
            found.append(_sighting(use, origin, None, read))
    if not found and _is_sound(origins):
        return [Sighting(use.span, use.text, use.action, "")]
    return found


def _is_open(use: Use, origin: Origin) -> bool:
    """Where a value is known to be a string, or no list, going through it is usually meant."""
    if origin.guard == "not-list":
        return use.action in ("convert", "collect")
    return origin.guard != "string" or use.action == "pass"


def _evidence(use: Use, origin: Origin) -> Evidence | None:
    if origin.kind in _LISTS or not _is_open(use, origin):
        return None
    if origin.kind in _STRINGS:
        return _string_evidence(use, origin)
    if origin.kind == "union":
        evidence: Evidence = "returned-union" if origin.name == RETURNED else "union"
        return None if OF_CHARACTERS.search(use.text) else evidence
    if all(flow.guard != origin.guard for flow in use.value):
        return None  # The test stands in some helper, for reasons of its own.
    if origin.kind != "key" and origin.name != FROM_CALLER:
        return None  # Only what comes from outside is likely to be a string by mistake.
    return _FALSE_GUARDS.get(origin.guard) if use.items == "text" else None


def _string_evidence(use: Use, origin: Origin) -> Evidence | None:
    if use.items == "letters":
        return None
    if origin.kind != "text" and (not origin.name or _ALPHABET.search(origin.name)):
        return None
    if origin.kind == "comma":
        return "comma"
    if use.action in ("pass", "assign"):
        return None if origin.name in _PLACEHOLDERS else "argument"
    is_word = origin.kind == "literal" and len(origin.name) > 1
    return "literal" if is_word and use.action == "extend" and use.items == "text" else None


def _is_sound(origins: list[Origin]) -> bool:
    """Whether something shows that a collection arrives where a string might have."""
    unguarded = [origin.kind for origin in origins if origin.guard not in ("safe", "validated")]
    is_shown = len(unguarded) < len(origins) or "strings" in unguarded
    return is_shown and all(kind in _LISTS for kind in unguarded)


def _sighting(
    use: Use, origin: Origin, evidence: Evidence | None, read: KeyRead | None = None
) -> Sighting:
    steps = tuple(dict.fromkeys(origin.steps))
    if evidence == "comma":
        said = "parentheses without a comma leave it a string"
        steps = (Step(steps[0].path, steps[0].line, said), *steps[1:])
    return Sighting(
        use.span, use.text, use.action, evidence or "key", steps, read,
        origin.span, use.repeatable, use.closure,
    )  # fmt: skip

"""One set of names against another."""

import re

from msgspec.structs import replace

from stilltrue import Claim, Edit, Fix, Related, nearest, plural
from stilltrue_rules.verbs.registry.declared import Extractor, Registry
from stilltrue_rules.verbs.registry.listing import Listing, Name
from stilltrue_rules.verbs.wording import MAX_LISTED, listed

_AGREEMENT = {
    "equal": "lists all {}",
    "subset": "lists only names that exist",
    "superset": "lists all {}",
    "disjoint": "lists nothing that exists",
    "count": "has {} entries too",
}
_WRITABLE = re.compile(r"[\w ./:{}@+-]+")


def compare(registry: Registry, source: Listing, extractor: Extractor, copy: Listing) -> Claim:
    """One claim for the whole copy. What either side may hide can only be unverified."""
    # A set of files has no line of its own to stand on.
    noun = ", ".join(extractor.targets) if extractor.kind == "files" else "this"
    subject = f"{registry.name}: {noun}"
    relation, size = extractor.relation, len(source.required)
    message = f"{subject} {_AGREEMENT[relation].format(size)}"
    claim = Claim("ok", copy.span, str(extractor), message, basis=("source",))
    claim = replace(claim, target=source.span.path)
    origin = Related(source.span, f"the source is {registry.source}")
    if relation == "count":
        return _by_size(registry, source, copy, replace(claim, related=(origin,)))
    known, held = source.by_text, copy.by_text
    missing = [known[text] for text in source.required if text not in held]
    missing *= relation in ("equal", "superset")
    extra = [held[text] for text in copy.required if text not in known]
    extra *= relation in ("equal", "subset")
    shared = [name for text, name in held.items() if text in known] * (relation == "disjoint")
    if not (missing or extra or shared):
        return _agreeing(registry, source, copy, relation, claim)
    refuted = bool(shared or (missing and not copy.doubt) or (extra and not source.doubt))
    faults = (
        missing and f"{'may lack' if copy.doubt else 'lacks'} {_listed(missing)}",
        extra and f"lists {_listed(extra)}, which {_absent(source, len(extra))}",
        shared and f"rules out {_listed(shared)}, which the source has",
    )
    message = "; and ".join(fault for fault in faults if fault)
    wrong = [*extra, *shared]
    claim = replace(
        claim,
        span=copy.span if missing else wrong[0].span,
        # A further fault makes it another claim, so neither `--since` nor a baseline waives it.
        text=f"{extractor}: {' '.join(sorted(name.text for name in (*missing, *wrong)))}",
        message=f"{subject} {message}",
    )
    defined = [*missing, *(known[name.text] for name in shared)][:MAX_LISTED]
    places = [Related(name.span, f"`{name.text}` is defined here") for name in defined]
    places += [
        Related(n.span, f"`{n.text}` is listed here")
        for n in extra[:MAX_LISTED]
        if n.span != claim.span
    ]
    return (copy if copy.doubt and not source.doubt else source).finding(
        claim,
        refuted,
        evidence=tuple(_renames(extra[:MAX_LISTED], missing)),
        related=(*places, origin),
        fix=_addition(copy, missing) if not extractor.pattern else None,
    )


def _agreeing(
    registry: Registry, source: Listing, copy: Listing, relation: str, claim: Claim
) -> Claim:
    """Nothing that was read disagrees, but an unread name could."""
    sides = ((source, "subset", "the source"), (copy, "superset", "this copy"))
    for side, harmless_under, noun in sides:
        if side.doubt and relation != harmless_under:
            message = f"{registry.name}: the names that were read agree, but {noun} may hold more"
            return side.finding(replace(claim, message=message), refuted=False)
    return claim


def _by_size(registry: Registry, source: Listing, copy: Listing, claim: Claim) -> Claim:
    ours, theirs = len(copy.required), len(source.required)
    if ours == theirs:
        return _agreeing(registry, source, copy, "count", claim)
    message = (
        f"{registry.name}: this has {plural(ours, 'entry', 'entries')}, and the source {theirs}"
    )
    smaller = copy if ours < theirs else source
    claim = replace(claim, message=message)
    return smaller.finding(claim, refuted=not smaller.doubt, related=claim.related)


def _listed(names: list[Name]) -> str:
    return listed(name.text for name in names)


def _absent(source: Listing, count: int) -> str:
    if source.doubt:
        return f"{'is' if count == 1 else 'are'} not among the names that can be read"
    return "the source does not have"


def _renames(extra: list[Name], missing: list[Name]) -> list[str]:
    guesses = ((name.text, nearest(name.text, [m.text for m in missing])) for name in extra)
    return [f"`{old}` may have become `{new}`" for old, new in guesses if new]


def _addition(copy: Listing, missing: list[Name]) -> Fix | None:
    """Unsafe, since the rest of the row is left for a person to write."""
    slot = copy.slot
    if not slot or not missing or not all(_WRITABLE.fullmatch(name.text) for name in missing):
        return None
    rows = "".join(f"{slot.before}{name.text}{slot.after}" for name in missing)
    return Fix(f"Add {_listed(missing)}", (Edit(slot.span, rows),), safe=False)

"""Turning a walk into claims."""

from collections.abc import Iterator

from stilltrue import Claim, Edit, Fix, Related, nearest
from stilltrue_rules.verbs.tree import Command
from stilltrue_rules.verbs.usage.invocations import Invocation
from stilltrue_rules.verbs.usage.walk import Fault, Walk
from stilltrue_rules.verbs.wording import listed

LIKENESS = 0.7
LIKENESS_OF_A_REAL_NAME = 0.85  # One that another command has is seldom a misspelling.


def graded(invocation: Invocation, tree: Command | str) -> Iterator[Claim]:
    """One claim for each word that names nothing, or else one for the whole line."""
    span, text = invocation.span, invocation.text
    if isinstance(tree, str):
        message = f"the commands of `{_typed(invocation, ())}` cannot be read: {tree}"
        yield Claim("unverified", span, text, message, advisory=True, cause=message)
        return
    walk = Walk(tree, invocation)
    for fault in walk.faults:
        yield finding(invocation, tree, fault, invocation.excuse or _shorthand(invocation, fault))
    if walk.confirmed and not walk.faults:
        yield confirmation(invocation, walk)


def confirmation(invocation: Invocation, walk: Walk) -> Claim:
    message = f"`{_typed(invocation, ())}` accepts {listed(walk.confirmed)}"
    target = walk.command.span.path
    return Claim("ok", invocation.span, invocation.text, message, basis=("tree",), target=target)


def finding(invocation: Invocation, root: Command, fault: Fault, excuse: str = "") -> Claim:
    word, span, owner = fault.token.text, fault.token.span, _typed(invocation, fault.path)
    defined = fault.command.span
    if fault.doubt:
        return Claim(
            "unverified",
            span,
            invocation.text,
            f"`{word}` is not among the {fault.kind}s of `{owner}` that can be read",
            evidence=(f"there may be more: {fault.doubt}",),
            help="run the example to settle it",
            target=defined.path,
            advisory=True,
        )
    advice, guess = _advice(invocation, root, fault)
    homes = [_typed(invocation, path) for path in _homes(root, fault)]
    evidence = (
        f"`{word}` belongs to {listed(homes)}" if homes else "",
        f"its {fault.kind}s are {listed(fault.known)}" if fault.known and not advice else "",
        excuse and f"it is advisory, because {excuse}",
    )
    return Claim(
        "drift",
        span,
        invocation.text,
        "; ".join(filter(None, (f"`{owner}` has no {fault.kind} `{word}`", advice))),
        evidence=tuple(filter(None, evidence)),
        basis=("tree",),
        fix=Fix(f"Write {guess}", (Edit(span, guess),), False) if guess and not excuse else None,
        help="" if advice else "correct the example, or remove it",
        target=defined.path,
        related=(Related(defined, f"`{owner}` is defined here"),),
        advisory=bool(excuse),
    )


def _advice(invocation: Invocation, root: Command, fault: Fault) -> tuple[str, str | None]:
    """What was probably meant, and the name to write if it is only misspelled."""
    word, homes = fault.token.text, set(_homes(root, fault))
    if word == fault.command.collapsed:
        return "Typer runs an app's only command without its name", None
    for depth, verb in enumerate(fault.path if fault.kind == "flag" else ()):
        if fault.path[:depth] in homes:
            return f"it goes before `{verb}`", None
    cutoff = LIKENESS_OF_A_REAL_NAME if homes else LIKENESS
    # Dashes are left out, or every flag would resemble every other.
    by_letters = {name.lstrip("-"): name for name in fault.known}
    guess = by_letters.get(nearest(word.lstrip("-"), by_letters, cutoff) or "")
    return f"the nearest is `{guess}`" if guess else "", guess


def _typed(invocation: Invocation, path: tuple[str, ...]) -> str:
    return " ".join((invocation.name, *path))


def _homes(top: Command, fault: Fault) -> Iterator[tuple[str, ...]]:
    """The commands, from `top` down, that do have the word."""
    word = fault.token.text
    for path, command in top.walk():
        if command.child(word) or any(word in flag.names for flag in command.flags):
            yield path


def _shorthand(invocation: Invocation, fault: Fault) -> str:
    is_shorthand = invocation.setting == "inline" and fault.kind == "flag"
    if is_shorthand and any(_homes(fault.command, fault)):
        return "prose may leave out the verb that takes the flag"
    return ""

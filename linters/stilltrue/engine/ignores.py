"""Inline ignores: which claims they cover, and which of them are faulty or unused."""

from collections.abc import Collection, Iterator

from stilltrue.model.claim import Blocker, Claim
from stilltrue.model.wording import no_such_rule
from stilltrue.syntax.markers import Marker, markers
from stilltrue.syntax.prose import has_prose
from stilltrue.workspace.file import File
from stilltrue.workspace.workspace import Workspace

_VERBS = ("ignore", "ignore-file")


def _ignores_in(workspace: Workspace, file: File) -> Iterator[Marker]:
    return (marker for marker in markers(file) if marker.verb != "as-of")


class Ignores:
    def __init__(self, workspace: Workspace) -> None:
        self._by_path: dict[str, list[Marker]] = {}
        self._used: set[tuple[Marker, str]] = set()
        for marker in workspace.each(_ignores_in, list(filter(has_prose, workspace.claimants()))):
            self._by_path.setdefault(marker.path, []).append(marker)

    def reason(self, rule: str, claim: Claim) -> str | None:
        """The reason given by an ignore that covers the claim."""
        span, reason = claim.span, None
        for marker in self._by_path.get(span.path, ()) if span else ():
            assert span
            near = marker.verb == "ignore" and marker.line <= span.line <= marker.last_line
            if rule in marker.rules and marker.argument and (near or marker.verb == "ignore-file"):
                self._used.add((marker, rule))
                reason = marker.argument
        return reason

    def faults(
        self, known: Collection[str], complete: Collection[str], unread: Collection[str]
    ) -> Iterator[Blocker]:
        """Call this last. An ignore is unused only if its rule ran in full on its file."""
        for path, found in self._by_path.items():
            for marker in found:
                if problem := _malformed(marker, known):
                    yield Blocker("bad-ignore", problem, path, marker.line)
                    continue
                for rule in marker.rules:
                    if rule in complete and path not in unread and (marker, rule) not in self._used:
                        message = f"this ignore covers no {rule} claim; remove it"
                        yield Blocker("unused-ignore", message, path, marker.line)


def _malformed(marker: Marker, known: Collection[str]) -> str | None:
    if marker.verb not in _VERBS or not marker.rules or not marker.argument:
        return (
            "an ignore needs a rule and a reason: `stilltrue: ignore[RULE] why it is not a claim`"
        )
    for rule in marker.rules:
        if rule not in known:
            return no_such_rule(rule, known)
    return None

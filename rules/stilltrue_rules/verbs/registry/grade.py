"""Grading one registry."""

from collections.abc import Iterable, Iterator

from stilltrue import Blocker, Claim, Outcome, UnreadableError, Workspace
from stilltrue_rules.verbs.registry.compare import compare
from stilltrue_rules.verbs.registry.declared import KINDS, Extractor, Registry
from stilltrue_rules.verbs.registry.listing import Listing, NothingMatchedError
from stilltrue_rules.verbs.registry.read import read, without
from stilltrue_rules.verbs.registry.spelling import as_names


def grade_registry(workspace: Workspace, registry: Registry) -> Iterator[Outcome]:
    try:
        source = read(workspace, registry.source)
    except NothingMatchedError as error:
        yield _blocker(registry, "source", registry.source, error)
        return
    for copy in registry.copies:
        try:
            yield from grade_copy(workspace, registry, source, copy)
        except (NothingMatchedError, UnreadableError) as error:
            yield _blocker(registry, "copy", copy, error)


def grade_copy(
    workspace: Workspace, registry: Registry, source: Listing, copy: Extractor
) -> Iterable[Claim]:
    if copy.kind == "count":
        from stilltrue_rules.verbs.registry.counts import grade_counts

        return grade_counts(workspace, registry, source, copy)
    if copy.kind == "mentions":
        from stilltrue_rules.verbs.registry.mentions import grade_mentions

        return grade_mentions(workspace, registry, source, copy)
    listing = read(workspace, copy)
    if KINDS[copy.kind].is_prose and not copy.pattern:
        listing = as_names(listing, source.by_text)
    elif KINDS[registry.source.kind].is_prose and not registry.source.pattern:
        source = as_names(source, listing.by_text)
    # A name that either side leaves out is compared on neither.
    left_out = (*copy.left_out, *registry.source.left_out)
    return [compare(registry, without(source, left_out), copy, without(listing, left_out))]


def _blocker(registry: Registry, role: str, extractor: Extractor, error: Exception) -> Blocker:
    message = f"the {role} of the registry `{registry.name}`, {extractor}, matches nothing: {error}"
    return Blocker("registry", message)

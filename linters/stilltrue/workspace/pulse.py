"""A cheap way for a server to notice that a checkout has changed under it."""

import os
from collections.abc import Iterable
from contextlib import suppress

from stilltrue.workspace.checkout import Checkout
from stilltrue.workspace.disk import signature

_OWN = ("HEAD", "MERGE_HEAD", "index", "reftable")
_SHARED = ("shallow", "packed-refs", "reftable", "refs/notes")


def pulse(checkout: Checkout, paths: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """A value that changes with these files, with HEAD and with the index. It runs no git."""
    watched = [os.path.join(checkout.root, path) for path in paths]
    if git := checkout.git:
        branch = git.state(git.git_dir, "HEAD")[1:]
        watched += (os.path.join(git.git_dir, name) for name in _OWN)
        watched += (os.path.join(git.common_dir, name) for name in (*_SHARED, *branch))
    found: dict[str, tuple[int, ...]] = {}
    for location in watched:
        with suppress(OSError):
            found[location] = signature(location)
    return found

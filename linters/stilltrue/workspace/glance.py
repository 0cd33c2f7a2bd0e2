"""A first look at a checkout, which tells whether anything that a run can see has changed.

It is coarser than a trace, and needs none of the engine's imports.
"""

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from stilltrue.workspace.disk import Signature, is_settled, signature
from stilltrue.workspace.git import Git
from stilltrue.workspace.listing import list_checkout
from stilltrue.workspace.store import digest

# A fetch or a repack can bring a pinned commit, or take one away, and move no ref.
_OWN = ("HEAD", "MERGE_HEAD", "FETCH_HEAD")
_SHARED = ("shallow", "info/attributes", "info/grafts", "objects/pack")


class Glance:
    def __init__(self, git: Git, unlisted: Iterable[str]) -> None:
        """`unlisted` holds the files that count even if git ignores them."""
        self.git = git
        self.listing = listing = list_checkout(git)
        answers = (git.run("show-ref", "--head"), git.run("config", "--list", "-z"))
        self.time = time.time_ns()
        seen: dict[str, Signature] = {}
        self.signatures = seen
        for location in (
            *(f"{git.root}/{path}" for path in (*listing.files, *unlisted)),
            *(os.path.join(git.git_dir, name) for name in _OWN),
            *(os.path.join(git.common_dir, name) for name in _SHARED),
        ):
            with suppress(OSError):
                seen[location] = signature(location)
        layout = (listing.files, sorted(listing.links), listing.submodules)
        today = time.gmtime()[:3]
        self.stamp = digest(repr((layout, answers, seen, today)))
        self.settled = all(is_settled(each, self.time) for each in seen.values())
        """If not, a file could change again and leave the stamp as it is."""

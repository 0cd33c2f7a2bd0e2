"""Running one function over many files: cached file by file, and on every core when it pays."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, get_args

from msgspec import msgpack

from stilltrue.model.errors import UnreadableError
from stilltrue.workspace.held import Entry, Held, Trace
from stilltrue.workspace.memo import decoder, key_of, returned_type

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from stilltrue.workspace.workspace import Workspace

# Work is shared out once it has run this long and as much again is expected.
WORTH_FORKING = 0.08
RECENT_SHARE = 0.05
Progress = Callable[[Iterable[Any], int], Iterable[Any]]
"""Wraps an iterable of known length, to show how far it has come."""


class Batch:
    def __init__(
        self,
        workspace: Workspace,
        function: Callable[..., Iterable[Any]],
        arguments: tuple[Any, ...],
    ) -> None:
        self._workspace = workspace
        self._function = function
        self._arguments = arguments
        item = get_args(returned_type(function))[0]
        self._entry_shape: Any = tuple[Trace, list[item]]  # type: ignore[valid-type]

    def run(self, paths: Sequence[str]) -> list[Any]:
        memo = self._workspace.memo
        key = key_of(self._function, (self._workspace, *self._arguments))
        held = memo.held.setdefault((key, tuple(paths)), Held())
        if doubtful := held.doubtful(paths, memo.forgotten):
            with memo.tracing() as trace:
                table = self._current(key, doubtful)
            held.renew({path: table[path] for path in doubtful}, trace, paths)
        held.checked_up_to = len(memo.forgotten)
        if doubtful is not paths:  # Or else they were all traced just now.
            memo.inherit(held.trace)
        return list(held.items)

    def _current(self, key: str, paths: Sequence[str]) -> dict[str, Entry]:
        """The saved table, with the entries of these paths brought up to date."""
        memo = self._workspace.memo
        shape: Any = dict[str, self._entry_shape]  # type: ignore[name-defined]
        # Writing a whole table would take longer than grading one edit, so changes stand apart.
        recent: dict[str, Entry] = memo.load(f"{key} recent", shape) or {}
        table: dict[str, Entry] = (memo.load(key, shape) or {}) | recent
        stale = [path for path in paths if path not in table or not memo.holds(table[path][0])]
        if stale:
            entries = self._workspace.progress(self._compute(stale), len(stale))
            for path, entry in entries:
                table[path] = recent[path] = entry
                memo.inherit(entry[0])
            if len(recent) > RECENT_SHARE * len(table):
                memo.save(key, table)
                recent = {}
            memo.save(f"{key} recent", recent)
        return table

    def _entry(self, path: str) -> Entry:
        workspace = self._workspace
        items = []
        with workspace.memo.tracing() as trace:
            if file := workspace.file(path):
                try:
                    items = list(self._function(workspace, file, *self._arguments))
                except UnreadableError as error:
                    workspace.note_unread(path, str(error))
        return trace, items

    def _compute(self, paths: list[str]) -> Iterator[tuple[str, Entry]]:
        started = time.perf_counter()
        for done, path in enumerate(paths, 1):
            yield path, self._entry(path)
            spent = time.perf_counter() - started
            left = len(paths) - done
            if (
                self._workspace.jobs > 1
                and left > 1
                and min(spent, spent / done * left) > WORTH_FORKING
            ):
                yield from self._compute_forked(paths[done:])
                return

    def _compute_forked(self, paths: list[str]) -> Iterator[tuple[str, Entry]]:
        """Forked workers inherit all that is already loaded, so they start in milliseconds."""
        from multiprocessing import get_context

        context = get_context("fork")
        taken = context.Value("i", 0)

        def share() -> Iterator[tuple[str, Entry]]:
            while True:
                with taken.get_lock():
                    index = taken.value
                    taken.value += 1
                if index >= len(paths):
                    return
                yield paths[index], self._entry(paths[index])

        workers = []
        missing = set(paths)
        jobs, self._workspace.jobs = self._workspace.jobs, 1
        try:
            for _ in range(min(jobs, len(paths)) - 1):
                receiver, sender = context.Pipe(duplex=False)
                worker = context.Process(target=self._work, args=(share(), sender), daemon=True)
                worker.start()
                sender.close()
                workers.append((worker, receiver))
            for source in (share(), *(self._receive(receiver) for _, receiver in workers)):
                for path, entry in source:
                    missing.discard(path)
                    yield path, entry
            # Whatever a worker failed at is done here, where its error can be reported.
            yield from ((path, self._entry(path)) for path in sorted(missing))
        finally:
            self._workspace.jobs = jobs
            for worker, receiver in workers:
                worker.kill()
                worker.join()
                receiver.close()

    def _work(self, share: Iterator[tuple[str, Entry]], sender: Connection) -> None:
        store = self._workspace.memo.store
        store.pending, store.unsaved = {}, {}
        encoded, facts = {}, {}
        with suppress(Exception, KeyboardInterrupt):
            for path, entry in share:
                with suppress(UnicodeError):
                    encoded[path] = msgpack.encode(entry)
            facts = dict(store.drain())
        with suppress(OSError):
            sender.send((encoded, facts))
        os._exit(0)

    def _receive(self, receiver: Connection) -> Iterator[tuple[str, Entry]]:
        with suppress(EOFError, OSError):
            encoded, facts = receiver.recv()
            self._workspace.memo.store.pending.update(facts)
            for path, data in encoded.items():
                yield path, decoder(self._entry_shape).decode(data)

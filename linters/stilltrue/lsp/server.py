"""The server's state, and when it runs.

Everything happens on one thread, so an answer never comes from text that the editor has already
replaced. Keystrokes that arrive during a run are taken together by the next one.
"""

import asyncio
import gc
from collections.abc import Callable, Generator
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.language_server import lsp_method
from pygls.uris import to_fs_path

from stilltrue.app.project import Options
from stilltrue.lsp.diagnostics import diagnostics
from stilltrue.lsp.publisher import Publisher
from stilltrue.lsp.session import Document, Session
from stilltrue.lsp.sessions import Sessions
from stilltrue.version import VERSION

GATHER_SECONDS = 0.003  # Long enough to read the next message, if it is already in the pipe.
REST_SECONDS = 1.0
# Collecting cycles would pause a keystroke, so it waits for a rest or for this many objects.
MAX_UNCOLLECTED = 1_000_000


class _Protocol(LanguageServerProtocol):
    @lsp_method(lsp.INITIALIZE)
    def lsp_initialize(
        self, params: lsp.InitializeParams
    ) -> Generator[Any, Any, lsp.InitializeResult]:
        """pygls would agree to the editor's favourite encoding; we use the one that all support."""
        if params.capabilities.general:
            params.capabilities.general.position_encodings = None
        return (yield from super().lsp_initialize(params))


class Server(LanguageServer):
    def __init__(self, options: Options) -> None:
        # Full sync, since pygls splits lines at form feeds when it applies an incremental edit.
        super().__init__(
            "stilltrue", VERSION, lsp.TextDocumentSyncKind.Full, protocol_cls=_Protocol
        )
        self.sessions = Sessions(options)
        self.opened: dict[str, tuple[Session, str]] = {}
        """The session and repository path of each open document, by URI."""
        self._publishers: dict[Session, Publisher] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._reloaded = False
        gc.set_threshold(MAX_UNCOLLECTED, 1, 1)

    def can(self, capability: str) -> bool:
        """Whether the editor has a capability, given as a dotted path."""
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return bool(found)

    def open(self, document: Document) -> None:
        location = to_fs_path(document.uri)
        if location and (session := self.sessions.find(location)):
            self.opened[document.uri] = session, session.path_of(location)
            self.edit(document)
            self.reload()

    def edit(self, document: Document) -> None:
        if document.uri in self.opened:
            session, path = self.opened[document.uri]
            session.edit(path, document)
            self._after(GATHER_SECONDS, self._publish)

    def close(self, uri: str) -> None:
        if uri in self.opened:
            session, path = self.opened.pop(uri)
            session.edit(path, None)
            self.reload()

    def reload(self) -> None:
        self._reloaded = True
        for session in self.sessions:
            session.reload()
        self._after(GATHER_SECONDS, self._publish)

    def drop_folder(self, folder: str) -> None:
        for session in self.sessions.remove_folder(folder):
            if publisher := self._publishers.pop(session, None):
                publisher.publish({}, {})

    def cancel_work(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _after(self, seconds: float, work: Callable[[], None]) -> None:
        """There is one timer, so new work postpones the rest."""

        def attempt() -> None:
            self._after(REST_SECONDS, self._rest)
            try:
                work()
            except Exception as error:
                message = f"stilltrue: internal error: {error!r}"
                self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))

        self.cancel_work()
        self._timer = asyncio.get_running_loop().call_later(seconds, attempt)

    def _rest(self) -> None:
        """This polls, because editors do not watch the git folder, and some watch nothing."""
        for session in self.sessions:
            session.rest()
        # A keystroke leaves only young garbage, which is quick to find. A reload leaves old too.
        gc.collect(2 if self._reloaded else 1)
        self._reloaded = False
        if any(session.is_behind() for session in self.sessions):
            self.reload()

    def _publish(self) -> None:
        for session in self.sessions:
            snapshot = session.snapshot()
            found = diagnostics(snapshot, session.documents, self.can("text_document.code_lens"))
            publisher = self._publishers.setdefault(session, Publisher(self))
            publisher.announce(found.pop("", []), {b.kind for b in snapshot.report.blockers})
            publisher.publish(
                {session.uri_of(path): own for path, own in found.items()},
                {document.uri: document.version for document in session.documents.values()},
            )
        if self.can("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)

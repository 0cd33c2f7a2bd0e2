"""Telling the editor what has changed since it was last told."""

from lsprotocol import types as lsp
from lsprotocol.converters import get_converter
from pygls.lsp.server import LanguageServer

from stilltrue.reports.lsp import Json

# A repository that makes no claims yet is no reason to interrupt its user.
_QUIET = ("no-claims", "vacuous-rule")
_CONVERTER = get_converter()
_Sent = tuple[int | None, list[Json]]
_NOTHING: _Sent = (None, [])


class Publisher:
    """The diagnostics and messages of one repository."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._sent: dict[str, _Sent] = {}
        self._told: set[str] = set()

    def publish(self, diagnostics: dict[str, list[Json]], versions: dict[str, int]) -> None:
        """Both are by URI. A document with a new version is always sent, and goes last."""
        before = self._sent
        now = self._sent = {uri: (versions.get(uri), own) for uri, own in diagnostics.items()}
        changed = [u for u in before | now if now.get(u, _NOTHING) != before.get(u, _NOTHING)]
        # Withdrawals go first, because the editor may take two spellings for one document.
        changed.sort(key=lambda u: (u in now, versions.get(u) != before.get(u, _NOTHING)[0]))
        for uri in changed:
            version, own = now.get(uri, _NOTHING)
            listed = _CONVERTER.structure(own, list[lsp.Diagnostic])
            self._server.text_document_publish_diagnostics(
                lsp.PublishDiagnosticsParams(uri, listed, version)
            )

    def announce(self, general: list[Json], blockers: set[str]) -> None:
        """Say once what has no file to be shown in: a blocker as a message, the rest in the log."""
        said = {f"stilltrue: [{each['code']}] {each['message']}": each for each in general}
        for message, each in said.items():
            if message in self._told:
                continue
            kind = lsp.MessageType.Warning
            if each["code"] in blockers and each["code"] not in _QUIET:
                self._server.window_show_message(lsp.ShowMessageParams(kind, message))
            else:
                self._server.window_log_message(lsp.LogMessageParams(kind, message))
        self._told = set(said)

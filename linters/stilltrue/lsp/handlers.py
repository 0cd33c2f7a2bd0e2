"""The protocol's messages. pygls passes the server to a parameter that is named `ls`."""

import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from typing import Any

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from stilltrue.app.project import Options
from stilltrue.lsp import actions, navigation
from stilltrue.lsp.server import Server
from stilltrue.lsp.session import Document
from stilltrue.lsp.snapshot import Position
from stilltrue.reports.lsp import Json


def serve(options: Options) -> None:
    server = Server(options)
    for method, handler in _HANDLERS.items():
        server.feature(method, _OPTIONS.get(method))(handler)
    server.command(navigation.SHOW)(_show)
    try:
        # pygls closes the stream that it is given, and a plugin that prints must not reach it.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output, redirect_stdout(sys.stderr):
            server.start_io(stdout=output)
    finally:
        for session in server.sessions:
            session.project.close()


def _folders(uris: Iterable[str | None]) -> list[str]:
    return [folder for uri in uris if uri and (folder := to_fs_path(uri))]


def _position(position: lsp.Position) -> Position:
    return position.line, position.character


def _initialized(ls: Server, params: lsp.InitializedParams) -> None:
    if ls.can("workspace.did_change_watched_files.dynamic_registration"):
        everything = {"watchers": [{"globPattern": "**/*"}]}
        watch = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, everything)
        ls.client_register_capability(lsp.RegistrationParams([watch]))
    named = [folder.uri for folder in ls.workspace.folders.values()]
    for folder in _folders(named or [ls.workspace.root_uri]):
        ls.sessions.add_folder(folder)
    ls.reload()


def _shutdown(ls: Server, params: None) -> None:
    ls.cancel_work()


def _folders_changed(ls: Server, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    for folder in _folders(added.uri for added in params.event.added):
        ls.sessions.add_folder(folder)
    for folder in _folders(removed.uri for removed in params.event.removed):
        ls.drop_folder(folder)
    ls.reload()


def _files_changed(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    # Our own cache is in the git folder, and what matters there is polled.
    if any("/.git/" not in change.uri for change in params.changes):
        ls.reload()


def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    ls.open(Document(document.uri, document.version, document.text))


def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    for change in params.content_changes[-1:]:
        ls.edit(Document(document.uri, document.version, change.text))


def _saved(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    ls.reload()


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.close(params.text_document.uri)


def _code_actions(ls: Server, params: lsp.CodeActionParams) -> list[Json]:
    if params.text_document.uri not in ls.opened:
        return []
    session, path = ls.opened[params.text_document.uri]
    start, end = _position(params.range.start), _position(params.range.end)

    def wanted() -> list[actions.Action]:
        found = actions.actions(session.snapshot(), path, start, end)
        return [action for action in found if actions.is_wanted(action, params.context.only)]

    # A closed file has no version to protect it, so its edits must come from what is on disk now.
    if session.has_changed(path for action in wanted() for path in action.edits):
        ls.reload()
    versions = {path: document.version for path, document in session.documents.items()}
    guard = versions if ls.can("workspace.workspace_edit.document_changes") else None
    return [actions.code_action(session.snapshot(), action, guard) for action in wanted()]


def _at_cursor(answer: Callable[..., Any]) -> Callable[..., Any]:
    def handle(ls: Server, params: lsp.HoverParams | lsp.DefinitionParams) -> Any:
        if params.text_document.uri not in ls.opened:
            return None
        session, path = ls.opened[params.text_document.uri]
        return answer(session.snapshot(), path, _position(params.position))

    return handle


def _lenses(ls: Server, params: lsp.CodeLensParams) -> list[Json]:
    if params.text_document.uri not in ls.opened:
        return []
    session, path = ls.opened[params.text_document.uri]
    return list(navigation.lenses(session.snapshot(), path))


def _show(ls: Server, location: lsp.Location) -> None:
    shown = lsp.ShowDocumentParams(location.uri, take_focus=True, selection=location.range)
    ls.window_show_document(shown)


_HANDLERS: dict[str, Callable[..., Any]] = {
    lsp.INITIALIZED: _initialized,
    lsp.SHUTDOWN: _shutdown,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: _folders_changed,
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: _files_changed,
    lsp.TEXT_DOCUMENT_DID_OPEN: _opened,
    lsp.TEXT_DOCUMENT_DID_CHANGE: _changed,
    lsp.TEXT_DOCUMENT_DID_SAVE: _saved,
    lsp.TEXT_DOCUMENT_DID_CLOSE: _closed,
    lsp.TEXT_DOCUMENT_CODE_ACTION: _code_actions,
    lsp.TEXT_DOCUMENT_HOVER: _at_cursor(navigation.hover),
    lsp.TEXT_DOCUMENT_DEFINITION: _at_cursor(navigation.definitions),
    lsp.TEXT_DOCUMENT_CODE_LENS: _lenses,
}
_OPTIONS = {lsp.TEXT_DOCUMENT_CODE_ACTION: lsp.CodeActionOptions(list(actions.KINDS))}

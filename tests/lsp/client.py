"""A small editor: it speaks the protocol to the installed command, and shares no code with it."""

import json
import queue
import subprocess
import threading
import time
from pathlib import Path

from tests.conftest import COMMAND

PATIENCE = 60
CAPABLE = {
    "general": {"positionEncodings": ["utf-8", "utf-16"]},
    "textDocument": {"codeLens": {}},
    "workspace": {"workspaceEdit": {"documentChanges": True}},
}


class Editor:
    def __init__(self, root, *arguments, capabilities=CAPABLE, env=None, folders=None):
        self.root = Path(root)
        self.texts, self.versions, self.published = {}, {}, {}
        self.received = []
        self._inbox = queue.Queue()
        self._requests = 0
        self.process = subprocess.Popen(
            [COMMAND, "lsp", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        )
        threading.Thread(target=self._read, daemon=True).start()
        named = [{"uri": f.as_uri(), "name": f.name} for f in folders or ()]
        parameters = {
            "processId": None,
            "rootUri": self.root.as_uri() if folders is None else None,
            "workspaceFolders": named or None,
            "capabilities": capabilities,
        }
        self.offers = self.request("initialize", parameters)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            try:
                if self.process.returncode is None:
                    self.shut_down()
            finally:
                self.process.kill()

    def shut_down(self, linger=0):
        self.request("shutdown", None)
        time.sleep(linger)
        self.notify("exit", None)
        self.process.wait(PATIENCE)

    def unread(self):
        return [message for message in self._inbox.queue if message]

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            while stream.readline().strip():
                pass
            self._inbox.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, parameters):
        self._send(method=method, params=parameters)

    def request(self, method, parameters):
        self._requests += 1
        self._send(id=self._requests, method=method, params=parameters)
        answer = self.until(
            lambda: next((m for m in self.received[-1:] if m.get("id") == self._requests), None)
        )
        assert "error" not in answer, answer
        return answer["result"]

    def until(self, condition):
        """Take messages until the condition holds, and return its value."""
        while not (value := condition()):
            message = self._inbox.get(timeout=PATIENCE)
            assert message, "the server has stopped"
            self.received.append(message)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            elif "method" in message and "id" in message:
                self._send(id=message["id"], result=_REPLIES.get(message["method"]))
        return value

    def told(self, method):
        return [message["params"] for message in self.received if message.get("method") == method]

    def uri(self, path):
        return (self.root / path).as_uri()

    def diagnostics(self, path):
        return self.published.get(self.uri(path), {}).get("diagnostics", [])

    def type(self, path, text, wait=True):
        """Open the document if need be, replace its text, and wait for its diagnostics."""
        version = self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": self.uri(path), "version": version}
        if path in self.texts:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.notify("textDocument/didChange", change)
        else:
            document |= {"languageId": "", "text": text}
            self.notify("textDocument/didOpen", {"textDocument": document})
        self.texts[path] = text
        if wait:
            self.until(lambda: self.published.get(self.uri(path), {}).get("version") == version)

    def open(self, path, wait=True):
        self.type(path, (self.root / path).read_bytes().decode("utf-8-sig"), wait)

    def close(self, path):
        del self.texts[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(path)}})

    def ask(self, what, path, **parameters):
        document = {"textDocument": {"uri": self.uri(path)}}
        return self.request(f"textDocument/{what}", document | parameters)

    def actions(self, path, line=0, character=0, only=None):
        at = {"line": line, "character": character}
        context = {"diagnostics": []} | ({"only": only} if only else {})
        return self.ask("codeAction", path, range={"start": at, "end": at}, context=context)


_REPLIES = {"window/showDocument": {"success": True}}


def _offset(text, position):
    lines = text.split("\n")
    before = "".join(f"{line}\n" for line in lines[: position["line"]])
    own = "".join(lines[position["line"] : position["line"] + 1]).encode("utf-16-le")
    return len(before) + len(own[: 2 * position["character"]].decode("utf-16-le"))


def covered(text, where):
    return text[_offset(text, where["start"]) : _offset(text, where["end"])]


def applied(text, edits):
    for edit in reversed(edits):
        start, end = (_offset(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text

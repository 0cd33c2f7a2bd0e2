"""A run's receipt, and whether it supports the gate or the open task that relies on it."""

import re
from collections.abc import Iterator
from typing import Any

from stilltrue import Claim, File, MissingHistoryError, Workspace, blob_id
from stilltrue_rules.nodes.bundle import Bundle, node_at
from stilltrue_rules.nodes.frontmatter import as_list
from stilltrue_rules.nodes.named_tests import is_defined
from stilltrue_rules.nodes.node import Node, Stamp

_RUN_AGAIN = "record a new run with `add run`"


class Receipt:
    def __init__(self, workspace: Workspace, bundle: Bundle, task: Node, reference: str) -> None:
        self._workspace, self._bundle, self._task = workspace, bundle, task
        self.path = bundle.locate(task.path, reference)
        self._node = node_at(workspace, self.path)
        entry = self._node.front.entry("receipt") if self._node else None
        self._fields: dict[str, Any] = {}
        if entry and isinstance(entry.value, dict):
            self._fields = entry.value

    def _tests(self, key: str) -> list[str]:
        return list(map(str, as_list(self._fields.get(key))))

    def supports(self, gate: Stamp) -> Iterator[Claim]:
        fault = self._absence() or self._failure()
        yield self._task.judge(gate.line, f"receipt {gate['receipt']}", fault, _RUN_AGAIN)
        if not fault and self._fields.get("kind") == "test-ids":
            yield from (self._test(gate, test) for test in self._tests("passed"))

    def _absence(self) -> str | None:
        if not self._workspace.exists(self.path):
            return f"the receipt {self.path} is missing"
        if not self._node or not self._fields:
            return f"{self.path} holds no `receipt:`"
        owner = self._node.front.text("task")
        is_own = self.path.startswith(f"{self._bundle.folder}tasks/{self._task.slug}.d/")
        if owner and not is_own and self._bundle.locate(self.path, owner) != self._task.path:
            return f"the receipt {self.path} belongs to another task, {owner}"
        return None

    def _failure(self) -> str | None:
        code = self._fields.get("exit")
        if code != "0":
            ending = f"exit code {code}" if code else "no exit code"
            return f"the gate passed on a failed run: {self.path} records {ending}"
        for run in (stamp for stamp in self._task.stamps if stamp["act"] == "run"):
            is_this = self._bundle.locate(self._task.path, run["receipt"]) == self.path
            if is_this and run["outcome"] == "FAIL":
                return f"the gate passed on a failed run: its stamp at line {run.line} says FAIL"
        # `failed` also lists skipped tests, so only those that the task relies on count.
        checks = {word for _, text in self._task.section("CHECKS") for word in text.split()[1:2]}
        for test in self._tests("failed"):
            if checks & {test, test.rpartition("::")[2]}:
                return f"the gate passed, but {self.path} lists the check `{test}` as failed"
        if self._fields.get("kind") == "test-ids" and not self._tests("passed"):
            return f"{self.path} says `kind: test-ids` and lists no passed test"
        return None

    def _test(self, gate: Stamp, test: str) -> Claim:
        task, history = self._task, self._workspace.history
        if is_defined(self._workspace, test):
            return task.judge(gate.line, test, None)
        added = next((c.commit for c in history.changes(self.path) if not any(c.before)), None)
        try:
            if added and is_defined(self._workspace.at(added), test):
                message = f"`{test}` existed when the receipt was added"
                return task.claim("ok", gate.line, test, message, basis=("bundle", "history"))
            visible = history.state() != "none" and added not in history.boundary()
        except MissingHistoryError:
            visible = False
        message = f"{self.path} names the test `{test}`, which does not exist"
        if not visible:
            message += " now; only history could show that it did"
            return task.claim("unverified", gate.line, test, message, blocker=history.missing())
        message += f", and did not in {added[:10]}, which added the receipt" if added else ""
        return task.judge(gate.line, test, message, _RUN_AGAIN)

    def freshness(self, line: int) -> Iterator[Claim]:
        task = self._task
        entries = as_list(self._fields.get("scope_digest"))
        if fault := self._absence():
            yield task.judge(line, f"receipt {self.path}", fault, _RUN_AGAIN)
        elif not entries and self._fields.get("freshness") == "content":
            message = f"{self.path} says `freshness: content` and has no `scope_digest`"
            yield task.claim("unverified", line, "scope_digest", message, help=_RUN_AGAIN)
        for entry in entries:
            fields = entry if isinstance(entry, dict) else {"path": entry}
            yield self._blob(line, f"{self._bundle.parent}{fields.get('path')}", fields.get("blob"))

    def _blob(self, line: int, path: str, recorded: object) -> Claim:
        file, text = self._workspace.file(path), f"scope_digest {path}"
        if file and not re.fullmatch(r"[0-9a-f]+", file.digest):
            message = f"{path} cannot be read, so {self.path} may be out of date"
            return self._task.claim("unverified", line, text, message)
        fault = None
        if not file or not any(recorded == f"sha1:{blob}" for blob in _blobs(file)):
            fate = "has changed since the run" if file else "is gone, or git ignores it"
            fault = f"{self.path} is out of date: {path} {fate}"
        return self._task.judge(line, text, fault, _RUN_AGAIN)


def _blobs(file: File) -> Iterator[str]:
    """Git may have turned CRLF into LF before it hashed the file."""
    yield file.digest
    yield blob_id(file.data.replace(b"\r\n", b"\n"))

"""One node of a bundle: its front matter, stamps and sections, read as ADD reads them."""

from __future__ import annotations

import re
from functools import cached_property
from hashlib import sha256
from typing import Any

from msgspec import Struct

from stilltrue import Claim, File, Verdict, fact
from stilltrue_rules.nodes.frontmatter import Front, parse

FREEZES = ("freeze", "refreeze")
CLOSING = ("PASS", "RISK-ACCEPTED")
BEATS = ("direction", "build", "verify")
PLACEHOLDER = re.compile(r"<[a-z_][^>]{0,500}>")
_CODE_SPAN = re.compile(r"`[^`]*`")
_OPENING = re.compile(r"---[ \t]*\n")


class Stamp(Struct, frozen=True):
    position: int
    """Its place under `verified:`, which is the order of events."""
    line: int
    fields: dict[str, Any]

    def __getitem__(self, key: str) -> str:
        return str(self.fields.get(key) or "")


class Header(Struct, frozen=True, array_like=True):
    front: Front
    end_line: int
    """The line of the closing delimiter."""


def stamps_in(front: Front) -> list[Stamp]:
    items = enumerate(front.items("verified"))
    return [Stamp(n, line, value) for n, (value, line) in items if isinstance(value, dict)]


def without_code(text: str) -> str:
    """The text with its code spans blanked out, so that every index keeps its place."""
    return _CODE_SPAN.sub(lambda span: " " * len(span[0]), text)


def read_node(file: File) -> Node | None:
    header = _header(file)
    return Node(file, header) if header else None


@fact
def _header(file: File) -> Header | None:
    opening = _OPENING.match(file.text)
    end = file.text.find("\n---", opening.end()) if opening else -1
    if not opening or end < 0:
        return None
    return Header(parse(file.path, file.text[opening.end() : end]), file.line_at(end) + 1)


class Node:
    def __init__(self, file: File, header: Header) -> None:
        self.file = file
        self.path = file.path
        self.slug = slug_of(file.path)
        self.front = header.front
        self._end_line = header.end_line
        self.type = self.front.text("type")
        self.status = self.front.text("status")
        self.stamps = stamps_in(self.front)

    @property
    def is_open(self) -> bool:
        return self.status in BEATS

    @property
    def is_explore(self) -> bool:
        return self.front.text("kind") == "explore"

    @property
    def is_quick(self) -> bool:
        return self.front.text("depth") == "quick"

    def latest(self, *acts: str, before: Stamp | None = None) -> Stamp | None:
        earlier = (s for s in reversed(self.stamps) if not before or s.position < before.position)
        return next((stamp for stamp in earlier if stamp["act"] in acts), None)

    @property
    def freeze(self) -> Stamp | None:
        return self.latest(*FREEZES)

    @property
    def gates(self) -> list[Stamp]:
        """The gates that no reopening has cancelled."""
        reopened = self.latest("reopen")
        since = reopened.position if reopened else -1
        return [s for s in self.stamps if s["act"] == "gate" and s.position > since]

    @property
    def closing_gate(self) -> Stamp | None:
        """As in ADD, a gate that has lost its outcome still closes."""
        return next((g for g in reversed(self.gates) if g["outcome"] in (*CLOSING, "")), None)

    @cached_property
    def body(self) -> list[tuple[int, str]]:
        return list(enumerate(self.file.lines[self._end_line :], self._end_line + 1))

    def headings(self, name: str) -> list[int]:
        wanted = f"## {name}".lower()
        return [n for n, text in self.body if text.rstrip().lower() == wanted]

    def section(self, name: str) -> list[tuple[int, str]]:
        """The numbered lines under the first `## NAME`, up to the next `## ` even in a fence."""
        lines = []
        for start in self.headings(name)[:1]:
            for number, text in self.body[start - self._end_line :]:
                if text.startswith("## "):
                    break
                lines.append((number, text))
        return lines

    def seals(self) -> list[str]:
        """The digests that a freeze of the present content may carry, ADD's own first."""
        readings = [self.front.strings("gives")]
        if (gives := self.front.entry("gives")) and not isinstance(gives.value, list):
            readings.insert(0, list(gives.value))  # ADD iterates a lone string by character.
        bodies = [[text for _, text in self.section(name)] for name in ("RULES", "CHECKS")]
        payloads = ("\n".join(map(_canonical, (*bodies, entries))) for entries in readings)
        encoded = (payload.encode("utf-8", "surrogateescape") for payload in payloads)
        return [f"sha256:{sha256(data).hexdigest()[:16]}" for data in encoded]

    def judge(self, line: int, text: str, fault: str | None, way_out: str = "") -> Claim:
        """Drift if there is a fault, else ok."""
        if fault:
            return self.claim("drift", line, text, fault, help=way_out)
        return self.claim("ok", line, text, f"{text} holds", basis=("bundle",))

    def claim(self, verdict: Verdict, line: int, text: str, message: str, **more: Any) -> Claim:
        return Claim(verdict, self.file.line_span(line), text, message, **more)


def slug_of(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def _canonical(lines: list[str]) -> str:
    # `splitlines`, because ADD's digest also breaks lines at a form feed and at U+2028.
    return "\n".join(line.rstrip() for line in "\n".join(lines).splitlines() if line.strip())

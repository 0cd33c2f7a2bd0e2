"""The values, stamps and edges in a node's front matter."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from stilltrue import Claim, Workspace, nearest
from stilltrue_rules.nodes.bundle import Bundle, node_at
from stilltrue_rules.nodes.floor import AUTHORITIES, FLOORS
from stilltrue_rules.nodes.node import BEATS, CLOSING, FREEZES, Node, Stamp

TYPES = ("Project", "Milestone", "Task", "Spec", "Persona", "Prompt", "Run", "Interview")
EDGES = ("depends_on", "needs", "tasks", "milestone", "relates_to", "task", "supersedes")
_CHOICES: dict[str, Collection[str]] = {
    "type": TYPES,
    "status": (*BEATS, "done", "archived", "dropped"),
    "depth": ("quick", "standard", "deep"),
    "sensitivity": tuple(filter(None, FLOORS)),
}
_READ_KEYS = {*_CHOICES, *EDGES, "kind", "scope", "gives", "sensitive_paths", "verified"}
_FIELDS = {
    **dict.fromkeys((*FREEZES, "done", "drop"), ()),
    **dict.fromkeys(("check", "uncheck"), ("via", "boxes")),
    "brief": ("brief",),
    "run": ("outcome", "receipt"),
    "gate": ("outcome",),
    "reopen": ("to", "reason"),
    "replan": ("note",),
    "interview": ("interview", "receipt"),
}
_OUTCOMES = {"gate": (*CLOSING, "HARD-STOP"), "run": ("PASS", "FAIL")}
_SHAPES = {
    "at": (re.compile(r"\d{4}-\d\d-\d\d.*"), "a date such as 2026-01-31"),
    "direction": (re.compile(r"sha256:[0-9a-f]{16}"), "`sha256:` and 16 hex digits"),
}


def values(node: Node, bundle: Bundle) -> Iterator[Claim]:
    front = node.front
    is_compiled = node.path in (bundle.index, f"{bundle.folder}log.md")
    has_lifecycle = node.type in ("Task", "Milestone")
    for key, choices in _CHOICES.items():
        value = front.text(key)
        if value and (key != "status" or has_lifecycle):
            yield node.judge(front.line(key), f"{key}: {value}", _outside(key, value, choices))
        elif {"type": not is_compiled, "status": has_lifecycle}.get(key):
            yield node.judge(front.line(key), key, f"the node has no `{key}`")
    for surface, line in front.items("gives"):
        numbered = re.match(r"S\d+\b", str(surface))
        fault = None if numbered else "an entry of `gives` starts with its id, such as `S1`"
        yield node.judge(line, f"gives: {surface}", fault)
    if front.items("sensitive_paths") and node.path != bundle.index:
        fault = f"`sensitive_paths` guards nothing here: it is read only in {bundle.index}"
        yield node.judge(front.line("sensitive_paths"), "sensitive_paths", fault)
    for key, times in Counter(entry.key for entry in front.entries).items():
        if times > 1 and key in _READ_KEYS:
            fault = f"`{key}` is repeated, and only the last one is read"
            yield node.judge(front.line(key), f"repeated {key}", fault)
    for line in front.unread:
        way_out = "indent it under its key, and close any quote or brace that is open above it"
        text = node.file.lines[line - 1].strip()
        yield node.judge(line, text, "ADD does not read this line as an item", way_out)


def _outside(key: str, value: str, choices: Collection[str]) -> str | None:
    if value in choices:
        return None
    alike = nearest(value, choices)
    hint = f"; did you mean `{alike}`?" if alike else ""
    return f"`{key}: {value}` is none of {', '.join(choices)}{hint}"


def stamps(node: Node) -> Iterator[Claim]:
    for position, (value, line) in enumerate(node.front.items("verified")):
        fault: str | None = "it is not one `{ key: value }` map with its quotes and braces closed"
        if isinstance(value, dict):
            fault = next(filter(None, _stamp_faults(Stamp(position, line, value))), None)
        yield node.judge(line, f"stamp {position + 1}", fault and f"malformed stamp: {fault}")


def _stamp_faults(stamp: Stamp) -> Iterator[str | None]:
    act = stamp["act"]
    needs_reason = act == "gate" and stamp["outcome"] in ("RISK-ACCEPTED", "HARD-STOP")
    for key in ("by", "at", "act", *_FIELDS.get(act, ()), *["reason"] * needs_reason):
        yield None if stamp[key] else f"it has no `{key}`"
    choices: dict[str, Collection[str]] = {
        "act": _FIELDS,
        "authority": AUTHORITIES,
        "outcome": _OUTCOMES.get(act, ()),
        "to": BEATS,
        "via": ("tty", "process"),
    }
    yield from (_outside(k, stamp[k], known) for k, known in choices.items() if known and stamp[k])
    for key, (shape, wanted) in _SHAPES.items():
        if stamp[key] and not shape.fullmatch(stamp[key]):
            yield f"`{key}: {stamp[key]}` is not {wanted}"


def edges(workspace: Workspace, node: Node, bundle: Bundle) -> Iterator[Claim]:
    for key in EDGES:
        for value, line in node.front.items(key):
            reference = str(value).strip()
            name, _, fragment = (part.strip() for part in reference.partition("#"))
            target = bundle.follow(workspace, node.path, key, name)
            fault = None
            if not target:
                fault = f"`{key}: {reference}` leads to no node"
            elif fragment and not _has_part(node_at(workspace, target), fragment):
                fault = f"`{key}: {reference}` leads nowhere: {target} has no `{fragment}`"
            yield node.judge(line, f"{key}: {reference}", fault)


def _has_part(node: Node | None, fragment: str) -> bool:
    """A key, a heading, or the id that starts an item such as `S1` or a lesson."""
    if not node:
        return False
    if node.front.entry(fragment) or node.front.entry(fragment.replace("-", "_")):
        return True
    headings = (re.findall(r"[a-z0-9]+", text.lower()) for _, text in node.body if text[:1] == "#")
    item = re.compile(rf"^\s*- (?:\[[^\]\n]*)?\b{re.escape(fragment)}\b", re.MULTILINE)
    return fragment.lower() in map("-".join, headings) or bool(item.search(node.file.text))

"""Which sections are gated, and whether one lets its file through."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from stilltrue import Claim, File, UnreadableError, Workspace, matches
from stilltrue_rules.boxes.dialect import EXIT, disagreements
from stilltrue_rules.boxes.near_misses import explain, span_of
from stilltrue_rules.boxes.placeholders import is_unwritten
from stilltrue_rules.boxes.scanner import scan
from stilltrue_rules.boxes.sections import Obstacle, Section, find_section, unclosed_fence
from stilltrue_rules.boxes.stamps import front_block, front_of
from stilltrue_rules.nodes.bundle import Bundle, bundle_around
from stilltrue_rules.nodes.frontmatter import Entry, Front
from stilltrue_rules.nodes.node import Node, read_node


class Gate(Struct, frozen=True):
    section: str
    when: dict[str, Sequence[str]]
    """The front matter's keys, each with the values under which the gate binds."""

    def missing_key(self, front: Front) -> str | None:
        return next((key for key in self.when if not front.text(key)), None)

    def unmet_key(self, front: Front) -> str | None:
        for key, values in self.when.items():
            if not _folded(values) & _folded(front.strings(key)):
                return key
        return None


MILESTONE_GATE = Gate(EXIT, {"status": ("done", "archived")})


def _folded(values: Sequence[str]) -> set[str]:
    return {value.strip().casefold() for value in values}


def declared_gate(table: dict[str, Any]) -> Gate:
    return Gate(table["section"], table["when"])


def bundle_of(workspace: Workspace, path: str) -> Bundle | None:
    bundle = bundle_around(path)
    return bundle if bundle and workspace.exists(bundle.index) else None


def milestone_at(workspace: Workspace, file: File) -> Node | None:
    node = read_node(file) if bundle_of(workspace, file.path) else None
    return node if node and node.type.casefold() == "milestone" else None


def conditions(file: File, is_node: bool) -> Front:
    """The front matter that `when` is tested against, in any of its syntaxes."""
    if is_node:
        node = read_node(file)
        return node.front if node else Front()
    block = front_block(file)
    if not block or block.info != "+++":
        return front_of(file, is_node) or Front()
    import tomllib

    try:
        values = tomllib.loads(block.text)
    except tomllib.TOMLDecodeError as error:
        raise UnreadableError(file.path, f"has front matter that is not TOML: {error}") from error
    return Front(
        tuple(Entry(k, v if isinstance(v, list) else str(v), 1, 1) for k, v in values.items())
    )


def gated_sections(workspace: Workspace, file: File) -> Iterator[Section]:
    """Those under a gate that binds, and a milestone's exit, which ADD may close at any time."""
    is_node = bundle_of(workspace, file.path) is not None
    names = [EXIT] if milestone_at(workspace, file) else []
    for table in workspace.setting("gate", ()):
        if matches(file.path, table["files"]):
            gate = declared_gate(table)
            names += [] if gate.unmet_key(conditions(file, is_node)) else [gate.section]
    found = (find_section(file, name, is_node) for name in names)
    return (section for section in found if isinstance(section, Section))


def grade_section(file: File, name: str, is_node: bool) -> list[Claim]:
    """A claim for each criterion, and an unverified one for whatever prevents counting them."""
    section, fence = find_section(file, name, is_node), unclosed_fence(file)
    if isinstance(section, Obstacle):
        obstacles, claims = [fence, section], []
    else:
        claims = list(_criteria(file, section, is_node))
        empty = Obstacle(section.line, f"the section `{section.name}` has no boxes")
        obstacles = [fence, None if section.among(scan(file).boxes) else empty]
    way_out = f"list the criteria as `- [ ]` lines under one heading `## {name}`"
    return claims + [
        Claim(
            "unverified",
            file.line_span(obstacle.line),
            f"{name}: {obstacle.message.split(';')[0].split(',')[0]}",
            obstacle.message,
            help="close the fence" if obstacle is fence else way_out,
        )
        for obstacle in obstacles
        if obstacle
    ]


def _criteria(file: File, section: Section, is_node: bool) -> Iterator[Claim]:
    found = scan(file)
    for box in section.among(found.boxes):
        span = span_of(file, box)
        if not box.done:
            message = f"the box is open, under the gate `{section.name}`: {box.text}"
            way_out = "meet the criterion, then tick it with `stilltrue box check`"
            yield Claim("drift", span, box.text, message, help=way_out)
        elif is_unwritten(box.text):
            message = f"the ticked box is still a placeholder: {box.text}"
            yield Claim("drift", span, box.text, message, help="write the criterion")
        else:
            yield Claim("ok", span, box.text, "the box is ticked", basis=("boxes",))
    misses = {miss.line: miss for miss in section.among(found.misses)}
    # What an unclosed fence hides may be an example, so it is unverified rather than refuted.
    for miss in (miss for miss in misses.values() if miss.cause != "fence"):
        message = f"a criterion under the gate `{section.name}` cannot count as done"
        text = file.lines[miss.line - 1].strip()
        yield Claim("drift", span_of(file, miss), text, f"{message}; {explain(miss)}")
    if is_node and section.name.upper() == EXIT and (node := read_node(file)):
        for line in disagreements(node, section):
            if line.only_add_counts and not line.done and line.line not in misses:
                text = file.lines[line.line - 1].strip()
                yield node.claim("drift", line.line, text, f"{line.message}, and it is open")

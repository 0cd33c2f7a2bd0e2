"""`box list`, `box check` and `box gate`."""

from msgspec import Struct

from stilltrue.app.project import Project
from stilltrue.engine.edits import edited
from stilltrue.model.claim import Claim
from stilltrue.model.errors import UsageError
from stilltrue.workspace.file import File
from stilltrue.workspace.writing import Rewrite
from stilltrue_rules.boxes.gates import grade_section
from stilltrue_rules.boxes.near_misses import explain
from stilltrue_rules.boxes.scanner import Box, scan
from stilltrue_rules.boxes.sections import Obstacle, find_section, unclosed_fence
from stilltrue_rules.boxes.stamps import Signature, credit
from stilltrue_rules.boxes.ticking import Order, Ticking, tick
from stilltrue_rules.nodes.bundle import bundle_around

__all__ = ["Box", "Order", "Signature", "check_boxes", "gate_boxes", "list_boxes"]


class Listing(Struct, frozen=True):
    boxes: list[Box]
    warnings: list[Obstacle]
    """What may be meant as a box and has no number."""


class Gating(Struct, frozen=True):
    met: int
    faults: list[Claim]
    credit: str

    @property
    def exit_code(self) -> int:
        if any(fault.verdict == "drift" for fault in self.faults):
            return 1
        return 2 if self.faults else 0


def list_boxes(project: Project, path: str, name: str | None) -> Listing:
    file, is_node = _read(project, path)
    section = find_section(file, name, is_node)
    if isinstance(section, Obstacle):
        raise UsageError(f"{path}:{section.line}: {section.message}")
    found, fence = scan(file), unclosed_fence(file)
    warnings = [Obstacle(miss.line, explain(miss)) for miss in section.among(found.misses)]
    return Listing(section.among(found.boxes), [fence, *warnings] if fence else warnings)


def check_boxes(project: Project, path: str, order: Order) -> Ticking:
    """The lock spans the read and the write, so callers queue up and no tick is lost."""
    with project.writer.locked(path):
        file, is_node = _read(project, path)
        ticking = tick(file, is_node, order)
        if ticking.edits:
            project.writer.write([Rewrite(path, file.data, edited(file, ticking.edits))])
    return ticking


def gate_boxes(project: Project, path: str, name: str) -> Gating:
    file, is_node = _read(project, path)
    claims = grade_section(file, name, is_node)
    faults = sorted((c for c in claims if c.verdict != "ok"), key=lambda c: c.span or ())
    return Gating(len(claims) - len(faults), faults, credit(file, is_node))


def _read(project: Project, path: str) -> tuple[File, bool]:
    """The file, and whether it is in an ADD bundle."""
    file = project.read(path)
    if file is None:
        raise UsageError(f"{path} does not exist")
    bundle = bundle_around(path)
    return file, bool(bundle and project.read(bundle.index))

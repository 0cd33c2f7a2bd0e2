"""`box-gate`: a file that says it is done has ticked every box of its gated section."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import Blocker, Claim, Docs, Example, File, Outcome, Rule, Workspace, is_markdown
from stilltrue_rules.boxes.gates import (
    MILESTONE_GATE,
    Gate,
    bundle_of,
    conditions,
    declared_gate,
    grade_section,
    milestone_at,
)
from stilltrue_rules.nodes.bundle import Bundle, each_file

if TYPE_CHECKING:
    from pydantic import BaseModel


def check(workspace: Workspace) -> Iterator[Outcome]:
    outcomes = list(each_file(workspace, _milestone))
    for table in workspace.setting("gate", ()):
        matched = list(filter(is_markdown, workspace.glob(table["files"])))
        if not matched:
            globs = ", ".join(f"`{glob}`" for glob in table["files"])
            yield Blocker("empty-gate", f"the gate on {globs} matches no Markdown file")
        # A broad glob does not reach into fixtures, but one that names only those means them.
        paths = sorted(set(matched).difference(workspace.passed_over())) or matched
        outcomes += workspace.each(_gated, paths, declared_gate(table))
    yield from dict.fromkeys(outcomes)  # Two gates may cover one section.


def _milestone(workspace: Workspace, file: File, bundle: Bundle) -> list[Outcome]:
    return list(_gated(workspace, file, MILESTONE_GATE)) if milestone_at(workspace, file) else []


def _gated(workspace: Workspace, file: File, gate: Gate) -> Iterator[Outcome]:
    is_node = bundle_of(workspace, file.path) is not None
    front = conditions(file, is_node)
    if key := gate.missing_key(front):
        message = f"{file.path} is gated on `{key}`, which its front matter does not set"
        yield Blocker("gate-without-key", message, file.path, 1)
    elif key := gate.unmet_key(front):
        said = f"{key}: {front.text(key)}"
        message = f"with `{said}`, the gate `{gate.section}` does not bind"
        yield Claim("ok", file.line_span(front.line(key)), said, message, basis=("front matter",))
    else:
        yield from grade_section(file, gate.section, is_node)


def _settings() -> type[BaseModel]:
    from stilltrue_rules.boxes.settings import Settings

    return Settings


RULE = Rule(
    "box-gate",
    Docs(
        summary="A file that says it is done has ticked every box of its gated section.",
        what=(
            "Grades the sections that `[[gate]]` tables name, once the front matter meets `when`,"
            " and `## EXIT` in each done or archived milestone of an ADD bundle. An open box, a"
            " near miss such as `[~]` and a ticked placeholder are drift. A missing, misnamed,"
            " repeated or empty section, or an unclosed fence, is unverified. A gate that matches"
            " no file, and a gated file without its `when` key, are blockers."
        ),
        why=(
            "A home-made gate usually looks for open boxes, so deleting or renaming the section"
            " gets a file through. Here absence is never clean."
        ),
        example=Example(
            (
                {
                    "stilltrue.toml": (
                        '[[gate]]\nfiles = ["plans/*.md"]\nsection = "Exit"\n'
                        'when = { status = "done" }\n'
                    ),
                    "plans/login.md": (
                        "---\nstatus: done\n---\n## Exit\n- [x] Users sign in\n- [ ] Audited\n"
                    ),
                    "plans/search.md": "---\nstatus: done\n---\n## Notes\nShipped.\n",
                },
            ),
            ("plans/login.md:6 drift", "plans/search.md:1 unverified"),
        ),
        fixes="None: only a person or a test can say that a criterion is met.",
        blind_spots=(
            "A tick is taken at its word, and deleting one criterion among several leaves no"
            " trace. A misspelt value such as `status: dnoe` does not meet `when`; in a bundle,"
            " `node-schema` reports it."
        ),
        precision=(
            "Not measured on real faults. It is quiet on the one closed milestone of"
            " pilotspace/hydroa, and fails five faulty milestones that ADD 3.3.0 closes."
        ),
    ),
    check,
    settings=_settings,
    declared=True,
)

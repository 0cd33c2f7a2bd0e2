"""`node-schema`: a node says only what ADD can read."""

import re
from collections.abc import Iterator

from stilltrue import Claim, Docs, Example, File, Outcome, Rule, Workspace
from stilltrue_rules.nodes.bundle import EXAMPLE_INDEX, Bundle, each_file
from stilltrue_rules.nodes.node import read_node

_LOOKS_LIKE_A_NODE = re.compile(r"\A\s*---\s*\n\w+:|^## (?:CARD|RULES|EXIT)$", re.MULTILINE)


def check(workspace: Workspace) -> Iterator[Outcome]:
    return each_file(workspace, _grade)


def _grade(workspace: Workspace, file: File, bundle: Bundle) -> Iterator[Claim]:
    from stilltrue_rules.nodes import schema_body, schema_values

    node = read_node(file)
    if node is None:
        is_emptied = not file.text.strip() and file.path.split("/")[-2] in ("tasks", "milestones")
        if file.path == bundle.index or is_emptied or _LOOKS_LIKE_A_NODE.search(file.text):
            message = "this has no front matter that ADD can read, so no gate applies to it"
            way_out = "open the file with a `---` line, and close the front matter with another"
            yield Claim("drift", file.line_span(1), "front matter", message, help=way_out)
        return
    yield from schema_values.values(node, bundle)
    yield from schema_values.stamps(node)
    yield from schema_values.edges(workspace, node, bundle)
    if node.type == "Task" and node.status != "dropped":
        if node.freeze:
            yield from schema_body.contract(node, node.freeze)
        if node.is_explore:
            yield from schema_body.findings(node)


RULE = Rule(
    "node-schema",
    Docs(
        summary="A node of an ADD bundle says only what ADD can read.",
        what=(
            "Checks each value against its set, each stamp's fields, and that each edge leads to a"
            " node. A frozen task needs one `## RULES`, one `## CHECKS`, no placeholder, and any"
            " `scope:` in its front matter. An explore task needs a budget once frozen, and"
            " findings once closed. It runs where `.add/index.md` exists."
        ),
        why="ADD skips what it cannot read, so a slip turns a guard off without a word.",
        example=Example(
            (
                {
                    **EXAMPLE_INDEX,
                    ".add/tasks/login.md": "---\ntype: Task\nstatus: build\nneeds: [db]\n---\n",
                },
            ),
            (".add/tasks/login.md:4 drift",),
        ),
        fixes="None.",
        blind_spots="Keys that ADD does not read, and cycles among edges, are not checked.",
        precision=(
            "3 of 3 findings in pilotspace/hydroa were real (model-labelled), among 178 claims."
            " It is quiet on fresh bundles from ADD 3.2.0, 3.3.0 and 3.6.0."
        ),
    ),
    check,
    declared=True,
)

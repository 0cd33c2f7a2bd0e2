"""`node-scope`: sensitive work is declared, and approved at the authority that it needs."""

from collections.abc import Iterator

from stilltrue import Claim, Docs, Example, File, Outcome, Rule, Workspace
from stilltrue_rules.nodes.bundle import Bundle, bundles, each_file
from stilltrue_rules.nodes.change import Change
from stilltrue_rules.nodes.floor import AUTHORITIES, floor_of
from stilltrue_rules.nodes.node import read_node


def check(workspace: Workspace) -> Iterator[Outcome]:
    yield from each_file(workspace, _authority)
    for bundle in bundles(workspace):
        yield from _declared(workspace, Change(workspace, bundle))


def _authority(workspace: Workspace, file: File, bundle: Bundle) -> Iterator[Claim]:
    """Only the latest stamps count: the remedy for an earlier one is to stamp again."""
    node = read_node(file)
    if not node or node.status == "dropped":
        return
    for stamp in filter(None, (node.freeze, node.closing_gate or next(reversed(node.gates), None))):
        floor, why = floor_of(workspace, bundle, node)
        act, held = stamp["act"], stamp["authority"] or "process"
        fault = None
        if held not in AUTHORITIES[AUTHORITIES.index(floor) :]:
            fault = f"the {act} has the authority `{held}`, below the floor `{floor}`: {why}"
        way_out = f"have it stamped again at the authority `{floor}`"
        yield node.judge(stamp.line, f"{act} at {held}", fault, way_out)


def _declared(workspace: Workspace, change: Change) -> Iterator[Claim]:
    index = change.index
    if not index or not change.patterns:
        return
    line = index.front.line("sensitive_paths")
    if workspace.history.state() == "none":
        message = "without git, changes to the sensitive paths cannot be seen"
        yield index.claim("unverified", line, "sensitive_paths", message, help="run in a git clone")
        return
    if not change.sensitive:
        message = "no sensitive file has changed"
        yield index.claim("ok", line, "sensitive_paths", message, basis=("bundle",))
    for path in change.sensitive:
        if owners := change.owners(path, change.open_tasks):
            message = f"{path} has changed, within the scope of {owners[0].path}"
            yield index.claim("ok", line, path, message, basis=("bundle",), target=path)
        else:
            message = f"R:UNDECLARED_SENSITIVE: {path} has changed, and is in no open task's scope"
            way_out = "add it to the `scope:` of the task that changes it"
            yield index.claim("drift", line, path, message, help=way_out, target=path)


RULE = Rule(
    "node-scope",
    Docs(
        summary="Sensitive work in an ADD bundle is declared, and approved at its floor.",
        what=(
            "The latest freeze and gate need at least the authority that `sensitivity` sets, and"
            " `human` where the scope touches one of the `sensitive_paths`, from either side."
            " `R:UNDECLARED_SENSITIVE`: a sensitive file that is uncommitted, or changed since"
            " `--since`, is in no open task's scope. Without git that is unverified."
        ),
        why="A task declares its own scope, so leaving a file out is the way under the floor.",
        example=Example(
            (
                {
                    ".add/index.md": "---\nsensitive_paths: [src/auth/*]\n---\n",
                    ".add/tasks/login.md": (
                        "---\ntype: Task\nstatus: build\nscope: [src/]\nverified:\n"
                        "  - { by: Ada, at: 2026-01-31, act: freeze, authority: plan }\n---\n"
                    ),
                },
            ),
            (".add/tasks/login.md:6 drift",),
        ),
        fixes="None.",
        blind_spots=(
            "An authority is taken at its word. Committed changes are seen only with `--since`."
        ),
        precision=(
            "No finding among 17 stamps in pilotspace/hydroa, which has no sensitive paths."
        ),
    ),
    check,
    declared=True,
)

"""`box-syntax`: what is meant as a box is one."""

from collections.abc import Iterator

from stilltrue import Claim, Docs, Example, File, Rule, Workspace
from stilltrue_rules.boxes.dialect import EXIT, disagreements, use_dash
from stilltrue_rules.boxes.gates import gated_sections, milestone_at
from stilltrue_rules.boxes.near_misses import explain, mend, span_of
from stilltrue_rules.boxes.scanner import NearMiss, scan
from stilltrue_rules.boxes.sections import Section, find_section


def check(workspace: Workspace) -> list[Claim]:
    return workspace.each(_grade, workspace.markdown())


def _grade(workspace: Workspace, file: File) -> Iterator[Claim]:
    found = scan(file)
    disputed = {claim.span.line: claim for claim in _disputed(workspace, file) if claim.span}
    covered = _covered(workspace, file) if found.misses else {}
    for miss in found.misses:
        disputed.pop(miss.line, None)
        yield _near_miss(file, miss, covered.get(miss.line))
    yield from disputed.values()
    for box in found.boxes:
        if box.line not in disputed:
            yield Claim("ok", span_of(file, box), box.text, "this is a box", basis=("syntax",))


def _near_miss(file: File, miss: NearMiss, counter: str | None) -> Claim:
    return Claim(
        "drift",
        span_of(file, miss),
        file.lines[miss.line - 1].strip(),
        explain(miss),
        (f"{counter} covers it, and cannot count it as done",) if counter else (),
        fix=mend(file, miss),
        advisory=not counter,
    )


def _covered(workspace: Workspace, file: File) -> dict[int, str]:
    """The lines that something counts, each with what does."""
    from stilltrue_rules.boxes.tally_proof import proven_tallies

    covered = {
        item.line: f"the tally at line {proven.tally.line}"
        for proven in proven_tallies(workspace, file)[0]
        for item in proven.items
    }
    for section in gated_sections(workspace, file):
        gate = f"the gate `{section.name}`"
        covered |= {miss.line: gate for miss in section.among(scan(file).misses)}
    return covered


def _disputed(workspace: Workspace, file: File) -> Iterator[Claim]:
    node = milestone_at(workspace, file)
    if node and isinstance(section := find_section(file, EXIT, True), Section):
        for line in disagreements(node, section):
            text = file.lines[line.line - 1].strip()
            way_out = "write `- [ ] ` before a criterion, and put an example in a fence"
            fix = None if line.only_add_counts else use_dash(file, line.line)
            yield node.claim("drift", line.line, text, line.message, help=way_out, fix=fix)


RULE = Rule(
    "box-syntax",
    Docs(
        summary="What is meant as a checkbox is one.",
        what=(
            "Finds near misses such as `[]`, `[~]`, `-[x]` and `- [ ]text`, and box lines that an"
            " unclosed fence, an HTML block or a paragraph swallows. They are drift under a tally"
            " or a gate, and advisory elsewhere. In the `## EXIT` of an ADD milestone, a line on"
            " which ADD and GitHub disagree, such as `* [ ]`, is drift too."
        ),
        why="A near miss looks like open work to a person, and is invisible to whatever counts.",
        example=Example(
            ({"TODO.md": "## Launch (1/2 done)\n\n- [x] Write it\n- [] Ship it\n"},),
            ("TODO.md:4 drift",),
        ),
        fixes=(
            "Adding or removing spaces is safe, as is a blank line after a lone HTML tag. Turning"
            " `[✓]` into `[x]`, or adding a list marker, is unsafe. `[~]` has no fix."
        ),
        blind_spots="Brackets that hold a word or a digit, such as `[done]`, are taken for text.",
        precision=(
            "52 of 54 sampled findings in six public repositories were real (model-labelled). The"
            " other two were messages that start with `[X]`. All 54 were advisory."
        ),
    ),
    check,
)

"""Every place that runs a named program, against the verbs of the source."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from stilltrue import Claim, File, UnreadableError, Workspace, is_document, is_markdown
from stilltrue.syntax.markdown import blocks
from stilltrue.syntax.prose import prose
from stilltrue_rules.verbs.registry.commands import program_of
from stilltrue_rules.verbs.registry.declared import Extractor, Registry
from stilltrue_rules.verbs.registry.listing import (
    OPEN_HELP,
    Listing,
    Name,
    NothingMatchedError,
    paths_of,
)
from stilltrue_rules.verbs.tree import Command
from stilltrue_rules.verbs.usage.findings import confirmation, finding
from stilltrue_rules.verbs.usage.invocations import Invocation, invocations, mention_of
from stilltrue_rules.verbs.usage.snippets import Snippet, marked_up, snippets
from stilltrue_rules.verbs.usage.walk import Walk

MAX_LENGTH = 400
_SCRIPT = re.compile(
    r"\.(?:(?:ba|z)?sh|ya?ml|mk|ps1|bat|service)$|(?:make|docker|just)file$|/[^./]+$", re.I
)


def grade_mentions(
    workspace: Workspace, registry: Registry, source: Listing, copy: Extractor
) -> list[Claim]:
    """Flags are left to `command-usage`."""
    if registry.source.kind == "cli":
        tree = program_of(workspace, registry.source)
    else:
        tree = _tree(Name("", source.span), source.names, source.doubt)
    claims = []
    for mention in workspace.each(_mentions_in, paths_of(workspace, copy), copy.program):
        walk = Walk(tree, mention)
        fault = next((fault for fault in walk.faults if fault.kind == "command"), None)
        if fault is None and walk.path:
            claims.append(confirmation(mention, walk))
        elif fault and not any(fnmatchcase(fault.token.text, name) for name in copy.left_out):
            claim = finding(
                mention, tree, replace(fault, doubt="") if registry.source.closed else fault
            )
            hint = OPEN_HELP if claim.advisory else claim.help
            claims.append(replace(claim, advisory=False, help=hint))
    if not claims:
        raise NothingMatchedError(f"`{copy.program}` is nowhere followed by a verb")
    return claims


def _tree(name: Name, below: tuple[Name, ...], doubt: str) -> Command:
    """Names with spaces are paths."""
    groups: dict[str, list[Name]] = {}
    for entry in below:
        first, _, rest = entry.text.partition(" ")
        groups.setdefault(first, []).append(replace(entry, text=rest))
    commands = tuple(
        _tree(Name(word, inner[0].span), tuple(n for n in inner if n.text), doubt)
        for word, inner in groups.items()
    )
    return Command(name.text, name.span, commands=commands, open_commands=doubt * bool(commands))


def _mentions_in(workspace: Workspace, file: File, program: str) -> Iterator[Invocation]:
    programs = (program.removeprefix("python ").removeprefix("python3 "),)
    try:
        text = file.text
    except UnreadableError:
        if is_document(file.path):
            raise
        return  # A glob over a folder also finds its pictures.
    if mention_of(programs).search(text):
        found = invocations(file, _snippets(file, programs), programs)
        unique = {(m.span.line, m.span.column): m for m in reversed(list(found))}
        yield from (unique[place] for place in sorted(unique))


def _snippets(file: File, programs: tuple[str, ...]) -> Iterator[Snippet]:
    """Wider than in `command-usage`: templates, scripts, comments and quoted strings count."""
    wanted, path = mention_of(programs), file.path
    if is_document(path):
        yield from snippets(file, prose(file), wanted)
    elif is_markdown(path.rpartition(".")[0]):
        yield from snippets(file, blocks(file), wanted)
    elif _SCRIPT.search(f"/{path}"):
        yield Snippet(0, file.text, "unlabelled")
    yield from marked_up(0, file.text)
    program = rf"(?:python3? )?[\w./-]{{0,80}}{re.escape(programs[0])} "
    # Set off on a line of its own, or with a flag, it is a command line without any marks.
    alone = rf"^(?:[ \t]++|(?=\S+ \S+$))(?={program}[^\n.,]*+$)"
    flagged = rf"(?<![\w./-])(?={program}[\w-]+ --\w|python3? )"
    starts = rf"""["']|\$ |\b(?:[Rr]un|[Tt]ry|[Ee]xecute):? |{flagged}"""
    starts += f"|{alone}" * (not is_document(path))
    mention = rf"""(?:{starts})(?=({program}[^\n"'`]{{0,{MAX_LENGTH}}}))"""
    for match in re.finditer(mention, file.text, re.MULTILINE):
        yield Snippet(match.start(1), match[1].rstrip(".,:"), "inline")

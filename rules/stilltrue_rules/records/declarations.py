"""Finding the records in a message, and in all of history."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from stilltrue import Workspace, fact
from stilltrue.syntax.trailers import Paragraph, Trailer, paragraphs
from stilltrue_rules.records.vocabulary import KEY_PATTERN, REFERENCES, Violation, is_ours, values

NOTES = "refs/notes/commitlore"
Block = tuple[Trailer, ...]
# A copy made for a squash says where it came from, which does not make it another record.
_NOT_CONTENT = ("Record-Id", "Provenance", "CommitLore-Version")


class Declaration(Struct, frozen=True, array_like=True):
    """One block of trailers in one commit's message or note."""

    trailers: Block
    commit: str = ""
    """Empty for a message that is not committed yet."""
    time: int = 0
    in_note: bool = False

    @property
    def id(self) -> str | None:
        return next(iter(values(self.trailers, "Record-Id")), None)

    def locate(self, violation: Violation) -> Violation:
        return replace(violation, commit=self.commit or None, in_note=self.in_note)


def content(trailers: Block) -> frozenset[tuple[str, str]]:
    """What a record says, whatever its id, order and spacing."""
    said = (t for t in trailers if is_ours(t.key) and t.key not in _NOT_CONTENT)
    return frozenset((t.key, " ".join(t.value.split())) for t in said)


def is_record(block: Block) -> bool:
    return any(is_ours(trailer.key) and not _names_a_request(trailer) for trailer in block)


def _names_a_request(trailer: Trailer) -> bool:
    """Projects that keep no records write `Supersedes: #456` too."""
    return trailer.key in REFERENCES and bool(re.search(r"[#!]\d|://", trailer.value))


def blocks(message: str, merge: bool = False, comment: str = "#") -> list[Block]:
    """The earlier paragraphs that are records, then the message's trailers, ours or not."""
    title, *body = paragraphs(message, comment)
    found = []
    for paragraph in body[:-1]:
        if any(line.startswith("Record-Id") for line in paragraph.lines):
            block, prose = paragraph.trailers()
            if not prose and values(block, "Record-Id"):
                found.append(block)
    last = body[-1].as_last() if body else ()
    if last and not (len(body) == len(last) == 1 and _is_merged_title(title, last, merge)):
        found.append(last)
    return found


def _is_merged_title(title: Paragraph, block: Block, merge: bool) -> bool:
    """A forge puts the request's title under its own, and `docs: ...` parses as a trailer."""
    subject = "".join(title.lines)
    if subject.startswith("Merge pull request "):
        return True
    return (merge or subject.startswith("Merge ")) and not is_record(block)


def note_blocks(note: str) -> list[Block]:
    """A note has no title, so its first paragraph counts too."""
    return [tuple(replace(t, line=t.line - 1) for t in block) for block in blocks(f"\n{note}")]


def stray_lines(message: str, comment: str = "#") -> Iterator[str]:
    """Name the places that look like a record and are prose to git."""
    read = {trailer.line for block in blocks(message, comment=comment) for trailer in block}
    for paragraph in paragraphs(message, comment)[1:]:
        first = next((t for t in paragraph.trailers()[0] if is_ours(t.key)), None)
        if first and first.line == paragraph.start and first.line not in read:
            yield (
                f"line {first.line}: `{first.key}` is read as prose; a record is a paragraph of"
                " trailers alone, which ends the message or has a Record-Id"
            )


def declarations(workspace: Workspace, tip: str | None = None) -> list[Declaration]:
    """Every record up to a commit, or to the workspace's own, in commit-time order."""
    tip = tip or workspace.commits.tip()
    return _declarations(workspace, tip) if tip else []


@fact
def _declarations(workspace: Workspace, tip: str) -> list[Declaration]:
    commits = workspace.commits
    messages = commits.search(f"^{KEY_PATTERN}[[:blank:]]*:", tip)
    found = [
        Declaration(block, message.commit, message.time)
        for message in messages
        for block in blocks(message.text, len(message.parents) > 1)
        if is_record(block)
    ]
    notes = {c: text for c, text in commits.notes(NOTES).items() if re.search(KEY_PATTERN, text)}
    if not found and not notes:
        return []
    position = {commit: index for index, commit in enumerate(commits.parents(tip))}
    mirrored = {(d.commit, d.id, content(d.trailers)) for d in found if d.commit in notes}
    for message in commits.read([commit for commit in notes if commit in position]):
        for block in filter(is_record, note_blocks(notes[message.commit])):
            noted = Declaration(block, message.commit, message.time, in_note=True)
            if (noted.commit, noted.id, content(block)) not in mirrored:
                found.append(noted)
    return sorted(found, key=lambda d: (d.time, position[d.commit]))

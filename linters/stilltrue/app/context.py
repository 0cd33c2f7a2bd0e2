"""`context`: what the repository says about a piece of code, within a budget."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import asdict

from stilltrue.app.passages import Passage, citing
from stilltrue.app.project import Project
from stilltrue.model.errors import UsageError
from stilltrue.model.wording import plural
from stilltrue.workspace.workspace import Workspace
from stilltrue_rules.records.delivery import Decision, deliver
from stilltrue_rules.records.quoting import QUOTED_NOT_ORDERED

Sections = Sequence[Sequence[object]]
BYTES_PER_TOKEN = 4
_HEADINGS = ("Passages that cite it:", "Registries:", "Active decision records:")
_FRAME_BYTES = 300
"""Room for the headings and the counts."""


class Registry(Struct, frozen=True):
    name: str
    source: str
    copies: tuple[str, ...]
    is_source: bool

    def __str__(self) -> str:
        if self.is_source:
            return f"it feeds `{self.name}`, which is copied in {'; '.join(self.copies)}"
        return f"it holds a copy of `{self.name}`, which is {self.source}"


class LeftOut(Struct, frozen=True):
    over_budget: int
    on_other_lines: int
    retired: int
    """Superseded and expired records."""


class Context(Struct, frozen=True, kw_only=True):
    version: int = 1
    path: str
    line: int | None
    exists: bool
    notice: str = QUOTED_NOT_ORDERED
    passages: list[Passage]
    registries: list[Registry]
    records: list[Decision]
    left_out: LeftOut
    unseen: list[str]

    @property
    def is_empty(self) -> bool:
        return not (self.passages or self.registries or self.records or self.left_out.over_budget)

    def lines(self) -> Iterator[str]:
        place = (self.path or "the repository") + (f":{self.line}" if self.line else "")
        if self.is_empty:
            yield f"No passage, registry or active record was found for {place}."
        else:
            yield f"Context for {place}, {self.notice}."
        sections: Sections = (self.passages, self.registries, self.records)
        for heading, items in zip(_HEADINGS, sections, strict=True):
            if items:
                yield from (heading, *(f"  {item}" for item in items))
        left = self.left_out
        counts = (
            (left.over_budget, f"{left.over_budget} over the budget"),
            (left.on_other_lines, f"{plural(left.on_other_lines, 'passage')} on other lines"),
            (left.retired, plural(left.retired, "superseded or expired record")),
        )
        if said := ", ".join(words for count, words in counts if count):
            yield f"Left out: {said}."
        if not self.exists:
            yield f"Not seen: {self.path} is no file or folder that git tracks or would add."
        yield from (f"Not seen: {gap}" for gap in self.unseen)


def context(
    project: Project, path: str, line: int | None = None, budget: int | None = None
) -> Context:
    """`path` is a repository path. A line narrows the passages; records apply to whole files."""
    unseen = []
    try:
        workspace = project.open()
    except UsageError as error:
        unseen.append(f"the configuration, so defaults were used: {error}")
        workspace = project.open(config={})
    cited, delivery = citing(workspace, project, path), deliver(workspace, path)
    passages = [passage for passage in cited.passages if passage.covers(line)]
    registries = _registries(workspace, path)
    unseen += (*cited.unseen, *delivery.unseen)
    sections: Sections = (delivery.decisions, registries, passages)
    kept = [len(section) for section in sections]
    if budget is not None:
        frame = _FRAME_BYTES + sum(map(_size, (path, *unseen)))
        kept = _share(sections, budget * BYTES_PER_TOKEN - frame)
    return Context(
        path=path,
        line=line,
        exists=workspace.exists(path) or workspace.is_folder(path),
        records=delivery.decisions[: kept[0]],
        registries=registries[: kept[1]],
        passages=passages[: kept[2]],
        left_out=LeftOut(
            over_budget=sum(map(len, sections)) - sum(kept),
            on_other_lines=len(cited.passages) - len(passages),
            retired=delivery.retired,
        ),
        unseen=unseen,
    )


def active_warnings(workspace: Workspace, path: str) -> list[str]:
    """One quoted line for each `Warn` that applies to the file, newest first."""
    return [str(d) for d in deliver(workspace, path).decisions if d.key == "Warn"]


def _registries(workspace: Workspace, path: str) -> list[Registry]:
    if not workspace.setting("registry"):
        return []
    from stilltrue_rules.verbs.feeds import registries_fed_by

    return [Registry(**asdict(feed)) for feed in registries_fed_by(workspace, path)]


def _size(item: object) -> int:
    return len(f"  {item}\n".encode("utf-8", "replace"))


def _share(sections: Sections, room: int) -> list[int]:
    """How many of each section's first items fit. The one that has had least goes next."""
    kept, spent = [0] * len(sections), [0] * len(sections)
    waiting = [index for index, section in enumerate(sections) if section]
    while waiting:
        index = min(waiting, key=spent.__getitem__)
        size = _size(sections[index][kept[index]])
        fits = sum(spent) + size <= room
        if fits:
            kept[index] += 1
            spent[index] += size
        if not fits or kept[index] == len(sections[index]):
            waiting.remove(index)
    return kept

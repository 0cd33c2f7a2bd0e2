"""The shape in which a draft reaches us, from a file or from an MCP client."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from stilltrue.model.errors import UsageError
from stilltrue_rules.records.drafts import Entry

MAX_ENTRIES = 50
MAX_LENGTH = 2000


class DraftEntry(BaseModel):
    """One trailer of the record."""

    model_config = ConfigDict(extra="forbid")
    key: str = Field(max_length=MAX_LENGTH, description="Limit, Ruled-out, Warn, Supersedes, ...")
    value: str = Field(max_length=MAX_LENGTH)
    quote: str = Field(
        "", max_length=MAX_LENGTH, description="Exact words of the transcript or the staged diff"
    )


Draft = Annotated[list[DraftEntry], Field(min_length=1, max_length=MAX_ENTRIES)]


def entries(draft: Draft) -> list[Entry]:
    return [Entry(entry.key.strip(), entry.value, entry.quote) for entry in draft]


def parse_draft(text: str) -> list[Entry]:
    try:
        return entries(TypeAdapter(Draft).validate_json(text))
    except ValidationError as error:
        problem = error.errors()[0]
        place = "".join(f"{p + 1}: " if isinstance(p, int) else f"{p}: " for p in problem["loc"])
        raise UsageError(
            'the draft must be a JSON list of {"key", "value", "quote"} objects;'
            f" {'entry ' * bool(place)}{place}{problem['msg']}"
        ) from error

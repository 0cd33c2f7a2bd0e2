"""The `[[gate]]` tables of the configuration."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from stilltrue import matches

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class GateTable(BaseModel):
    model_config = ConfigDict(extra="forbid")
    files: list[Text] = Field(min_length=1)
    section: Text = "EXIT"
    when: dict[Text, Annotated[list[Text], Field(min_length=1)]] = {}

    @field_validator("files")
    @classmethod
    def _are_globs(cls, files: list[str]) -> list[str]:
        matches("", files)
        return files

    @field_validator("when", mode="before")
    @classmethod
    def _as_lists_of_text(cls, when: object) -> object:
        """Front matter is compared as text, so `draft = false` means the word."""
        if not isinstance(when, dict):
            return when
        lists = {key: value if isinstance(value, list) else [value] for key, value in when.items()}
        return {
            key: [str(value) if isinstance(value, int) else value for value in values]
            for key, values in lists.items()
        }


class Settings(BaseModel):
    gate: list[GateTable] = []

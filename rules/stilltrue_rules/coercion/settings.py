"""The configuration of this family. Only a cache miss imports it."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

Key = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Settings(BaseModel):
    list_keys: list[Key] | None = Field(None, alias="list-keys")

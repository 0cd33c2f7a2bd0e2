"""The model of `[[registry]]`. Only a cache miss imports it."""

import builtins
import re
from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    StringConstraints,
    field_validator,
    model_validator,
)

from stilltrue import matches
from stilltrue_rules.verbs.registry.declared import KINDS, SHARED_KEYS, Relation
from stilltrue_rules.verbs.wording import listed

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[
    list[Text],
    Field(min_length=1),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
_NAMES_A_MEMBER = ("python", "dispatch")


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cli: Text | None = None
    python: Text | None = None
    decorated: Texts | None = None
    dispatch: Text | None = None
    data: Text | None = None
    files: Texts | None = None
    query: Texts | None = None
    text: Texts | None = None
    table: Text | None = None
    list: Text | None = None
    headings: Text | None = None
    count: Text | None = None
    mentions: Texts | None = None

    pattern: Annotated[str, StringConstraints(min_length=1)] | None = None
    left_out: Texts | None = Field(None, alias="except")
    closed: bool | None = None
    under: Text | None = None
    take: Literal["top", "leaves", "all", "flags"] | None = None
    hidden: bool | None = None
    field: Text | None = None
    by: Texts | None = None
    on: Text | None = None
    captures: Text | None = None
    section: Text | None = None
    column: PositiveInt | Text | None = None
    level: Annotated[int, Field(ge=1, le=6)] | None = None
    program: Text | None = None

    @field_validator("pattern")
    @classmethod
    def _is_a_regular_expression(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            raise ValueError(f"it is not a regular expression: {error}") from error
        return pattern

    @field_validator("decorated", "files", "query", "text", "count", "mentions")
    @classmethod
    def _is_a_glob(cls, globs: str | builtins.list[str]) -> str | builtins.list[str]:
        matches("", [globs] if isinstance(globs, str) else globs)
        return globs

    @property
    def kind(self) -> str:
        return next(key for key in KINDS if key in self.model_fields_set)

    @model_validator(mode="after")
    def _keys_fit(self) -> Self:
        given = self.model_dump(by_alias=True, exclude_none=True)
        kinds = [key for key in KINDS if key in given]
        if len(kinds) != 1:
            found = f"{listed(kinds)} cannot stand together; " if kinds else ""
            raise ValueError(f"{found}give exactly one of the keys {', '.join(KINDS)}")
        name, kind = kinds[0], KINDS[kinds[0]]
        allowed = {name, "relation", *kind.keys, *(() if kind.relation else SHARED_KEYS)}
        if name == "mentions":
            allowed.add("except")
        if surplus := [key for key in given if key not in allowed]:
            raise ValueError(f"`{name}` does not take {listed(surplus)}")
        if lacking := [key for key in kind.needs if key not in given]:
            raise ValueError(f"`{name}` needs {listed(lacking)}")
        if name in _NAMES_A_MEMBER and not given[name].partition("::")[2]:
            raise ValueError(f'write `{name}` as "path.py::name"')
        if kind.relation and given.get("relation", kind.relation) != kind.relation:
            raise ValueError(f"the relation of `{name}` is always `{kind.relation}`")
        return self


class Copy(Source):
    relation: Relation | None = None


class Registry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Text
    source: Source
    copies: list[Copy] = Field(min_length=1)

    @field_validator("source")
    @classmethod
    def _lists_names(cls, source: Source) -> Source:
        if KINDS[source.kind].relation:
            raise ValueError(f"`{source.kind}` lists no names, so it can only be a copy")
        return source


class Settings(BaseModel):
    registry: list[Registry] = []

    @field_validator("registry")
    @classmethod
    def _names_differ(cls, registries: list[Registry]) -> list[Registry]:
        names = Counter(registry.name for registry in registries)
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"more than one registry is named {listed(repeated)}")
        return registries

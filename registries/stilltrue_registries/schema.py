"""Reading baseline files. Only a cache miss imports this module."""

import json
import re
from collections import Counter
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from stilltrue_registries.baseline import VERSION, Baseline, Entry

M = TypeVar("M", bound=BaseModel)
_CONFLICT = re.compile(r"^(?:<{7}|={7}|>{7})(?: |$)", re.MULTILINE)


class BaselineError(ValueError):
    """The file is not a valid baseline."""


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _not_glob(path: str) -> str:
    # Brackets are left alone: `[slug].md` is an ordinary file name, and paths are matched exactly.
    if "*" in path or "?" in path:
        raise ValueError("must name one file, not a glob")
    return path


Text = Annotated[str, AfterValidator(_not_blank)]
Path = Annotated[Text, AfterValidator(_not_glob)]
Count = Annotated[int, Field(ge=0)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Entry(_Strict):
    rule: Text
    document: Path
    claim: Text
    key: str
    occurrence: Annotated[int, Field(ge=1)]
    finding: Text
    reason: Text


class _Baseline(_Strict):
    version: Literal[1]
    frozen_count: Count
    frozen_ignores: Count
    entries: list[_Entry]


class ForeignEntry(_Strict):
    """An entry of a home-made gate's `citation-baseline.json`."""

    doc_line: int
    path: Path
    cited_start: int
    cited_end: int | None = None
    finding: Text
    reason: Text


class _ForeignBaseline(_Strict):
    frozen_count: Count
    entries: list[ForeignEntry]


def parse_baseline(text: str) -> Baseline:
    parsed = _validated(_Baseline, text)
    entries = tuple(Entry(**entry.model_dump()) for entry in parsed.entries)
    counts = Counter(entry.identity for entry in entries)
    if repeated := next((entry for entry in entries if counts[entry.identity] > 1), None):
        raise BaselineError(f"the entry for {repeated} is a duplicate")
    return Baseline(parsed.frozen_count, parsed.frozen_ignores, entries)


def parse_foreign(text: str) -> list[ForeignEntry]:
    return _validated(_ForeignBaseline, text).entries


def _validated(model: type[M], text: str) -> M:
    if _CONFLICT.search(text):
        raise BaselineError("it holds merge conflict markers")
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except (json.JSONDecodeError, RecursionError) as error:
        raise BaselineError(f"it is not valid JSON: {error}") from error
    if (
        isinstance(data, dict)
        and isinstance(data.get("version"), int)
        and data["version"] > VERSION
    ):
        raise BaselineError(f"it has version {data['version']}, which needs a newer stilltrue")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BaselineError("; ".join(map(_describe, error.errors()))) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise BaselineError(f"the key `{key}` is repeated")
    return dict(pairs)


def _describe(problem: Any) -> str:
    place = ".".join(map(str, problem["loc"])) or "the file"
    if problem["type"] == "extra_forbidden":
        return f"unknown key `{place}`"
    return f"`{place}`: {problem['msg'].removeprefix('Value error, ')}"

"""Reading and validating configuration. Only a cache miss imports this module."""

import tomllib
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, create_model

from stilltrue.model.errors import UsageError
from stilltrue.model.rule import Rule
from stilltrue.model.wording import nearest, no_such_rule
from stilltrue.workspace.file import File
from stilltrue.workspace.kinds import matches

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_STRICT = ConfigDict(extra="forbid")


class External(BaseModel):
    model_config = _STRICT
    paths: list[Text] = Field(min_length=1)
    reason: Text


class Core(BaseModel):
    model_config = _STRICT
    exclude: list[Text] = []
    select: list[Text] = []
    ignore: list[Text] = []
    require: list[Text] = []
    dated: list[Text] = []
    external: list[External] = []


def parse_config(file: File, rules: Sequence[Rule]) -> dict[str, Any]:
    """The keys that the file sets, validated and with their nested defaults filled in."""
    try:
        data = tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file.path} is not valid TOML: {error}", "configuration") from error
    tool = data.get("tool")
    if isinstance(tool, dict) and "stilltrue" in tool:
        data = tool["stilltrue"]
    elif file.path.endswith("pyproject.toml"):
        return {}
    model = _model(rules)
    try:
        config = model.model_validate(data).model_dump(mode="json", by_alias=True)
        problems = list(_bad_values(config, rules))
    except ValidationError as error:
        problems = [_describe(model, problem) for problem in error.errors()]
    if problems:
        raise UsageError("\n".join(f"{file.path}: {p}" for p in problems), "configuration")
    return {key: value for key, value in config.items() if key in data}


def _model(rules: Sequence[Rule]) -> type[BaseModel]:
    options: dict[str, Any] = {}
    for index, rule in enumerate(rules):
        model = rule.options() if rule.options else BaseModel
        strict = create_model("Options", __base__=model, __cls_kwargs__={"extra": "forbid"})
        options[f"rule_{index}"] = (strict, Field(alias=rule.id, default_factory=strict))
    tables: Any = create_model("Rules", __config__=_STRICT, **options)
    families = dict.fromkeys(rule.settings() for rule in rules if rule.settings)
    return create_model(
        "Configuration",
        __base__=(Core, *families),
        __cls_kwargs__={"extra": "forbid"},
        rules=(tables | None, None),
    )


def _bad_values(config: dict[str, Any], rules: Sequence[Rule]) -> Iterator[str]:
    known = [rule.id for rule in rules]
    for key in ("select", "ignore", "require"):
        for name in config[key]:
            if name not in known:
                yield f"`{key}`: {no_such_rule(name, known)}"
    globs = [
        *config["exclude"],
        *config["dated"],
        *(p for e in config["external"] for p in e["paths"]),
    ]
    for pattern in globs:
        try:
            matches("", [pattern])
        except ValueError:
            yield f"`{pattern}` is not a valid glob"


def _describe(model: type[BaseModel], problem: Any) -> str:
    place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in problem["loc"]).lstrip(".")
    if problem["type"] != "extra_forbidden":
        return f"`{place or 'the configuration'}`: {problem['msg'].removeprefix('Value error, ')}"
    *table, key = problem["loc"]
    suggestion = nearest(key, _keys(model, [part for part in table if isinstance(part, str)]), 0)
    return f"unknown key `{place}`" + (
        f"; the nearest valid key is `{suggestion}`" if suggestion else ""
    )


def _keys(annotation: Any, table: list[str]) -> set[str]:
    """The valid keys of a nested table."""
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return {key for inner in get_args(annotation) for key in _keys(inner, table)}
    fields = {field.alias or name: field for name, field in annotation.model_fields.items()}
    if not table:
        return set(fields)
    # pydantic also puts the tag of a union's member in the location.
    inner = fields[table[0]].annotation if table[0] in fields else annotation
    return _keys(inner, table[1:])

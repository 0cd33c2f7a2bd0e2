"""YAML, read as events, so that aliases are never expanded and nesting needs no recursion."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import yaml

from stilltrue import File, Span
from stilltrue_rules.coercion.data.datum import Datum, MalformedError

MAX_DEPTH = 200
_STRING = "tag:yaml.org,2002:str"
_RESOLVER = yaml.resolver.Resolver()


@dataclass
class _Level:
    is_mapping: bool
    key: yaml.Event | None = None
    """The key whose value comes next or is being read."""

    @property
    def name(self) -> str:
        return self.key.value if isinstance(self.key, yaml.ScalarEvent) else ""


def read(file: File, start: int, end: int, keys: Collection[str]) -> list[Datum]:
    """The strings and lists under `keys` in `file.text[start:end]`."""
    found = []
    text = file.text[start:end].encode("utf-8", "replace")
    try:
        for event, levels in _values(yaml.parse(text, yaml.CSafeLoader)):
            if levels[-1].name in keys and (datum := _datum(file, start, event, levels)):
                found.append(datum)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise MalformedError(f"not valid YAML: {problem}") from error
    return found


def _values(events: Iterator[yaml.Event]) -> Iterator[tuple[yaml.Event, list[_Level]]]:
    """The first event of each value of a mapping."""
    levels = [_Level(False)]
    for event in events:
        if not isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
            continue
        if isinstance(event, yaml.NodeEvent) and levels[-1].key:
            yield event, levels
        if isinstance(event, yaml.CollectionStartEvent):
            levels.append(_Level(isinstance(event, yaml.MappingStartEvent)))
            if len(levels) > MAX_DEPTH:
                raise MalformedError(f"nested deeper than the limit of {MAX_DEPTH} levels")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            levels.pop()
        level = levels[-1]
        level.key = event if level.is_mapping and not level.key else None


def _datum(file: File, start: int, event: yaml.Event, levels: list[_Level]) -> Datum | None:
    level, above = levels[-1], tuple(level.name for level in levels[1:-1])
    if isinstance(event, yaml.SequenceStartEvent) and level.key:
        return Datum(level.name, above, "yaml", _span(file, start, level.key), None)
    if not isinstance(event, yaml.ScalarEvent) or not _is_string(event):
        return None
    span = _span(file, start, event)
    in_place = span.line == span.end_line and not (event.anchor or event.tag)
    written = file.lines[span.line - 1][span.column - 1 : span.end_column - 1] if in_place else ""
    return Datum(level.name, above, "yaml", span, event.value, written)


def _is_string(event: yaml.ScalarEvent) -> bool:
    implied = _RESOLVER.resolve(yaml.ScalarNode, event.value, event.implicit)
    return bool((event.tag or implied) == _STRING)


def _span(file: File, start: int, event: yaml.Event) -> Span:
    first, last = (
        start + (mark.index if mark else 0) for mark in (event.start_mark, event.end_mark)
    )
    return file.span(first, first + len(file.text[first:last].rstrip()))

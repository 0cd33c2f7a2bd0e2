"""Choosing the reader for a file, and ruling out the files that hold no wanted key."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from stilltrue import File, Workspace, is_markdown
from stilltrue.syntax.markdown import FRONT_MATTER
from stilltrue_rules.coercion.data.datum import Data, Datum, MalformedError, Unparsed
from stilltrue_rules.nodes import frontmatter
from stilltrue_rules.nodes.bundle import bundle_around
from stilltrue_rules.nodes.node import read_node


def is_data(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml", ".toml")) or is_markdown(path)


def data_in(workspace: Workspace, file: File, keys: tuple[str, ...]) -> Iterator[Data]:
    start, end, is_toml = 0, len(file.text), file.path.lower().endswith(".toml")
    if is_markdown(file.path):
        if not (front := FRONT_MATTER.match(file.text)):
            return
        (start, end), is_toml = front.span(2), front[1] == "+++"
    if not (mention := _key_pattern(keys).search(file.text, start, end)):
        return
    bundle = bundle_around(file.path)
    if bundle and workspace.exists(bundle.index) and (node := read_node(file)):
        yield Data(list(_raw_strings(file, node.front, keys, in_bundle=True)))
        return
    try:
        yield Data(_read(file, start, end, keys, is_toml))
    except MalformedError as error:
        if is_markdown(file.path) and not is_toml:
            # Many tools take front matter such as `title: Fix: the parser`, which YAML rejects.
            lenient = frontmatter.parse(file.path, file.text[start:end], flush_lists=True)
            yield Data(list(_raw_strings(file, lenient, keys, in_bundle=False)))
        else:
            yield Data([], Unparsed(file.span(*mention.span(1)), mention[1], str(error)))


@cache
def _key_pattern(keys: tuple[str, ...]) -> re.Pattern[str]:
    words = "|".join(rf"{re.escape(key)}(?<![\w-]{re.escape(key)})" for key in keys)
    return re.compile(rf"""({words})["']?[ \t]*[:=]""")


def _read(file: File, start: int, end: int, keys: Collection[str], is_toml: bool) -> list[Datum]:
    if is_toml:
        from stilltrue_rules.coercion.data import toml_keys

        return toml_keys.read(file, start, end, keys)
    from stilltrue_rules.coercion.data import yaml_keys

    return yaml_keys.read(file, start, end, keys)


def _raw_strings(
    file: File, front: frontmatter.Front, keys: Collection[str], in_bundle: bool
) -> Iterator[Datum]:
    """The top-level keys of front matter in which every scalar is a string."""
    for entry in front.entries:
        if entry.key not in keys or isinstance(entry.value, dict):
            continue
        line = frontmatter.uncommented(file.lines[entry.line - 1])
        string = entry.value if isinstance(entry.value, str) else None
        written = line.partition(":")[2].strip()
        start = file.offset(entry.line)
        end = start + (len(entry.key) if string is None else len(line))
        span = file.span(start if string is None else end - len(written), end)
        in_place = string is not None and entry.line == entry.end_line
        yield Datum(
            entry.key, (), "bundle" if in_bundle else "yaml", span, string, written * in_place
        )

"""A rule's page, for `stilltrue rule ID` and for the manual."""

import posixpath
from collections.abc import Iterator
from inspect import cleandoc

from stilltrue.model.rule import Example, Rule


def page(rule: Rule) -> str:
    docs = rule.docs
    sections = {
        "What it checks": cleandoc(docs.what),
        "Why": cleandoc(docs.why),
        "Example": "\n\n".join(_example(docs.example)) if docs.example else "",
        "Fixes": cleandoc(docs.fixes),
        "Options": _options(rule),
        "What it cannot see": cleandoc(docs.blind_spots),
        "Precision": cleandoc(docs.precision),
    }
    body = (f"## {title}\n\n{text}" for title, text in sections.items() if text)
    return "\n\n".join((f"# {rule.id}", docs.summary, *body)) + "\n"


def _example(example: Example) -> Iterator[str]:
    for number, files in enumerate(example.commits, 1):
        step = f"Commit {number}, " if len(example.commits) > 1 else ""
        for path, content in files.items():
            if content is None:
                yield f"{step}`{path}` is deleted."
                continue
            name = "the commit message" if path == ":message" else f"`{path}`"
            language = posixpath.splitext(path)[1].lstrip(".") or "text"
            fence = "````" if "```" in content else "```"
            yield f"{step}{name}:\n\n{fence}{language}\n{content.rstrip()}\n{fence}"
    yield "Findings:\n\n```text\n" + "\n".join(example.finds) + "\n```"


def _options(rule: Rule) -> str:
    if not rule.options:
        return ""
    rows = (
        f"| `{field.alias or name}` | `{str(field.default).lower()}` | {field.description or ''} |"
        for name, field in rule.options().model_fields.items()
    )
    return "\n".join(
        (f"Under `[rules.{rule.id}]`:\n", "| Key | Default | Meaning |", "|---|---|---|", *rows)
    )

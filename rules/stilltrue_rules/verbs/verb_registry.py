"""`verb-registry`: every declared copy of a set of names agrees with its source."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import Docs, Example, Outcome, Rule, Workspace

if TYPE_CHECKING:
    from pydantic import BaseModel


def _check(workspace: Workspace) -> Iterator[Outcome]:
    if workspace.setting("registry"):
        from stilltrue_rules.verbs.registry.declared import registries
        from stilltrue_rules.verbs.registry.grade import grade_registry

        for registry in registries(workspace):
            yield from grade_registry(workspace, registry)


def _settings() -> type[BaseModel]:
    from stilltrue_rules.verbs.registry.settings import Settings

    return Settings


_EXAMPLE = {
    "stilltrue.toml": """\
[[registry]]
name = "formats"
source = { python = "export.py::FORMATS" }
copies = [{ count = "README.md", pattern = '(\\w+) formats' }, { list = "README.md" }]
""",
    "export.py": 'FORMATS = ("csv", "json")\n',
    "README.md": "It writes two formats:\n\n- `csv`\n- `json`\n",
}

RULE = Rule(
    id="verb-registry",
    check=_check,
    settings=_settings,
    declared=True,
    docs=Docs(
        summary="Every declared copy of a set of names agrees with its source.",
        what="""\
Each `[[registry]]` names one source, such as a command tree, a Python constant or a folder of
files, and the places that repeat it: tables, lists, counts in prose, sets in tests, and mentions of
a program. A set, table or list is one claim; so is each count and each mention.

A set that is partly computed at run time is open, and whatever its unread names could change is
unverified. An extractor that matches nothing is a blocker, so rewording a sentence cannot turn its
check off. `docs/registries.md` lists the extractors and relations.""",
        why="""\
A new verb belongs in every list and count of verbs, and a search for its name finds exactly the
places that already have it.""",
        example=Example(
            commits=(_EXAMPLE, {"export.py": 'FORMATS = ("csv", "json", "xml")\n'}),
            finds=("README.md:1 drift", "README.md:3 drift"),
        ),
        fixes="""\
Safe: a wrong count of a closed set is rewritten, in digits or in words as it was. Unsafe: a missing
table row or list item is appended, with only its name filled in.""",
        blind_spots="""\
Only declared copies are checked; `stilltrue init` proposes some. Order and repeated entries are not
compared. A change that another module makes to a Python collection is not seen. Numbers in words
are read in English only.""",
        precision="""\
On six releases of `pilotspace-add`, all 12 counts of its verbs got the expected verdict, 3 of them
drift, and so did the 7 mentions in the glossary of 3.3.0, 3 of them drift. The expectations are
model-labelled.""",
    ),
)

"""Data files that the program names: it reads or writes them wherever it runs."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from stilltrue import Claim, File, Workspace, is_document
from stilltrue.syntax.prose import has_prose
from stilltrue_rules.testfiles import is_test

_DATA = (".md", ".json", ".toml", ".yaml", ".yml", ".txt")
_END_OF_STRING = re.compile(rf"""\.(?:{"|".join(suffix[1:] for suffix in _DATA)})(?=["'])""")
_STEM = re.compile(r"""(?<=["'/])[\w.-]+\Z""")


def excused(workspace: Workspace, claims: list[Claim]) -> list[Claim]:
    """A project may drop its own copy of such a file and still document the one that users have."""
    if not any(map(_is_lost_data, claims)):
        return claims
    namers = dict(workspace.each(_named_by, list(filter(_is_program, workspace.own_files()))))

    def excuse(claim: Claim) -> Claim:
        namer = _is_lost_data(claim) and namers.get(posixpath.basename(claim.text))
        doubt = f"{namer} has the name in a string, so it may mean a file of the user's"
        return replace(claim, advisory=True, evidence=(*claim.evidence, doubt)) if namer else claim

    return list(map(excuse, claims))


def _is_lost_data(claim: Claim) -> bool:
    """One with a target was renamed."""
    fails = claim.verdict == "drift" and not claim.advisory
    return fails and not claim.target and claim.text.endswith(_DATA)


def _is_program(path: str) -> bool:
    return not path.endswith(_DATA) and has_prose(path) and not (is_document(path) or is_test(path))


def _named_by(workspace: Workspace, file: File) -> Iterator[tuple[str, str]]:
    for suffix in _END_OF_STRING.finditer(file.text):
        if stem := _STEM.search(file.text, max(0, suffix.start() - 80), suffix.start()):
            yield stem[0] + suffix[0], file.path

"""From a citation to its code, and from code to the passages that cite it."""

import posixpath
import re
import textwrap
from collections.abc import Iterator

from stilltrue.lsp.diagnostics import cited_by
from stilltrue.lsp.snapshot import Position, Snapshot, code_of
from stilltrue.model.claim import Claim, Excerpt, Lines
from stilltrue.model.errors import UsageError
from stilltrue.model.report import Result
from stilltrue.reports.lsp import Json, line_start
from stilltrue.reports.view import one_line, printable

SHOW = "stilltrue.show"
"""The command behind a lens. Its argument is the location of a citation."""
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$]")


def hover(snapshot: Snapshot, path: str, at: Position) -> Json | None:
    results = [r for r in snapshot.at(path, at, at) if code_of(r.claim) or r.claim.target]
    if not results or not (span := results[0].claim.span):
        return None
    text = "\n\n---\n\n".join("\n\n".join(_explain(snapshot, result)) for result in results)
    return {
        "contents": {"kind": "markdown", "value": text},
        "range": snapshot.translator.range(span),
    }


def definitions(snapshot: Snapshot, path: str, at: Position) -> list[Json]:
    claims = [result.claim for result in snapshot.at(path, at, at)]
    places = dict.fromkeys(code_of(claim) or Lines(claim.target, 1, 1) for claim in claims)
    return [snapshot.translator.location(p) for p in places if snapshot.file(p.path)]


def lenses(snapshot: Snapshot, path: str) -> Iterator[Json]:
    for line, results in snapshot.citing(path).items():
        span = min(results, key=lambda result: not result.fails).claim.span
        assert span
        command = {
            "title": one_line(cited_by(results)),
            "command": SHOW,
            "arguments": [snapshot.translator.location(span)],
        }
        yield {"range": line_start(line), "command": command}


def _explain(snapshot: Snapshot, result: Result) -> Iterator[str]:
    claim = result.claim
    yield f"**{claim.verdict}** {_plain(f'[{result.rule}] {claim.message}')}"
    for excerpt in claim.excerpts or _current(snapshot, claim):
        code = printable(textwrap.dedent("\n".join(excerpt.text)))
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
        language = re.sub(r"\W", "", posixpath.splitext(excerpt.lines.path)[1])
        yield f"{_plain(f'{excerpt.label} ({excerpt.lines})')}\n{fence}{language}\n{code}\n{fence}"


def _current(snapshot: Snapshot, claim: Claim) -> list[Excerpt]:
    code = code_of(claim)
    file = code and snapshot.file(code.path)
    try:
        excerpts = [file.excerpt("now", code.start, code.end)] if code and file else []
    except UsageError:
        return []
    return [excerpt for excerpt in excerpts if excerpt.text]


def _plain(text: str) -> str:
    """The repository's text must not become a link or an image in the editor."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))

"""Explaining and repairing a symbol reference that no longer resolves."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from stilltrue import (
    Claim,
    Edit,
    File,
    Fix,
    Lines,
    MissingHistoryError,
    UnreadableError,
    Workspace,
    fact,
    nearest,
)
from stilltrue.syntax.symbols import Symbol, symbols
from stilltrue_rules.citations import paths
from stilltrue_rules.citations.references import moments, tone
from stilltrue_rules.citations.references.anchors import find_anchor, has_headings
from stilltrue_rules.citations.references.definitions import (
    Lookup,
    look_up,
    matching,
    may_define,
    parts_of,
)
from stilltrue_rules.citations.references.link_anchor import anchor_fate
from stilltrue_rules.citations.references.mentions import Mention
from stilltrue_rules.citations.references.moves import moved
from stilltrue_rules.citations.references.successors import Entry, Fate, fate
from stilltrue_rules.citations.references.symbol_forms import Reference

MAX_NEIGHBOURS = 200


def resolve(page: File, reference: Reference) -> Lookup:
    return _resolved(page, reference.name.text, reference.is_prefix)


@fact
def _resolved(page: File, name: str, is_prefix: bool) -> Lookup:
    if has_headings(page.path):
        if anchor := find_anchor(page, name, any_generator=True):
            return Lookup("ok", Symbol(name, name, "heading", *[anchor.line] * 3))
        # What is no slug quotes a heading, often in part.
        if " " in name or not name.islower():
            for heading in symbols(page).symbols:
                if name.casefold() in heading.name.casefold():
                    return Lookup("ok", heading)
        if name in page.text and not page.path.endswith(".md"):
            return Lookup("unverified", reason="only Markdown's anchors are known in full")
        return Lookup("drift")
    if is_prefix:
        start = parts_of(name)[-1]
        if symbol := next((s for s in symbols(page).symbols if s.name.startswith(start)), None):
            return Lookup("ok", symbol)
    found = look_up(page, name)
    # Numbered tests go by their number: `swf0` for `swf0_wakes_the_reader`.
    if found.verdict == "drift" and name[-1].isdigit():
        numbered = any(s.name.startswith(f"{name}_") for s in symbols(page).symbols)
        return Lookup("ok") if numbered else found
    return found


class Drift:
    def __init__(self, workspace: Workspace, document: File, reference: Reference) -> None:
        self._workspace = workspace
        self._document = document
        self._reference = reference

    def of_file(self, claim: Claim) -> Claim | None:
        """For a path that leads to no file. None if it never did."""
        workspace, reference = self._workspace, self._reference
        former = paths.former(workspace, reference.path.text, self._document.path)
        if not former:
            return None
        claim = replace(claim, verdict="drift", basis=("history",))
        for old in former:
            move = moved(workspace, old)
            page = workspace.file(move.path) if move else None
            if move and page and (found := resolve(page, reference)).verdict == "ok":
                claim = replace(claim, message=f"{old} is now {page.path}")
                return self._redirected(claim, old, page, found.symbol, move.certain)
        old = max(former, key=workspace.history.changes)
        removal = next((c.commit for c in workspace.history.changes(old) if not c.blob), None)
        claim = replace(claim, message=f"{old} is gone")
        return self._emigrated(claim, old, removal) or self._dead_end(claim, old)

    def of_symbol(self, pages: list[File], claim: Claim) -> Claim | None:
        """For files that do not define the name. `claim` is their verdict without history."""
        name = self._reference.name.text
        with suppress(MissingHistoryError):
            for page in pages:
                if past := _fate(self._workspace, page, name):
                    return self._with_past(page, past, claim)
        if claim.verdict == "ok":
            return claim
        if not self._reference.explicit:
            return None
        if claim.verdict != "drift":
            return claim
        if doubt := tone.says_it_is_gone(self._document, self._reference.whole):
            return replace(claim, evidence=(doubt,), advisory=True)
        if self._is_common(pages):
            doubt = "no version of the file had it, so it may be an example or another project's"
            return replace(claim, evidence=(doubt,), advisory=True)
        return self._misspelt(pages[0], claim)

    def _is_common(self, pages: list[File]) -> bool:
        """Whether a short path may only happen to fit ours."""
        short = self._reference.path.text != pages[0].path
        return short and tone.reads_as_example(self._document, self._reference.whole)

    def _with_past(self, page: File, past: Fate, claim: Claim) -> Claim:
        name = self._reference.name
        gone = replace(
            claim,
            verdict="drift",
            message=f"{page.path} no longer defines `{name.text}`",
            evidence=(f"it did until {moments.named(past.commit)}",),
            basis=("history", "symbol"),
            target=page.path,
            advisory=False,
        )
        if emigrated := self._emigrated(gone, page.path, past.commit):
            # What a file still imports can be reached through it.
            return claim if claim.verdict == "ok" else emigrated
        recorded = not past.certain and tone.says_it_is_gone(self._document, self._reference.whole)
        if past.successor and not recorded:
            return self._renamed(gone, page, past.successor, past.certain)
        return claim if claim.verdict == "ok" else self._dead_end(gone, page.path)

    def _misspelt(self, page: File, claim: Claim) -> Claim:
        parts = parts_of(self._reference.name.text)
        known = symbols(page).symbols
        if len(parts) > 1 and (other := matching(known, parts[-1:])):
            return self._renamed(claim, page, other.qualified, safe=False)
        if near := nearest(parts[-1], {symbol.name for symbol in known}, 0.8):
            return self._renamed(claim, page, ".".join([*parts[:-1], near]), safe=False)
        return replace(claim, help="name a symbol that the file defines, or the file that has it")

    def _renamed(self, claim: Claim, page: File, successor: str, safe: bool) -> Claim:
        name = self._reference.name
        spelled = successor if has_headings(page.path) else _in_style(name.text, successor)
        return replace(claim, fix=self._fix(name, spelled, safe and not self._reference.is_prefix))

    def _emigrated(self, claim: Claim, old: str, commit: str | None) -> Claim | None:
        """A definition moves in one commit, so only the files changed with it are searched."""
        workspace, history = self._workspace, self._workspace.history
        changed = (
            history.changed_by(commit) if commit else history.changed_since(history.head() or "")
        )
        suffix, last = posixpath.splitext(old)[1], parts_of(self._reference.name.text)[-1]
        others = [path for path in changed if path != old and path.endswith(suffix)]
        homes = []
        for path in dict.fromkeys(filter(None, map(history.renamed, others[:MAX_NEIGHBOURS]))):
            with suppress(UnreadableError):
                page = workspace.file(path)
                if page and last in page.text and (symbol := resolve(page, self._reference).symbol):
                    homes.append((page, symbol))
        if not homes:
            return None
        page, symbol = homes[0]
        before = moments.before(workspace, commit, page.path)
        arrived = not before or not _definition(before, self._reference.name.text)
        claim = replace(claim, evidence=(*claim.evidence, f"{page.path} defines it now"))
        return self._redirected(claim, old, page, symbol, arrived and len(homes) == 1)

    def _redirected(
        self, claim: Claim, old: str, page: File, symbol: Symbol | None, safe: bool
    ) -> Claim:
        path, document = self._reference.path, self._document.path
        if self._reference.in_link:
            spelled = paths.relative_to(document, page.path, path.text.startswith("./"))
        else:
            spelled = paths.respelled(self._workspace, path.text, document, old, page.path)
        actual = symbol and Lines(page.path, symbol.start, symbol.end)
        return replace(claim, fix=self._fix(path, spelled, safe), actual=actual, target=page.path)

    def _dead_end(self, claim: Claim, path: str) -> Claim:
        """Nothing took its place, so all that can be offered is a commit that had it."""
        history, reference = self._workspace.history, self._reference
        versions = (
            (c.commit, history.version(path, c.blob)) for c in history.changes(path) if c.blob
        )
        having = (c for c, old in versions if resolve(old, reference).symbol)
        commit = None if reference.in_link else next(having, None)
        doubt = tone.says_it_is_gone(self._document, reference.whole)
        if not reference.explicit:
            doubt = tone.tells_of_the_past(self._document, reference.whole, renamed=False)
        return replace(
            claim,
            fix=moments.pin_fix(self._document, reference.whole.end, commit) if commit else None,
            evidence=(*claim.evidence, *filter(None, [doubt])),
            advisory=bool(doubt),
            help="name what took its place, or reword the passage",
        )

    def _fix(self, written: Mention, text: str, safe: bool) -> Fix | None:
        edit = Edit(self._document.span(written.start, written.end), text)
        return Fix(f"change it to `{text}`", (edit,), safe) if text != written.text else None


def _in_style(written: str, qualified: str) -> str:
    """A qualified name with as many parts as `written` has, and with its separators."""
    old, new = parts_of(written), parts_of(qualified)
    joiner = written[len(old[0]) : written.index(old[1], len(old[0]))] if len(old) > 1 else ""
    return joiner.join(new[-len(old) :])


@fact
def _fate(workspace: Workspace, page: File, name: str) -> Fate | None:
    if has_headings(page.path):
        return anchor_fate(workspace, page, name)
    return fate(workspace, page, name, _definition, _definitions)


@fact
def _definition(file: File, name: str) -> Entry | None:
    parts = parts_of(name)
    # Most old versions are ruled out unparsed.
    symbol = may_define(file, parts[-1]) and matching(symbols(file).symbols, parts)
    return Entry(symbol.qualified, symbol.start, symbol.end) if symbol else None


def _definitions(file: File) -> Sequence[Entry]:
    return [Entry(symbol.qualified, symbol.start, symbol.end) for symbol in symbols(file).symbols]

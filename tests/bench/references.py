"""How many broken references do `link`, `path-reference` and `symbol-reference` catch?

    python -m tests.bench.references PROJECT... [--seed N] [--renames N] [--misses]

Each project is copied, and files, symbols and headings that its documents refer to are renamed at
random in one commit. A reference counts as caught if it passed before and now fails the run;
advisory findings do not count. The references are found here with plain patterns and none of the
rules' code, so one that the rules cannot see is a miss.
"""

import argparse
import posixpath
import random
import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from stilltrue import is_markdown
from stilltrue.app.check import Request, check
from stilltrue.app.project import Project
from stilltrue.testing import Scratch

RULES = ("link", "path-reference", "symbol-reference")
CODE = (".py", ".pyi", ".js", ".mjs", ".cjs", ".ts", ".rs", ".go", ".java", ".rb", ".json", ".html")
SAMPLES = re.compile(
    r"^[ \t]*(```|~~~).*?^[ \t]*\1|<!--.*?-->"
    r"|^( *)(?:\.\. (?:code-block|console)::[^\n]*|(?!\.\. )\S[^\n]*::)\n(?:\n|\2 +[^\n]*\n)+",
    re.MULTILINE | re.DOTALL,
)
LINK = re.compile(r"\]\(([^\s():#]*)(?:#([\w-]+))?\)|:doc:`(?:[^`<]*<)?([^`<>]+)>?`")
QUOTED = re.compile(r"(?<!:doc:)(?<!:ref:)`~?([\w./:-]+)(?:\(\))?`(?!\])")
DEFINITION = re.compile(r"^[ \t]*(?:(?:export|async|pub) )*(?:def|class|function|fn) (\w+)", re.M)
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
PAGE_ENDINGS = ("", ".md", ".txt", ".rst", "/index.md", "/index.txt")


class Reference(NamedTuple):
    path: str
    line: int
    column: int
    text: str


def slug(title):
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


class Copy:
    def __init__(self, source, root):
        self.repo = Scratch(root, git=False)
        if (source / ".git").exists():
            self.repo.git("clone", "--quiet", "--shared", str(source), ".")
        else:
            shutil.copytree(source, root, dirs_exist_ok=True)
            Scratch(root).git("config", "gc.auto", "0")  # It would outlive the folder.
            self.repo.commit({}, "Import")
        with Project(str(root)) as project:
            workspace = project.open()
            self.files = {p for p in workspace.own_files() if (root / p).is_file()}
            self.documents = [p for p in workspace.documents() if not workspace.is_dated(p)]
        self.names = Counter(map(posixpath.basename, self.files))
        self.code = {p: self.repo.read(p) for p in sorted(self.files) if p.endswith(CODE)}
        definitions = (DEFINITION.findall(text) for text in self.code.values())
        self.defined = Counter(name for names in definitions for name in names)

    def references(self):
        """The references to each target, which is a kind with a file, a name or an anchor."""
        found = defaultdict(list)
        for path in self.documents:
            text = SAMPLES.sub(lambda m: re.sub(r"[^\n]", " ", m[0]), self.repo.read(path))
            for number, line in enumerate(text.split("\n"), 1):
                for pattern, targets in ((LINK, self._linked), (QUOTED, self._quoted)):
                    for match in pattern.finditer(line):
                        column = match.start(match.lastindex) + 1
                        for target in targets(path, match):
                            found[target].append(Reference(path, number, column, match[0]))
        return found

    def _linked(self, document, match):
        address, anchor = match[1] or match[3] or "", match[2]
        folder = document.split("/")[0] if address.startswith("/") else posixpath.dirname(document)
        stem = posixpath.normpath(f"{folder}/{address}".lstrip("/"))
        pages = [stem + ending for ending in PAGE_ENDINGS] if address else [document]
        page = next((page for page in pages if page in self.files), None)
        if page and address:
            yield "file", page
        if page and anchor and is_markdown(page):
            titles = HEADING.findall(SAMPLES.sub("", self.repo.read(page)))
            if [slug(title) for title in titles].count(anchor) == 1:
                yield "heading", page, anchor

    def _quoted(self, document, match):
        path, _, symbol = match[1].partition("::")
        name = (symbol or path).rpartition(".")[2]
        if path in self.files and ("/" in path or self.names[path] == 1):
            yield "file", path
        # A plain word may be a definition's name by chance.
        if self.defined[name] == 1 and re.search(r"[a-z][_A-Z]", name) and "/" not in name:
            yield "symbol", name

    def rename(self, targets, word):
        changed = {}
        if names := [target[1] for target in targets if target[0] == "symbol"]:
            uses = re.compile(rf"\b(?:{'|'.join(names)})\b")
            changed = {
                p: uses.sub(rf"\g<0>_{word}", t) for p, t in self.code.items() if uses.search(t)
            }
        for _, page, anchor in (target for target in targets if target[0] == "heading"):
            text = changed.get(page) or self.repo.read(page)
            changed[page] = HEADING.sub(
                lambda m, anchor=anchor: m[0] + f" {word}" * (slug(m[1]) == anchor), text
            )
        self.repo.write({p: text.encode("utf-8", "surrogateescape") for p, text in changed.items()})
        moves = {}
        for _, path in (target for target in targets if target[0] == "file"):
            stem, suffix = posixpath.splitext(path)
            moves[path] = f"{stem}_{word}{suffix}"
            self.repo.git("mv", path, moves[path])
        self.repo.commit({}, "Rename at random")
        return moves

    def failing(self):
        with Project(str(self.repo.root)) as project:
            results = check(project, Request(select=RULES)).report.results
        return [r.claim for r in results if r.claim.verdict != "ok" and not r.waived]


def finding_at(claims, path, reference):
    """Renaming a heading lengthens only its own line, so positions hold."""
    near = (c for c in claims if (c.span.path, c.span.line) == (path, reference.line))
    return next((c for c in near if c.span.column <= reference.column <= c.span.end_column), None)


def measure(source, seed, renames):
    """Each broken reference as its kind, itself, and its finding or None."""
    chance = random.Random(seed)
    with TemporaryDirectory() as folder:
        copy = Copy(source, Path(folder))
        references, before = copy.references(), copy.failing()
        chosen = []
        for kind in ("file", "symbol", "heading"):
            targets = sorted(target for target in references if target[0] == kind)
            chosen += chance.sample(targets, min(renames, len(targets)))
        moves = copy.rename(chosen, "".join(chance.choices("bcdfghjklmnpqrstvwxz", k=5)))
        after = copy.failing()
    return [
        (
            target[0],
            reference,
            finding_at(after, moves.get(reference.path, reference.path), reference),
        )
        for target in chosen
        for reference in references[target]
        if not finding_at(before, reference.path, reference)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", nargs="+", type=Path, metavar="PROJECT")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--renames", type=int, default=30, help="of each kind")
    parser.add_argument("--misses", action="store_true", help="list the references not caught")
    options = parser.parse_args()
    for project in options.projects:
        rows = measure(project.resolve(), options.seed, options.renames)
        for kind in ("file", "symbol", "heading", "all"):
            findings = [finding for own, _, finding in rows if kind in (own, "all")]
            caught = list(filter(None, findings))
            fixed = sum(bool(finding.fix and finding.fix.safe) for finding in caught)
            share = f"{len(caught) / len(findings):.1%}" if findings else "-"
            print(
                f"{project.name} {kind}: {len(caught)}/{len(findings)} {share}, {fixed} safe fixes"
            )
        for kind, reference, finding in rows:
            if options.misses and not finding:
                print(f"  missed {kind} {reference.path}:{reference.line} {reference.text}")


if __name__ == "__main__":
    main()

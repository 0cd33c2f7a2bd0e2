"""Rename verbs and flags at random in real programs, and count the broken examples that are caught.

python -m tests.bench.commands.renames FOLDER DOCS

DOCS/PROJECT holds each project's documents at its release; they are only read. Which examples
break is decided without the rule: by a plain search of the text, and by the trees that the program
really builds before and after. Examples that were already broken are left out.
"""

import argparse
import ast
import random
import re
import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from stilltrue.testing import run_rule
from stilltrue.workspace.kinds import is_document, looks_dated, looks_vendored
from stilltrue_rules.verbs.command_usage import RULE
from tests.bench.commands import programs
from tests.bench.commands.trees import static_tree

ROUNDS = 5
SHARE = 0.25


class Renamer(ast.NodeTransformer):
    """Changes names where they are declared. Function bodies never run, so they may go stale."""

    def __init__(self, new_names):
        self.new = new_names

    def visit_Constant(self, node):
        if isinstance(node.value, str):
            node.value = "/".join(self.new.get(part, part) for part in node.value.split("/"))
        return node

    def visit_FunctionDef(self, node):
        self.generic_visit(node)
        if not re.search(
            r"command|group|callback", " ".join(map(ast.unparse, node.decorator_list))
        ):
            return node
        for parameter in (*node.args.args, *node.args.kwonlyargs):
            if flag := self.new.get("--" + parameter.arg.replace("_", "-")):
                parameter.arg = flag[2:].replace("-", "_")
        old = node.name
        node.name = self.new.get(old.replace("_", "-"), old).replace("-", "_")
        return [node, ast.parse(f"{old} = {node.name}").body[0]]


def names_in(tree):
    yield from (flag for flag in tree["flags"] if flag.startswith("--") and flag != "--help")
    for name, below in tree["commands"].items():
        yield name
        yield from names_in(below)


def rename(root, paths, tree, chance):
    names = sorted(set(names_in(tree)))
    chosen = chance.sample(names, max(1, round(SHARE * len(names))))
    # The change comes first, since argparse would still take the old name as an abbreviation.
    renamer = Renamer({name: re.sub(r"^-*", r"\g<0>re-", name) for name in chosen})
    for path in paths:
        module = renamer.visit(ast.parse((root / path).read_bytes()))
        (root / path).write_text(ast.unparse(module))


def examples(root, release):
    """The path, first line, last line and words of whatever looks like a run of the program."""
    package = release.target.partition(":")[0].partition(".")[0]
    pattern = re.compile(
        r"(?:^[ \t]*(?:[$%>] |\w+=\S+ )*|(?<![:}])`|[|&] |\$\(|\brun:? |\buvx |\bsudo )"
        rf"(?:{re.escape(release.program.script)}|python3? -m {package})"
        r"( (?:\\\n|[^`\n|;&#])*)",
        re.MULTILINE,
    )
    for path in documents(root):
        text = (root / path).read_text(errors="replace")
        for found in pattern.finditer(text):
            lines = [text.count("\n", 0, at) + 1 for at in found.span(1)]
            at_margin = found[0].startswith(release.program.script)
            if not at_margin or text.count("```", 0, found.start()) % 2:  # Or it is a sentence.
                yield path, *lines, re.findall(r""""[^"]*"|'[^']*'|[^\s\\]+""", found[1])


def documents(root):
    paths = (path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
    return sorted(
        p for p in paths if is_document(p) and not looks_dated(p) and not looks_vendored(p)
    )


def breakage(words, before, after, static):
    """ "closed" or "open", by the set that the first lost word was in; None if nothing was lost."""
    for word in words[: words.index("--")] if "--" in words else words:
        flag = word.partition("=")[0]
        if flag in before["flags"] and flag not in after["flags"]:
            return "open" if static is None or static.open_flags else "closed"
        if word in before["commands"]:
            if word not in after["commands"]:
                return "open" if static is None or static.open_commands else "closed"
            before, after = before["commands"][word], after["commands"][word]
            static = static and static.child(word)
    return None


def findings(root):
    return [result for result in run_rule(RULE, root).results if result.claim.verdict == "drift"]


def within(example, results):
    path, first, last, _ = example
    return [r for r in results if r.claim.path == path and first <= r.claim.span.line <= last]


def measure(release, docs, root):
    release.copy_to(root)
    for path in documents(docs):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(docs / path, root / path)
    before, static, old = release.run_time_tree(root), static_tree(root), findings(root)
    if isinstance(static, str):
        return Counter(["unread programs"])
    shown = [example for example in examples(root, release) if not within(example, old)]
    paths = {command.span.path for _, command in static.walk()}
    counts = Counter()
    for seed in range(ROUNDS):
        release.copy_to(root)
        rename(root, paths, before, random.Random(seed))
        after = release.run_time_tree(root)
        if after is None:
            counts["rounds that did not start"] += 1
            continue
        new = findings(root)
        for example in shown:
            path, line, _, words = example
            kind, here = breakage(words, before, after, static), within(example, new)
            if kind == "open":
                counts["into an open set"] += 1
            elif kind and any(result.fails for result in here):
                counts["caught"] += 1
            elif kind:
                counts["advisory" if here else "missed"] += 1
                print(f"    {path}:{line}: {here[0].claim.evidence[-1] if here else words}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    programs.add_arguments(parser)
    parser.add_argument("docs", type=Path)
    arguments = parser.parse_args()
    totals = Counter()
    for release in programs.installed(arguments):
        with TemporaryDirectory() as folder:
            counts = measure(release, arguments.docs / release.program.project, Path(folder))
        print(f"{release.program.project}: {dict(sorted(counts.items()))}", flush=True)
        totals += counts
    print(dict(sorted(totals.items())))


if __name__ == "__main__":
    main()

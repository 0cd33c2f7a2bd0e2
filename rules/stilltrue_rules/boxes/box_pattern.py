"""`box-pattern`: a Python package recognises checkboxes in one way."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from stilltrue import Claim, Docs, Example, File, Related, Rule, Span, Workspace
from stilltrue_rules.boxes.scanner import ANY_MARK
from stilltrue_rules.testfiles import is_test

# The brackets of a box at the start of a string, after a list marker, or in a regex.
_MAY_RECOGNISE = re.compile(
    rf"""\[(?:(?:(?<=["']\[)|(?<=[-*+] \[)){ANY_MARK}\]"""
    r"|(?<=\\\[)(?:\(\?P<\w+>|[(?:\[]){0,5}+(?:[ xX]|\\s[\\xX|)\]]|\.\)?\\|\^\\]]\)))"
)


class Pattern(Struct, frozen=True, array_like=True):
    package: str
    span: Span
    source: str
    meaning: str
    """Equal for copies that differ only in how they are quoted."""


def check(workspace: Workspace) -> Iterator[Claim]:
    paths = [path for path in workspace.own_files() if path.endswith(".py") and not is_test(path)]
    packages: dict[str, list[Pattern]] = {}
    for pattern in workspace.each(_patterns, paths):
        packages.setdefault(pattern.package, []).append(pattern)
    for patterns in packages.values():
        yield from (_grade(pattern, patterns) for pattern in patterns)


def _patterns(workspace: Workspace, file: File) -> list[Pattern]:
    if not _MAY_RECOGNISE.search(file.text):
        return []
    import ast

    from stilltrue.syntax.python import source, span, syntax_error
    from stilltrue_rules.boxes.recognisers import recognisers

    if error := syntax_error(file):
        workspace.note_unread(file.path, f"{file.path}:{error[0]} cannot be parsed: {error[1]}")
    package = _package_of(workspace, file.path)
    found = (
        Pattern(package, span(file, node), " ".join(source(file, node).split()), ast.unparse(node))
        for node in recognisers(file)
    )
    return sorted(found, key=lambda pattern: pattern.span)


def _package_of(workspace: Workspace, path: str) -> str:
    """The outermost folder of an unbroken chain of packages. For a script, its own folder."""
    folder = posixpath.dirname(path)
    while folder and workspace.exists(posixpath.join(posixpath.dirname(folder), "__init__.py")):
        folder = posixpath.dirname(folder)
    return folder


def _grade(pattern: Pattern, every: list[Pattern]) -> Claim:
    place = f"`{pattern.package}`" if pattern.package else "the top folder"
    distinct = len({other.meaning for other in every})
    if distinct == 1 and pattern is every[0]:
        message = f"this is the one checkbox pattern in {place}"
        return Claim("ok", pattern.span, pattern.source, message, basis=("syntax",))
    others = [other for other in every if other is not pattern]
    return Claim(
        "drift",
        pattern.span,
        pattern.source,
        f"{place} recognises checkboxes with {distinct} different patterns"
        if distinct > 1
        else f"this is a copy of the checkbox pattern in {place}",
        help="define one pattern that captures the mark, and use it to count and to tick",
        related=tuple(Related(o.span, f"another pattern: {o.source}") for o in others[:5]),
        advisory=distinct == 1,
    )


RULE = Rule(
    "box-pattern",
    Docs(
        summary="A Python package recognises checkboxes with one pattern.",
        what=(
            "Collects the regular expressions and string tests that look for a checkbox, and"
            " reports each one where a package has several that differ. A folder of scripts counts"
            " as a package. Alternatives in one test are one pattern, and an exact copy is"
            " advisory. Tests are left out."
        ),
        why=(
            "Separate patterns accept different lines, so one function can tick a box that another"
            " cannot count, and a line that is neither ticked nor open slips through a gate."
        ),
        example=Example(
            (
                {
                    "plan.py": (
                        "def is_finished(text):\n"
                        '    done = text.count("- [x]")\n'
                        '    return done and "- [ ] " not in text\n\n\n'
                        "def tick(line):\n"
                        '    return line.replace("* [ ]", "* [x]")\n'
                    )
                },
            ),
            ("plan.py:2 drift", "plan.py:3 drift", "plan.py:7 drift"),
        ),
        fixes="None: which pattern is right is a decision.",
        blind_spots=(
            "Patterns that are assembled at run time, and other languages. Two patterns that"
            " read different kinds of file on purpose need an ignore comment."
        ),
        precision=(
            "All 12 findings in three public packages were separate checkbox patterns "
            "(model-labelled). In one package the 4 patterns may read different kinds of file."
        ),
    ),
    check,
)

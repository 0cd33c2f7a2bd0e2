"""The places where a Python file tests text for a checkbox."""

import ast
import re
from collections.abc import Iterator

from stilltrue import File
from stilltrue.syntax.python import parse
from stilltrue_rules.boxes.scanner import ANY_MARK

_REGEX_BOX = re.compile(r"\\\[(?P<mark>(?:\(\?P<\w+>|\\[sSw]|[ xX~!/.?*+|():^\[\]-]){1,24}?)\\\]")
_PLAIN_BOX = re.compile(rf"\s*(?P<marker>[-*+] )?\[(?P<mark>{ANY_MARK})\] ?")
_BARE_REGEX = re.compile(rf"\\\[(?P<mark>{ANY_MARK})\\\]")
_MARKER_BEFORE = re.compile(r"(?:[-*+][\])]*|\^)(?:\\[st]|[ \[\]()?:+*]|\{[\d,]+\}|P<\w+>)*$")
_PARTICULAR_TEXT = re.compile(r"(?:\\s|[ +*])*[A-Za-z][A-Za-z ]")
_REGEX_EDITS = {"sub", "subn"}
_REGEX_READS = {"compile", "match", "fullmatch", "search", "findall", "finditer", "split"}
_REGEX_CALLS = _REGEX_READS | _REGEX_EDITS
_STRING_CALLS = {"startswith", "count", "find", "index", "replace"}


def recognisers(file: File) -> list[ast.expr]:
    """One node for each separate pattern. Alternatives in one test are one pattern."""
    tree = parse(file)
    if tree is None:
        return []
    found = list(dict.fromkeys(_Search(_constants(tree)).within(tree)))
    # Alone, `"[x]" in line` may be about a log prefix or a menu.
    bare = {node: mark for node in found if (mark := _bare_mark(node))}
    both_states = {" ", "x"} <= set(bare.values())
    return [node for node in found if both_states or node not in bare]


def _constants(tree: ast.Module) -> dict[str, ast.expr]:
    """Those of the module and of its classes."""
    classes = (node.body for node in tree.body if isinstance(node, ast.ClassDef))
    return {
        target.id: node.value
        for body in (*classes, tree.body)
        for node in body
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        if isinstance(target, ast.Name)
    }


class _Search:
    def __init__(self, constants: dict[str, ast.expr]) -> None:
        self._constants = constants

    def within(self, root: ast.AST) -> Iterator[ast.expr]:
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.If) and (pattern := self._pattern_of(node.test)):
                # What is done to a line once it is known for a box recognises nothing.
                yield pattern
                waiting += node.orelse
            elif isinstance(node, ast.expr) and (pattern := self._pattern_of(node)):
                yield pattern
            else:
                waiting += ast.iter_child_nodes(node)

    def _pattern_of(self, node: ast.expr) -> ast.expr | None:
        match node:
            case ast.BoolOp(values=values):
                return next(filter(None, map(self._pattern_of, values)), None)
            case ast.Compare(left=left, ops=[ast.In() | ast.NotIn()]):
                return self._plain(left)
            case ast.Compare(left=ast.Subscript(slice=ast.Slice()), comparators=[right]):
                return self._plain(right)
            case ast.Call(func=ast.Attribute(attr=name), args=[first, *_]) if name in _STRING_CALLS:
                plain = self._plain(first)
                return None if plain and name == "replace" and _bare_mark(plain) else plain
            case ast.Call(func=ast.Attribute(attr=name) | ast.Name(name)) if name in _REGEX_CALLS:
                named = (keyword.value for keyword in node.keywords if keyword.arg == "pattern")
                for pattern in map(self._resolved, (*node.args[:1], *named)):
                    reads_bare = name in _REGEX_READS and _BARE_REGEX.fullmatch(_text(pattern))
                    if reads_bare or _is_box_regex(_text(pattern)):
                        return pattern
        return None

    def _resolved(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(name) | ast.Attribute(attr=name):
                return self._constants.get(name, node)
        return node

    def _plain(self, node: ast.expr) -> ast.expr | None:
        node = self._resolved(node)
        choices = node.elts if isinstance(node, ast.Tuple) else [node]
        return node if any(_PLAIN_BOX.fullmatch(_text(choice)) for choice in choices) else None


def _text(node: ast.expr) -> str:
    """A string, with a brace for each part that is computed."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(map(_text, parts))
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _text(left) + _text(right)
    return "{}"


def _is_box_regex(text: str) -> bool:
    """A box after a list marker, and not one particular box such as `- [x] I agree`."""
    for box in _REGEX_BOX.finditer(text):
        mark, before = re.sub(r"\?P<\w+>", "", box["mark"]), text[: box.start()][-60:]
        is_specific = bool(re.search("[xX]", mark)) or mark.strip("()") in (" ", r"\s")
        has_dash = "-" in re.sub(r"\w-\w", "", before)
        is_any_mark = has_dash and mark.strip("()?") in (".", r"[^\]]")
        if _MARKER_BEFORE.search(before) and (is_specific or is_any_mark):
            return not _PARTICULAR_TEXT.match(text, box.end())
    return False


def _bare_mark(node: ast.expr) -> str:
    match = _PLAIN_BOX.fullmatch(_text(node).replace("\\", ""))
    return match["mark"].lower() if match and not match["marker"] else ""

"""What the names in Python code usually mean."""

import ast
import re
from functools import lru_cache

STRING_TYPES = {"str", "basestring", "unicode", "string_types", "text_type", "string_type"}
LIST_TYPES = {"list", "tuple", "set", "frozenset", "deque", "MutableSequence"}
ADMIT_STRINGS = {"Sequence", "Iterable", "Collection", "Container", "Sized", "Reversible"}
STRING_METHODS = {name for name in dir(str) if not name.startswith("_")} - {"count", "index"}
SPLITS = {"split", "rsplit", "splitlines"}
GIVE_STRINGS = {"strip", "lstrip", "rstrip", "lower", "upper", "format", "join", "removeprefix"}
RECORD_MARKS = {"dataclass", "define", "frozen", "mutable", "s", "attrs", "NamedTuple"}
FILL_PARAMETERS = {"argument", "option"}
"""Click's decorators."""
NEED_LISTS = {"append", "extend", "insert", "sort"}
COPIES = {"list", "tuple", "set", "frozenset", "sorted"}
TAKE_STRINGS = {
    "str", "Path", "PurePath", "PurePosixPath", "open", "glob", "rglob", "fnmatch", "fnmatchcase",
    "compile", "match", "search", "fullmatch", "escape", "startswith", "endswith", "joinpath",
    "join", "exists", "isfile", "isdir", "abspath", "normpath", "expanduser", "import_module",
}  # fmt: skip
TAKE_OTHERS = {"int", "float", "ord", "dict", "range"}
HOLD_COLLECTIONS = {
    "__all__", "choices", "fields", "exclude", "ordering", "list_display", "list_display_links",
    "list_filter", "list_editable", "search_fields", "readonly_fields", "read_only_fields",
    "raw_id_fields", "filter_horizontal", "update_fields", "ordering_fields", "filterset_fields",
    "methods", "args",
}  # fmt: skip
"""Names that argparse, Django, Flask, threading or Python itself read as collections."""

NEVER_RETURNS = re.compile(r"^_*(?:exit|error|fail|abort|die|fatal|raise|throw|bail)")
PREDICATE = re.compile(r"_*(?:is|has|contains|looks)")
_VALIDATES = re.compile(
    r"validat|^parse_obj|^from_dict$|^structure$|^_*(?:check|verify|assert|ensure|normali[sz]e)"
)
SEPARATOR = re.compile(r"sep(?:arator)?$|delim(?:iter)?$|^shlex$", re.IGNORECASE)
COLLECTION_ALIAS = re.compile(
    r"(?:List|Seq|Sequence|Collection|Set|Tuple|Iterable|[^s]s)(?:Type|T)?$"
)
TEXT = re.compile(r"(?:^|_)(?:path|pattern|glob|dir|folder|filename|prefix|suffix|ext|url|word)$")
CHARACTER = re.compile(r"(?:^|_)(?:c|ch|chr|char|character|letter|digit)\d?$")


@lru_cache(maxsize=4096)
def validates(name: str) -> bool:
    return bool(_VALIDATES.search(name))


def called(node: ast.expr) -> str:
    """The last part of a name such as `abc.Sequence`, or of the name that is called."""
    if isinstance(node, ast.Call):
        node = node.func
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def string_of(node: ast.expr | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None

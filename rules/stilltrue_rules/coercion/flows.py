"""What one Python file says about its values, before any other file is looked at.

A symbol is a dotted name written with "/", since folders may hold dots. One that starts with "/"
is spelled from the repository root; any other is an absolute import.
"""

from typing import Literal

from msgspec import Struct

from stilltrue import Span

Kind = Literal[
    # Known on sight.
    "literal", "comma", "text", "list", "strings", "mapping", "unknown",
    # Known once the project is linked.
    "symbol", "self", "super", "parameter", "untyped", "attribute", "key", "item", "call",
    "part", "declared", "alias",
]  # fmt: skip
PARAMETERS = ("parameter", "untyped")
"""Of one without an annotation, nothing is known but what a caller passes."""
FROM_CALLER = "any"
"""The name of an `unknown` that may be anything a caller likes."""
RETURNED = "returned"
"""The name of a return annotation among whose members the arguments may choose."""
Guard = Literal["", "safe", "validated", "string", "not-list", "sequence", "sentinel"]
"""What the tests on the way here have shown. `sequence` is a test that a string also passes, and
`sentinel` a comparison with one special string."""
Items = Literal["", "text", "letters", "other"]
"""How the entries are treated, from the weakest sign to the strongest. With `letters`, only a name
such as `c` suggests characters; `other` stands for records, numbers and certain characters."""
Action = Literal[
    "iterate", "convert", "collect", "unpack", "extend", "join", "in", "assign", "pass"
]  # fmt: skip
"""`convert` copies the value, and `collect` also compares its entries, as `set` and `sorted` do."""


class Step(Struct, frozen=True, array_like=True, gc=False):
    """One place on a value's way to its use."""

    path: str
    line: int
    message: str


class Flow(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One place that a value may come from."""

    kind: Kind
    name: str = ""
    line: int = 0
    inner: "Value" = ()
    """The object that is read or called, a parameter's annotation, or its members."""
    arguments: "tuple[Argument, ...]" = ()
    """Those of a call, or the expression that gives a computed key."""
    guard: Guard = ""
    span: Span | None = None
    """For `("x")`, the string inside the parentheses."""
    owner: str = ""
    """For a key, the name of what it is read from."""


Value = tuple[Flow, ...]
"""Every source that reaches an expression; empty when nothing is known."""


class Argument(Struct, frozen=True, array_like=True, gc=False):
    slot: int | str
    value: Value
    bounds: tuple[int, int, int, int]
    """Lines and byte offsets, as `ast` gives them. Few arguments ever need a span."""
    repeatable: bool


class Use(Struct, array_like=True, gc=False):
    """A value treated as a collection."""

    action: Action
    value: Value
    span: Span
    text: str
    items: Items = ""
    repeatable: bool = False
    """Whether evaluating the expression twice is harmless, as a fix needs."""
    closure: tuple[int, int] | None = None
    """The lines of the outermost function around it, if that has functions inside."""


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    position: int | None
    declared: Value


class Function(Struct, array_like=True, gc=False):
    line: int
    parameters: list[Parameter]
    """Without `self` or `cls`."""
    returns: Value = ()
    parts: list[Value] = []
    """What stands at each position of the tuples that it returns."""
    is_property: bool = False
    takes_self: bool = False
    tested: list[str] = []
    """The parameters whose type it looks at."""
    forwarded: list[str] = []
    """The parameters that it hands to other functions of the project."""
    uses: list[int] = []
    """Which of the module's uses depend on a parameter."""
    coerced: Value = ()
    settled: Value = ()
    """The part of the module's two lists that depends on a parameter."""


class Class(Struct, array_like=True, gc=False):
    line: int
    bases: Value
    fields: list[Parameter] = []
    """Those that it takes as arguments, if it is a dataclass or its like."""
    attributes: dict[str, Value] = {}
    normalised: list[str] = []
    """The attributes that a method or validator brings into shape."""


class Module(Struct, array_like=True, gc=False):
    """Functions and classes are listed by symbol."""

    path: str
    error: tuple[int, str] | None = None
    is_test: bool = False
    data_files: list[str] = []
    """The base names of the YAML, TOML and Markdown files that its text mentions."""
    takers: list[str] = []
    """The names of the functions and classes whose arguments matter."""
    names: dict[str, Value] = {}
    functions: dict[str, Function] = {}
    classes: dict[str, Class] = {}
    uses: list[Use] = []
    calls: list[Flow] = []
    coerced: list[Flow] = []
    """Values that are wrapped or split when they turn out to be strings."""
    settled: list[Flow] = []
    """Values that are rejected, or replaced where they are stored, unless they are lists."""


def symbol_of(path: str) -> str:
    return "/" + path.removesuffix(".py").removesuffix("/__init__")


def callee_name(call: Flow) -> str:
    """The name under which it was defined, if an import gave it another."""
    callee = call.inner[0]
    return last_name(callee.name) if callee.kind == "symbol" else call.name


def last_name(symbol: str) -> str:
    return symbol.rpartition("/")[2]

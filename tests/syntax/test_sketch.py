import pytest

from stilltrue import UnreadableError
from stilltrue.syntax.sketch import seems_comment, sketched, sketched_names
from stilltrue.syntax.symbols import symbols
from tests.syntax.files import file_of


@pytest.mark.parametrize(
    ("path", "code", "names"),
    [
        ("a.py", "LIMIT: int = 1\nclass A:\n    x = 1\n    async def b(self): c()\n", "LIMIT A b"),
        ("a.ts", "export const a = 1;\nenum B {}\nif (c) {\n  d(e);\n}\n  f(g) {\n", "a B f"),
        ("a.go", "func (a *A) B() {\n\tc := 1\n}\ntype D int\n", "B D"),
        ("a.rs", "pub const fn a() {}\nconst B: u8 = 1;\nlet c = 1;\n", "a B"),
        ("A.java", "class A {\n  private int b(int c) {\n    return d(c);\n", "A b"),
        ("a.c", "#define A 1\nint *b(void) {\n  c();\n}\n", "A b"),
        ("a.json", '{"a": 1}', ""),
    ],
)
def test_sketched_names(path, code, names):
    assert sketched_names(path, code) == set(names.split())


def test_sketched_lines():
    assert sketched(file_of("a.py", "def a(): ...\n\ndef b(): ...\n")) == [("a", 1), ("b", 3)]


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.py", "a = 1  # X", True),
        ("a.py", '"""A.\n\nX\n"""', True),
        ("a.py", '"""A."""\nX', False),
        ("a.js", "/*\n * X\n */", True),
        ("a.js", 'get("http://X")', False),
        ("a.c", "*X = 1;", False),
    ],
)
def test_seems_comment(path, code, expected):
    assert seems_comment(file_of(path, code), code.index("X")) is expected


def test_brackets_that_never_close_are_refused():
    with pytest.raises(UnreadableError, match="brackets that never close"):
        symbols(file_of("a.js", "{" * 5000))

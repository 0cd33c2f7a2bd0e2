import ast

import pytest

from stilltrue.syntax import python
from tests.syntax.files import file_of


@pytest.mark.parametrize(
    "code",
    [
        "def f[T: int, *Ts](x: T):\n    return wanted\n",
        "def f[\n    T = int,\n](x: T):\n    return wanted\n",
        "class A[T]:\n    x = wanted\n",
        "class A[T](wanted):\n    pass\n",
        "type Pair[T] = tuple[T, wanted]\ntype(a).b = 1\n",
        "type Pair[\n    T,\n] = tuple[T, wanted]\n",
        'x = f"é{", ".join(wanted)}"\n',
        'x = ("a"\n  f"{y["k"]!r:>{w}}" f"{f"{wanted}"}")\n',
        'x = t"{wanted}"\n',
        "try:\n    pass\nexcept A, wanted:\n    pass\n",
        'x = "é😀", wanted\n',
        '\ufeffx = "\\d"\r\ny = wanted\r\n',
        "# coding: latin-1\nx = 'caf\udce9', wanted\n",
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_name_keeps_its_place(code):
    file = file_of("a.py", code)
    [name] = [n for n in ast.walk(python.parse(file)) if getattr(n, "id", "") == "wanted"]
    assert python.source(file, name) == "wanted"
    assert python.syntax_error(file) is None


@pytest.mark.parametrize(
    ("code", "line"), [("x = 1\ndef f(:\n", 2), ("print 'a'\n", 1), ("x = 1" + " + 1" * 20_000, 1)]
)
def test_code_that_cannot_be_parsed_has_a_reason(code, line):
    file = file_of("a.py", code)
    assert python.parse(file) is None
    assert python.syntax_error(file)[0] == line

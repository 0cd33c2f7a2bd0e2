from textwrap import dedent

import pytest

from stilltrue.syntax.languages import LANGUAGES
from stilltrue.syntax.prose import prose
from stilltrue.syntax.symbols import symbols
from tests.syntax.files import file_of

# Each source, then its symbols as `qualified kind start-end`.
CASES = {
    "a.py": (
        """
        try:
            FAST = True
        except ImportError:
            low, high = 1, 2
        type Pair[T] = tuple[T, T]
        @final
        class Box:
            size: int
            def fill(self):
                local = 1
                self.level = local
                self.level = 2
                def inner(): ...
        """,
        "FAST variable 2-2, low variable 4-4, high variable 4-4, Pair type 5-5, Box class 6-13,"
        " Box.size field 8-8, Box.fill function 9-13, Box.level field 11-11,"
        " Box.fill.inner function 13-13",
    ),
    "a.js": (
        """
        export const run = async () => {
          const local = 1;
        };
        const LIMIT = 3;
        class Box { #size = 1; fill() { this.level = 1; } }
        exports.stop = function () {};
        it("x", () => { const hidden = 1; });
        const api = { get: () => 1, put() {} };
        """,
        "run function 1-3, LIMIT variable 4-4, Box class 5-5, Box.#size field 5-5,"
        " Box.fill method 5-5, Box.level field 5-5, stop function 6-6, api variable 8-8,"
        " api.get method 8-8, api.put method 8-8",
    ),
    "a.ts": (
        """
        export interface Shape { area(): number; name: string }
        export type Id = { raw: string };
        enum Side { Left, Right = 2 }
        @sealed
        export abstract class Base {
          @logged
          draw(): void {}
        }
        namespace Geo { export declare function pi(): number; }
        """,
        "Shape interface 1-1, Shape.area method 1-1, Shape.name field 1-1, Id type 2-2,"
        " Id.raw field 2-2, Side enum 3-3, Side.Left field 3-3, Side.Right field 3-3,"
        " Base class 4-8, Base.draw method 6-7, Geo module 9-9, Geo.pi function 9-9",
    ),
    "a.tsx": ("export const App = () => (\n  <p>hi</p>\n);", "App function 1-3"),
    "a.go": (
        """
        package a
        const A, B = 1, 2
        type Set[T any] struct {
            items []T
        }
        func (s *Set[T]) Add(x T) {
            var local int
        }
        type Reader interface { Read() }
        """,
        "A variable 2-2, B variable 2-2, Set type 3-5, Set.items field 4-4, Set.Add method 6-8,"
        " Reader type 9-9, Reader.Read method 9-9",
    ),
    "a.rs": (
        """
        #[derive(Debug)]
        pub struct Set<T> { items: Vec<T> }
        impl<T> Drop for Set<T> {
            fn drop(&mut self) {}
        }
        const MAX: u8 = 1;
        mod inner { enum Side { Left } }
        macro_rules! go { () => {} }
        """,
        "Set struct 1-2, Set.items field 2-2, Set impl 3-5, Set.drop function 4-4,"
        " MAX constant 6-6, inner module 7-7, inner.Side enum 7-7, inner.Side.Left field 7-7,"
        " go macro 8-8",
    ),
    "A.java": (
        """
        class Box {
          int width, height;
          @Override
          public void fill() {
          }
          record Point(int x) {}
        }
        """,
        "Box class 1-7, Box.width field 2-2, Box.height field 2-2, Box.fill method 3-5,"
        " Box.Point class 6-6, Box.Point.x field 6-6",
    ),
    "a.c": (
        """
        #define MAX 3
        typedef struct { int (*call)(int); } Table;
        static int count = 0;
        char *name(void);
        static char **
        split(char *text) {
          int local;
        }
        """,
        "MAX macro 1-1, Table type 2-2, Table.call field 2-2, count variable 3-3,"
        " name prototype 4-4, split function 5-8",
    ),
    "a.cpp": (
        """
        namespace geo {
        class Box { void fill(); int size; };
        template <class T>
        T &Set<T>::first() {
        }
        Box::~Box() {}
        bool Box::operator<(Box b) {}
        }
        """,
        "geo module 1-8, geo.Box class 2-2, geo.Box.fill prototype 2-2, geo.Box.size field 2-2,"
        " geo.Set.first function 3-5, geo.Box.~Box function 6-6, geo.Box.operator< function 7-7",
    ),
    "A.cs": (
        """
        namespace Geo.Flat {
          class Box {
            int size;
            public int Level { get; }
            [Obsolete]
            void Fill() {}
          }
        }
        """,
        "Geo.Flat module 1-8, Geo.Flat.Box class 2-7, Geo.Flat.Box.size field 3-3,"
        " Geo.Flat.Box.Level field 4-4, Geo.Flat.Box.Fill method 5-6",
    ),
    "a.rb": (
        """
        class Geo::Box
          MAX = 3
          attr_reader :size
          def self.empty?
          end
        end
        """,
        "Geo.Box class 1-6, Geo.Box.MAX constant 2-2, Geo.Box.size field 3-3,"
        " Geo.Box.empty? method 4-5",
    ),
    "a.sh": (
        "export ROOT=/\nlog::warn() {\n  local level=1\n}",
        "ROOT variable 1-1, log::warn function 2-4",
    ),
    "a.toml": (
        '[tool.ruff]\nline-length = 1\n"a.b" = { c = 1 }\n\n[[bin]]\nx.y = 2',
        "tool.ruff table 1-3, tool.ruff.line-length key 2-2, tool.ruff.a.b key 3-3,"
        " tool.ruff.a.b.c key 3-3, bin table 5-6, bin.x.y key 6-6",
    ),
    "a.yml": (
        "jobs:\n  test:\n    - run: x\n\n'on': {push: 1}",
        "jobs key 1-3, jobs.test key 2-3, jobs.test.run key 3-3, on key 5-5, on.push key 5-5",
    ),
    "a.json": ('{"scripts": {\n"build:js": "x"\n}}', "scripts key 1-3, scripts.build:js key 2-2"),
    "a.md": ("# One\n## Two\ntext\n# Three", "One heading 1-3, Two heading 2-3, Three heading 4-4"),
}


def index_of(path, source):
    return symbols(file_of(path, dedent(source).lstrip("\n") + "\n"))


@pytest.mark.parametrize("path", CASES)
def test_definitions(path):
    source, wanted = CASES[path]
    index = index_of(path, source)
    found = [f"{s.qualified} {s.kind} {s.start}-{s.end}" for s in index.symbols]
    assert found == wanted.split(", ")
    assert not index.partial


def test_a_name_is_bare_and_has_its_own_line():
    (symbol,) = index_of("a.cc", "int\nBox::fill() {}").symbols
    assert (symbol.name, symbol.line, symbol.start) == ("fill", 2, 1)


def test_half_typed_code_is_partial_and_keeps_what_parses():
    index = index_of("a.py", "def whole(): ...\ndef half(")
    assert index.partial
    assert "whole" in [symbol.name for symbol in index.symbols]


def test_a_file_without_a_grammar_says_so():
    assert not index_of("a.zig", "fn main() {}").indexed


@pytest.mark.parametrize("language", [x for x in LANGUAGES if x.comments], ids=lambda x: x.name)
def test_comments_are_prose(language):
    mark = "#" if language.name in ("python", "ruby", "shell", "toml", "yaml") else "//"
    (block,) = prose(file_of("a" + language.suffixes[0], f"{mark} see this\n"))
    assert block.text == "see this"

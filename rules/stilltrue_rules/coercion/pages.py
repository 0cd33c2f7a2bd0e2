"""The pages of the two rules."""

from stilltrue import Docs, Example

SCOPE_COERCION = Docs(
    summary="Python does not treat a value that may be a string as a list.",
    what="""\
A claim is a place that treats a value as a collection: a loop, a comprehension, unpacking, `list`,
`set`, `sorted`, `extend`, `join`, `+=`, `in`, or a parameter declared as a collection of strings.
It is drift if there is evidence that the value may be a string and no guard rules that out. It is
ok if a guard, an annotation or a literal shows a collection. Other uses make no claim.

The evidence is named in `basis`:

| Evidence | The value |
|---|---|
| `comma` | Is `("x")`, without its comma |
| `argument` | Is a string, given where a collection of strings is declared |
| `union` | Is declared `str \\| list[str]`, and not narrowed |
| `list-key` | Is read from a key in `list-keys` |
| `data-key` | Is read from a key that the repository's own data gives as a string |
| `coerced-key` | Is read, with a list as default, from a key that the same file wraps or splits |
| `loaded` | Comes from YAML, TOML or front matter, and its entries are treated as strings |
| `false-guard` | Has passed only a test such as `isinstance(x, Sequence)` |
| `not-list` | Is converted with `list(x)` because it is not a list |
| `literal` | Is a word that is added to a list of words |
| `loaded-entries` | Is like `loaded`, with weaker signs that the entries are strings. Advisory |
| `returned-union` | Is like `union`, but returned by a function that takes arguments. Advisory |
| `shared-key` | Is like `data-key` or `coerced-key`, on the key's name alone. Advisory |

A test file is parsed only if it is named, or holds a string alone in parentheses: `("a")`.
A file that cannot be parsed, or nests too deeply, is unverified. That is advisory unless the file
is named on the command line.""",
    why="""\
A string is a sequence of strings, so nothing raises and type checkers accept it. The loop gets one
character at a time, and `in` becomes a search for a substring.""",
    example=Example(
        (
            {
                "ignore.py": """\
import tomllib


def ignored(text):
    settings = tomllib.loads(text)
    return [path.strip("/") for path in settings.get("ignore", [])]
"""
            },
        ),
        finds=("ignore.py:6 drift",),
    ),
    fixes="""\
Adding the missing comma is safe, unless the string holds a comma or is also used as a string.
Wrapping a value in a list is unsafe, since splitting or rejecting it may be what you want.""",
    blind_spots="""\
A value is followed into one call, and not through containers, later rounds of a loop, installed
libraries or objects of unknown class. JSON counts as written by a program. A helper named like
`is_*` or `validate*` is taken for a guard. In `test_*.py` and `*_test.py`, only missing commas are
sought.""",
    precision="""\
Model-labelled. On 45 packages that the tracing had not seen, 27 of 38 failing findings were real
(95% interval 55% to 83%), and 27 of 32 after one round of repairs. On 96 that it was tuned on, 55
of 63 were (77% to 93%). Only `comma` is reliably above 90%, with 22 of 22.
docs/string-for-list.md has each kind of evidence.""",
)

SCALAR_FOR_LIST = Docs(
    summary="Front matter, YAML and TOML give a list where a list is read.",
    what="""\
A claim is a string or a list under a key that holds lists. Such a key is in `list-keys`, or the
project's Python iterates it with no guard. Without the setting, `list-keys` is `scope`,
`sensitive_paths` and `depends_on`, in task bundles only.

A list is ok. A lone string, a quoted list and a string joined with commas are drift. A malformed
file that mentions a key in `list-keys` is unverified. Where little more than the key's name ties
the data to the code (`shared-key`), the finding is advisory.""",
    why="`scope: src/ui.py` looks right and parses as a string, which its reader takes apart.",
    example=Example(
        (
            {
                "stilltrue.toml": 'list-keys = ["owners"]\n',
                "service.yaml": "name: billing\nowners: payments\n",
            },
        ),
        finds=("service.yaml:2 drift",),
    ),
    fixes="""\
Putting brackets around a lone string is safe, and keeps comments and layout. It is unsafe if the
string has spaces, or if no loader shows that the code reads this file. Splitting at commas and
unquoting a list are unsafe. A block or an anchored string has no fix.""",
    blind_spots="""\
Readers in other languages are not seen, so name their keys in `list-keys`. Aliases and numbers make
no claim. Nor do CI and Compose files, whose own schemas allow a lone string.""",
    precision="""\
Not established: on 141 packages it made no failing finding, and 13 advisory ones, all false
(model-labelled). A finding under `list-keys` follows from the setting itself.""",
)

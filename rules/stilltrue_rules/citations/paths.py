"""Which files a path in prose may mean, when it is full, short, relative or absolute."""

import posixpath
import re
from collections.abc import Iterable
from unicodedata import normalize

from stilltrue import Workspace

# A name with one of these endings reads as a file even where no such file exists. `example.com`
# and `self.value` do not.
_SUFFIXES = """
astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cxx dart erl ex exs fs go
gradle graphql groovy h hcl hh hpp hs html ini ipynb java jl js json jsonl jsx kt kts less lock
lua md mdx mjs ml mm mts nim nix php pl pm proto ps1 py pyi pyx rb rs rst scala scm scss sh sol
sql svelte swift tex tf toml ts tsx txt vue xml yaml yml zig zsh
"""
FILE_SUFFIXES = frozenset(_SUFFIXES.split())
MARKS = r"\u0300-\u036f\u0591-\u05c7\u0610-\u065f\u0900-\u0963\u0966-\u0eff\u3099\u309a"
"""For a character class: the accents and vowel signs in names, which `\\w` leaves out."""
_PRODUCTS = {
    f"{name}.js" for name in ("Node", "Next", "Nuxt", "Vue", "React", "Three", "Chart", "D3")
}


def looks_like_file(written: str) -> bool:
    stem, _, suffix = posixpath.basename(written).rpartition(".")
    return bool(stem) and suffix.lower() in FILE_SUFFIXES and written not in _PRODUCTS


def is_invented(written: str) -> bool:
    return bool(re.search(r"(?:^|[/_])(?:foo|bar|baz)[/_.]", written))


def present(workspace: Workspace, written: str, document: str) -> list[str]:
    """The files of today that the path may mean. More than one means that it is ambiguous."""
    return best_matches(written, document, workspace.named(posixpath.basename(written)))


def former(workspace: Workspace, written: str, document: str) -> list[str]:
    """Like `present`, among all the paths that any commit had."""
    named = workspace.history.ever_named(posixpath.basename(written))
    return best_matches(written, document, named)


def beside(written: str, document: str) -> str:
    """The path as a link reads it: from the document's folder, or with a slash from the root."""
    if written.startswith("/"):
        return posixpath.normpath(written).lstrip("/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), written))


def best_matches(written: str, document: str, paths: Iterable[str]) -> list[str]:
    """Those of the paths that fit the most literal reading which fits any.

    A bare name is not settled by standing next to the document: nearness is not evidence.
    """
    spelled = {normalize("NFC", path): path for path in paths}
    written = normalize("NFC", written).replace("…/", ".../")
    relative = beside(written, normalize("NFC", document))
    plain = posixpath.normpath(written).lstrip("/")
    readings = (
        [relative, plain] if written.startswith(".") and "/" in written else [plain, relative]
    )
    for reading in readings if "/" in written else [plain]:
        if reading in spelled:
            return [spelled[reading]]
    if written.startswith(("/", "~/")):
        return _absolute(plain, spelled)
    if written.startswith("../"):
        return []
    tail = "/" + plain.rpartition(".../")[2].removeprefix("@/")
    return [path for name, path in spelled.items() if f"/{name}".endswith(tail)]


def _absolute(plain: str, spelled: dict[str, str]) -> list[str]:
    """A path on someone's machine that ends in one of ours."""
    if "-packages/" in plain or "node_modules/" in plain:
        return []
    endings = [name for name in spelled if plain.endswith(f"/{name}")]
    return [spelled[max(endings, key=len)]] if endings else []


def respelled(workspace: Workspace, written: str, document: str, old: str, new: str) -> str:
    """A path to `new` in the style in which `written` named `old`."""
    if written.startswith(("./", "../")) and beside(written, document) == old:
        return relative_to(document, new, written.startswith("./"))
    if written != old and written.endswith(f"/{old}"):
        return written.removesuffix(old) + new
    short = "/".join(new.split("/")[-written.count("/") - 1 :])
    return short if written != old and present(workspace, short, document) == [new] else new


def relative_to(document: str, path: str, dotted: bool = False) -> str:
    """The path as a link in the document would spell it."""
    relative = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(document)}")
    return f"./{relative}" if dotted and not relative.startswith("../") else relative

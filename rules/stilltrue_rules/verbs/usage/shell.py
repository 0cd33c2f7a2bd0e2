"""Shell text as documents show it, split into commands and words.

A real shell grammar will not do: `<name>` and `[--a | --b]` are placeholders here.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

_PLACEHOLDER = r"<[^\s<>(&](?:[^<>\n]{0,60}[^\s<>])?>"
_TOKEN = re.compile(
    r"(?P<space>(?:[^\S\n]|(?:\\|(?<= )[`^])[ \t]*\n(?:[ \t]*>+ )?)+)"
    r"|(?P<comment>#.*)"
    r"""|<<-?[ \t]*["']?(?P<heredoc>[A-Za-z_]+)["']?"""
    rf"|(?P<word>(?!\d+>)(?:{_PLACEHOLDER}"
    r"""|"(?:[^"\\]|\\[\s\S]){0,4000}+"|'[^']{0,4000}+'|\\.|`[^`\n]++`"""
    r"|\[(?:[^][\n]|\[[^][\n]{0,200}+\]){0,200}+\]|\{[^{}\n]{0,200}+\}"
    r"|(?<=\w)\|(?=[\w-])|\$(?!\()|[^\s|&;()<>$\\])++)"
    r"|(?P<redirect>\d*[<>]+&?[ \t]*[^\s|&;()]*)"
    r"|(?P<open>\$?\()|(?P<close>\))|(?P<end>[\s\S])"
)
_QUOTED = re.compile(r"""(["'])([\w:-]+)\1""")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*", re.DOTALL)
_PYTHON = re.compile(r"(?:python|pypy)[\d.]*|py")
_PREFIXES = frozenset(
    {"!", "-", "CMD", "RUN", "command", "command:", "do", "else", "entry:", "env", "exec", "if"}
    | {"nice", "nohup", "run:", "script:", "sudo", "then", "time", "uvx", "watch", "xargs"}
)
_RUNNERS = frozenset(("conda", "hatch", "pdm", "pipenv", "pipx", "pixi", "poetry", "rye", "uv"))
_TAKES_A_VALUE = re.compile(
    r"-[IWXenpuw]|--(?:directory|env-file|extra|from|group|index|name|only-group|package|project"
    r"|python|spec|with|with-editable|with-requirements)"
)


class Word(Struct, frozen=True, array_like=True):
    text: str
    start: int
    end: int


def commands(text: str, base: int, start: int = 0) -> Iterator[tuple[list[Word], int]]:
    """The commands of the logical line at `start`, each with the index where reading stands.

    Offsets in words have `base` added. The last command given may be empty.
    """
    nested: list[list[Word]] = [[]]
    terminator = ""
    for token in _TOKEN.finditer(text, start):
        kind, first, last = token.lastgroup, base + token.start(), base + token.end()
        if kind == "word":
            quoted = _QUOTED.fullmatch(token[0])
            inside = Word(quoted[2], first + 1, last - 1) if quoted else None
            nested[-1].append(inside or Word(token[0], first, last))
        elif kind == "heredoc":
            terminator = token["heredoc"]
        elif kind == "open":
            nested[-1].append(Word(token[0], first, last))
            nested.append([])
        elif kind == "close" and len(nested) > 1:
            yield nested.pop(), token.end()
        elif token[0] == "\n":
            end = _past_heredoc(text, token.end(), terminator) if terminator else token.end()
            yield from ((words, end) for words in nested)
            return
        elif kind in ("end", "close"):
            yield nested[-1], token.end()
            nested[-1] = []
    yield from ((words, len(text)) for words in nested)


def _past_heredoc(text: str, start: int, terminator: str) -> int:
    closing = re.compile(rf"^[ \t>]*+{terminator}\b", re.MULTILINE).search(text, start)
    return closing.end() if closing else len(text)


def program_in(words: Sequence[Word], programs: Sequence[str]) -> tuple[str, int] | None:
    """Which of the programs a command runs, and the index of its word.

    `python -m pkg.tool` is given as `-m pkg.tool`, and is wanted if `-m pkg` is among the programs.
    """
    texts = [word.text for word in words]
    at = 0
    while at < len(texts):
        text = texts[at]
        name = text.lstrip("@!").replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
        if name in programs and not _ASSIGNMENT.fullmatch(text.removeprefix("ExecStart=")):
            return name, at
        if text == "-m" and at and at + 1 < len(texts):
            wanted = f"-m {texts[at + 1].partition('.')[0]}" in programs
            return (f"-m {texts[at + 1]}", at + 1) if wanted else None
        if name in _RUNNERS and "run" in texts[at + 1 : at + 3]:
            at = texts.index("run", at)
        elif text.startswith("-") and at:
            at += bool(_TAKES_A_VALUE.fullmatch(text))
        elif not (text in _PREFIXES or _PYTHON.fullmatch(name) or _ASSIGNMENT.fullmatch(text)):
            return None
        at += 1
    return None

"""The places where a file runs one of the project's programs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from msgspec import Struct

from stilltrue import File, Span
from stilltrue_rules.verbs.usage.shell import Word, commands, program_in
from stilltrue_rules.verbs.usage.snippets import Setting, Snippet

_PROMPT = re.compile(
    r"^[ \t]*(?:\([\w. -]+\) ?)?(?:(?:[\w.-]+@[\w.-]+[^\s$]* ?|~[\w/.-]* ?)?[$%❯➜»]"
    r"|PS[^>\n]*>|[A-Z]:\\[^>\n]*>)"
    r"[ \t]+(?=\S)",
    re.MULTILINE,
)
_WEAK_PROMPT = re.compile(r"[ \t]*(?:>[ \t]+|[Uu]sage:[ \t]+)?")
_DESCRIPTION = re.compile(r"[—–→←⇒]|[-=]+>?$(?<!^-)(?<!^--)|//$")


class Token(Struct, frozen=True, array_like=True):
    text: str
    span: Span


class Invocation(Struct, frozen=True, array_like=True):
    program: str
    span: Span
    text: str
    arguments: tuple[Token, ...]
    setting: Setting
    excuse: str = ""
    """Why the document may not mean it to work today."""

    @property
    def name(self) -> str:
        return _as_typed(self.program)


@cache
def mention_of(programs: tuple[str, ...]) -> re.Pattern[str]:
    """A program's name and the start of an argument. It rules most text out without parsing."""
    names = (re.escape(p) + (r"[\w.]*" if p.startswith("-m ") else "") for p in programs)
    return re.compile(rf"(?:{'|'.join(names)})(?:\.exe)?\s+[-\w\\\[\"'`^]")


def invocations(
    file: File, found: Iterable[Snippet], programs: tuple[str, ...]
) -> Iterator[Invocation]:
    for snippet in filter(lambda snippet: mention_of(programs).search(snippet.text), found):
        for words, setting in _commands_in(snippet):
            if not (run := program_in(words, programs)):
                continue
            name, *rest = _without_description(file, words[run[1] :], setting)
            if rest:
                text = " ".join((_as_typed(run[0]), *(w.text for w in rest)))
                arguments = tuple(Token(w.text, file.span(w.start, w.end)) for w in rest)
                span = file.span(name.start, rest[-1].end)
                yield Invocation(run[0], span, " ".join(text.split()), arguments, setting)


def _as_typed(program: str) -> str:
    return f"python {program}" if program.startswith("-m ") else program


def _commands_in(snippet: Snippet) -> Iterator[tuple[list[Word], Setting]]:
    """Where some lines have a prompt, the others are output."""
    text = snippet.text.replace("\n", " ") if snippet.setting == "inline" else snippet.text
    prompted = bool(_PROMPT.search(text))
    at = 0
    while at < len(text):
        prompt = _PROMPT.search(text, at) if prompted else _WEAK_PROMPT.match(text, at)
        if not prompt:
            return
        for words, at in commands(text, snippet.start, prompt.end()):  # noqa: B007
            yield words, "shell" if prompted else snippet.setting


def _without_description(file: File, words: Sequence[Word], setting: Setting) -> Sequence[Word]:
    """Cheat sheets explain a command on its own line, after a dash or a wide gap."""
    for index in range(1, len(words)):
        word, gap = words[index], file.text[words[index - 1].end : words[index].start]
        is_wide = len(gap) > 1 and gap.isspace() and "\n" not in gap
        is_sentence = word.text[0].isupper() or (setting != "shell" and word.text[0].isalpha())
        if _DESCRIPTION.match(word.text) or (is_wide and is_sentence):
            return words[:index]
    return words

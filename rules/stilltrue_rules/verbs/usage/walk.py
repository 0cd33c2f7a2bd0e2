"""Following the words of a command line down a command tree, as the program's parser would."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from stilltrue import Span
from stilltrue_rules.verbs.tree import VARIABLE, Command, Flag
from stilltrue_rules.verbs.usage.invocations import Invocation, Token

_VERB = re.compile(r"[^\W\d_A-Z][\w-]*(?::[\w-]+)*(?<![-_])")
_FLAG = re.compile(r"(--?[^\W\d_][\w-]*(?<!-)|--\d[\w-]*)(?:\[?=.*)?", re.DOTALL)
_BRACKETED_FLAG = re.compile(r"(?<=[\[| ])--?[A-Za-z][\w-]*(?<!-)(?=[]\[|= ])")
_ANY_OPTIONS = re.compile(r"[\[<][\w -]*(?:options?|flags|opts)\W*", re.IGNORECASE)
_MADE_UP = re.compile(
    r"-*(?:foo|bar|baz|xxx+|xyz|(?:sub-?)?(?:command|cmd)|verb|action|args?|flags?|options?|something"
    r"|bogus|non-?existent[\w-]*|(?:unknown|invalid|fake|bad)-(?:command|flag|option)"
    r"|(?:my|your|some|any|other)[-_][\w-]+|my(?:command|cmd|plugin)|(?:command|option|flag)[-_]name)\d?"
)
# After a program's name in unmarked text, these begin a sentence about it.
_ENGLISH = re.compile(
    r"a|also|an|and|are|as|at|by|can|cannot|could|did|does|for|from|had|has|in|is|it|itself|may|must"
    r"|needs|not|now|of|on|only|or|requires|should|supports|that|the|to|uses|v\d+|via|was|when|will|with"
    r"|after|again|before|directly|if|instead|without"
)


class Fault(Struct, frozen=True):
    """A word that names nothing in the command that would read it."""

    kind: Literal["command", "flag"]
    token: Token
    path: tuple[str, ...]
    command: Command
    known: tuple[str, ...]
    doubt: str
    """Why it may exist all the same."""


class Walk:
    """After construction, `faults` and `confirmed` hold what was found."""

    def __init__(self, root: Command, invocation: Invocation) -> None:
        self.faults: list[Fault] = []
        self.confirmed: list[str] = []
        """The verbs and flags that exist."""
        self.path: tuple[str, ...] = ()
        self.command = root
        self._by_hand = root.by_hand
        self._invocation = invocation
        self._rest = deque(invocation.arguments)
        self._positionals = 0
        self._unsure = False
        """The next word may be the value of a flag."""
        while self._rest:
            self._step(self._rest.popleft())

    def _step(self, token: Token) -> None:
        text = token.text
        if text == "--":
            self._rest.clear()
        elif flag := _FLAG.fullmatch(text):
            self._flag(_part(token, *flag.span(1)), has_value=flag.end(1) < len(text))
        elif text.startswith("[-"):
            for inner in _BRACKETED_FLAG.finditer(text):
                self._flag(_part(token, *inner.span()), has_value=True)
        elif text.startswith("-") and text != "-" and not text[1].isdigit():
            self._unsure = True
        elif not _ANY_OPTIONS.fullmatch(text):
            self._word(token)

    def _flag(self, token: Token, has_value: bool) -> None:
        name, command = token.text, self.command
        flag = _find_flag(command, name)
        self._unsure = flag is None or flag.values == VARIABLE
        if flag:
            self.confirmed.append(name)
            for _ in range(0 if has_value else flag.values):
                if self._rest and not self._rest[0].text.startswith(("--", "[-")):
                    self._rest.popleft()
        elif name in self._by_hand:
            self.confirmed.append(name)
        elif not _MADE_UP.fullmatch(name):
            known = tuple(n for flag in command.flags if not flag.hidden for n in flag.names)
            self.faults.append(Fault("flag", token, self.path, command, known, command.open_flags))

    def _word(self, token: Token) -> None:
        command = self.command
        counts = [positional.values for positional in command.positionals]
        fixed = sum(count for count in counts if count != VARIABLE)
        child = command.child(token.text)
        if child and (self._positionals >= fixed or self._invocation.setting == "inline"):
            self.confirmed.append(token.text)
            self.path, self.command = (*self.path, child.name), child
            self._positionals, self._unsure = 0, False
        elif command.is_group and self._positionals >= fixed:
            if not self._unsure and VARIABLE not in counts:
                self._not_a_command(token, tuple(c.name for c in command.commands if not c.hidden))
        elif token.text == command.collapsed and VARIABLE not in counts and self._surplus(fixed):
            self._not_a_command(token, ())
        else:
            self._positional(token)

    def _surplus(self, wanted: int) -> bool:
        """Whether the positionals are all there without the word just read."""
        following = takewhile(lambda token: not token.text.startswith("-"), self._rest)
        return not self._unsure and self._positionals + len(list(following)) >= wanted

    def _positional(self, token: Token) -> None:
        command = self.command
        choices = () if self._positionals or self._unsure else command.choices
        self._positionals += 1
        if token.text in choices:
            self.confirmed.append(token.text)
        elif choices and _VERB.fullmatch(token.text):
            self._not_a_command(token, choices)
        elif token.text in self._by_hand and not self.path:
            self._rest.clear()
        elif command.open_commands and not command.positionals and not self._unsure:
            self._not_a_command(token, ())
        if command.passes_on:
            self._rest.clear()

    def _not_a_command(self, token: Token, known: tuple[str, ...]) -> None:
        """Whatever it is, the words after it belong to no command that we know."""
        text, command = token.text, self.command
        if text in self._by_hand:
            self.confirmed.append(text)
        elif _VERB.fullmatch(text) and not _MADE_UP.fullmatch(text) and not self._is_prose(text):
            fault = Fault("command", token, self.path, command, known, command.open_commands)
            self.faults.append(fault)
        self._rest.clear()

    def _is_prose(self, word: str) -> bool:
        """Output and diagrams also start with the program's name."""
        if self._invocation.setting == "shell":
            return False
        after = [token.text for token in self._rest]
        if _ENGLISH.fullmatch(word) or (word == "version" and "".join(after)[:1].isdigit()):
            return True
        return self._invocation.setting == "unlabelled" and any(
            len(text) > 1 and _ENGLISH.fullmatch(text) for text in after
        )


def _part(token: Token, start: int, end: int) -> Token:
    path, line, column = token.span.path, token.span.line, token.span.column
    return Token(token.text[start:end], Span(path, line, column + start, line, column + end))


def _find_flag(command: Command, name: str) -> Flag | None:
    by_name = {spelling: flag for flag in command.flags for spelling in flag.names}
    if name in by_name:
        return by_name[name]
    if command.abbreviates and len(name) > 2:
        longer = {flag for spelling, flag in by_name.items() if spelling.startswith(name)}
        if len(longer) == 1:
            return longer.pop()
    return None if name.startswith("--") else next(_clustered(by_name, name), None)


def _clustered(by_name: dict[str, Flag], name: str) -> Iterator[Flag]:
    """`-vv`, `-xf` and `-ofile`, as one flag that takes whatever values are still due."""
    for index, letter in enumerate(name[1:], 2):
        flag = by_name.get(f"-{letter}")
        if flag is None:
            return
        if flag.values or index == len(name):
            yield flag if index == len(name) else Flag(flag.names)

"""A command while it is being built, and what the models share."""

from __future__ import annotations

from stilltrue_rules.verbs.frameworks.overrides import only_wraps, words_in
from stilltrue_rules.verbs.static.interpreter import Interpreter
from stilltrue_rules.verbs.static.values import Class, Function, Object, Value, strings
from stilltrue_rules.verbs.tree import Command, Flag, Positional

# Once a parser may have started, the rest is mostly the program's real work.
STEPS_AFTER_START = 20_000


class Started(Exception):  # noqa: N818
    """The program surely parses its command line here, so there is no need to follow it on."""


class Reading:
    """What one run has seen of commands."""

    def __init__(self, run: Interpreter) -> None:
        self.run = run
        self.nodes: list[Node] = []
        self.started: list[Node] = []
        self.listening = True
        """False once the entry point has been followed."""
        self.lost_commands = ""
        """Why any command may have more commands than were seen."""
        self.lost_flags = ""
        self.drops_suffixes = True
        """Click drops `_command` and its kin from a derived name since version 8.2."""

    def start(self, node: Node, words: Value) -> None:
        if not self.listening:
            return
        if isinstance(words, list) and any(not isinstance(word, str) for word in words):
            self.run.note_rewrite([word for word in words if isinstance(word, str)])
        if node not in self.started:
            self.started.append(node)
        if self.run.certain:
            raise Started
        self.run.steps_left = min(self.run.steps_left, STEPS_AFTER_START)


class Node(Object):
    def __init__(self, reading: Reading, cls: Class | None = None) -> None:
        super().__init__(cls)
        self.reading = reading
        self.run = reading.run
        self.place = self.run.place
        self.is_global = bool(self.run.importing)
        self.is_group = False
        self.hidden = False
        self.aliases: list[str] = []
        self.flags: list[Flag] = []
        self.positionals: list[Positional] = []
        self.children: dict[str, Node] = {}
        self.open_commands = ""
        self.open_flags = ""
        self.abbreviates = False
        self.passes_on = False
        self.collapsed = ""
        reading.nodes.append(self)
        self.run.note_progress()

    def open(self, commands: str = "", flags: str = "") -> None:
        self.open_commands = self.open_commands or commands
        self.open_flags = self.open_flags or flags

    def adopt(self, name: Value, child: Node) -> None:
        names, complete = strings([name])
        self.is_group = True
        self.children |= dict.fromkeys(names, child)
        if not complete:
            self.open(commands=self.run.because("a command's name is computed"))

    def nested(self) -> list[Value]:
        """What has been registered under it so far."""
        return list(self.children.values())

    def overrides(self, *methods: str, may_wrap: bool = False) -> str:
        """A reason to doubt our model, if the project's subclass replaces one of the methods."""
        lineage = self.run.objects.lineage(self.cls) if self.cls else []
        for cls in (ancestor for ancestor in lineage if isinstance(ancestor, Class)):
            for name in filter(cls.attributes.__contains__, methods):
                method = cls.attributes[name]
                if may_wrap and isinstance(method, Function) and only_wraps(method.node):
                    self.run.compared_words |= dict.fromkeys(words_in(method.node))
                else:
                    return f"`{cls.node.name}` in {cls.place.file.path} overrides `{name}`"
        return ""

    def settled(self, parent: Node | None) -> Node:
        """The command as the framework completes it when the program starts."""
        return self

    def freeze(self, name: str, above: tuple[Node, ...] = ()) -> Command:
        self.run.step()
        node = self.settled(above[-1] if above else None)
        # A group may be registered under itself.
        children = {} if node in above else node.children
        return Command(
            name=str(name),
            span=getattr(name, "place", node.place).span,
            aliases=tuple(map(str, node.aliases)),
            hidden=node.hidden,
            flags=tuple(dict.fromkeys(node.flags)),
            positionals=tuple(node.positionals),
            commands=tuple(child.freeze(key, (*above, node)) for key, child in children.items()),
            open_commands=node.open_commands or (self.reading.lost_commands * node.is_group),
            open_flags=node.open_flags or self.reading.lost_flags,
            abbreviates=node.abbreviates,
            passes_on=node.passes_on,
            collapsed=node.collapsed,
        )

"""Following a value through names, attributes and calls, back to where it starts."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from stilltrue import Span
from stilltrue_rules.coercion.flows import (
    FROM_CALLER,
    Argument,
    Class,
    Flow,
    Function,
    Guard,
    Module,
    Parameter,
    Step,
    Value,
    last_name,
    symbol_of,
)
from stilltrue_rules.coercion.modules import Modules
from stilltrue_rules.coercion.sightings import WRITTEN_BY_USERS

MAX_CALLS = 3
"""How many functions deep a returned value is followed."""
MAX_STEPS = 400
"""The work allowed for one value, which also ends cycles."""
MAX_DEPTH = 40
MAX_BASES = 16
_LOADER = re.compile(
    r"(?:ruamel/|ruamel_|o)?(?P<yaml>yaml)/(?:YAML/)?(?:\w+_)?load(?:_all)?"
    r"|(?P<toml>r?toml(?:i|lib|kit)?)/(?:loads?|parse)"
    r"|(?P<front>frontmatter)/(?:loads?|parse)"
    r"|(?P<json>(?:or|u|simple)?json)/loads?"
)


class Origin(NamedTuple):
    kind: Literal[
        "literal", "comma", "text", "union", "list", "strings", "mapping", "unknown",
        "data", "key", "instance", "super", "class", "function", "external",
    ]  # fmt: skip
    name: str = ""
    """The string, the key or the symbol."""
    guard: Guard = ""
    steps: tuple[Step, ...] = ()
    module: Module | None = None
    """Where an instance's class, a class or a function is defined."""
    span: Span | None = None
    language: str = ""
    """For data and its keys: `yaml`, `toml`, `front` or `json`, if a known loader read it."""
    above: tuple[str, ...] = ()
    """The keys on the way to this one; "" stands for one that is not known."""
    passed: bool = False
    """Whether it depends on an argument of the call that is being followed."""
    owner: str = ""


class Frame(NamedTuple):
    module: Module
    given: Mapping[str, list[Origin]] = {}
    """The arguments, by the symbol of their parameter."""
    calls: int = 0


class Callee(NamedTuple):
    module: Module
    symbol: str
    function: Function
    is_record: bool = False
    """Whether it stands for the fields of a dataclass or its like."""

    def receiving(self, argument: Argument) -> Parameter | None:
        slot = argument.slot
        return next((p for p in self.function.parameters if slot in (p.name, p.position)), None)


class Tracer:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._symbols: dict[tuple[str, str], list[Origin]] = {}
        self._steps_left = self._depth = 0

    def origins(self, value: Value, frame: Frame) -> list[Origin]:
        self._steps_left = MAX_STEPS
        return self._of(value, frame)

    def callees(self, call: Flow, frame: Frame) -> list[Callee]:
        return [c for origin in self.origins(call.inner, frame) if (c := self._callee(origin))]

    def _of(self, value: Value, frame: Frame) -> list[Origin]:
        if self._steps_left <= 0 or self._depth > MAX_DEPTH:
            return []
        self._steps_left -= 1
        self._depth += 1
        found: list[Origin] = []
        for flow in value:
            origins = self._flow(flow, frame)
            if flow.guard:
                origins = [_guarded(o, flow.guard) for o in origins or [Origin("unknown")]]
            found += origins
        self._depth -= 1
        return found[:MAX_DEPTH]

    def _flow(self, flow: Flow, frame: Frame) -> list[Origin]:
        match flow.kind:
            case "literal" | "comma" | "text":
                step = Step(frame.module.path, flow.line, "it is a string here")
                return [Origin(flow.kind, flow.name, steps=(step,), span=flow.span)]
            case "list" | "strings" | "mapping" | "unknown":
                return [Origin(flow.kind, flow.name)]
            case "self":
                return [Origin("instance", flow.name, module=frame.module)]
            case "super":
                return [Origin("super", flow.name, module=frame.module)]
            case "symbol":
                return self._symbol(flow.name, frame.module)
            case "parameter" | "untyped":
                given = frame.given.get(flow.name)
                return given or self._of(flow.inner, frame) or [Origin("unknown", FROM_CALLER)]
            case "attribute":
                owners = self._of(flow.inner, frame)
                return [o for owner in owners for o in self._member(owner, flow.name, frame)]
            case "key" | "item":
                return self._key(flow, frame)
            case "call":
                callees = self._of(flow.inner, frame)
                return [o for callee in callees for o in self._result(callee, flow, frame)]
            case "part":
                return self._part(flow.inner[0], int(flow.name), frame)
        return self._declared(flow, frame)

    def _symbol(self, symbol: str, importer: Module) -> list[Origin]:
        key = symbol, importer.path
        if key not in self._symbols:
            self._symbols[key] = []  # Modules may import a name from each other.
            self._symbols[key] = self._resolve(symbol, importer)
        return self._symbols[key]

    def _resolve(self, symbol: str, importer: Module) -> list[Origin]:
        place = None if _LOADER.match(symbol) else self._modules.find(symbol, importer)
        if not place or not place[1]:
            return [Origin("external", symbol, module=importer)]
        module, (name, *members) = place
        frame, own = Frame(module), f"{symbol_of(module.path)}/{name}"
        value = module.names.get(name)
        if value == (Flow("symbol", own),):
            found = _definition(own, module)
        elif value is None:
            everything = (flow.name.removesuffix("*") for flow in module.names.get("*", ()))
            found = self._of(tuple(Flow("symbol", start + name) for start in everything), frame)
        else:
            found = self._of(value, frame)
        for member in members:
            found = [o for owner in found for o in self._member(owner, member, frame)]
        return found

    def _declared(self, flow: Flow, frame: Frame) -> list[Origin]:
        members = self._of(flow.inner, frame)
        kinds = {member.kind for member in members}
        if {"text", "list", "mapping"} <= kinds:
            # Any parsed value at all, which says nothing about this one.
            return [Origin("unknown")]
        if "union" in kinds or ("text" in kinds and kinds & {"list", "strings"}):
            step = Step(frame.module.path, flow.line, "it is declared as a string or a collection")
            return [Origin("union", flow.name, steps=(step,))]
        if {"text", "unknown"} <= kinds:
            return [Origin("unknown")]
        if "text" in kinds:
            step = Step(frame.module.path, flow.line, "it is declared as a string")
            return [Origin("text", steps=(step,))]
        return [m._replace(kind="instance") if m.kind == "class" else m for m in members]

    def _lineage(self, origin: Origin) -> Iterator[tuple[Origin, Class | None]]:
        """The class and its bases; None for a base that is not the project's."""
        waiting = [origin]
        for _ in range(MAX_BASES):
            if not waiting:
                return
            current = waiting.pop(0)
            found = current.module.classes.get(current.name) if current.module else None
            yield current, found
            if found and current.module:
                waiting[:0] = self._of(found.bases, Frame(current.module))

    def _member(self, owner: Origin, name: str, frame: Frame) -> list[Origin]:
        if owner.kind == "external" and owner.module:
            return self._symbol(f"{owner.name}/{name}", owner.module)
        if owner.kind == "data":
            return [owner] if name in ("metadata", "unwrap") else []
        if owner.kind not in ("instance", "super", "class"):
            return []
        for holder, found in islice(self._lineage(owner), owner.kind == "super", None):
            if not found or not holder.module:
                continue
            if name in found.normalised or ("*" in found.normalised and name in found.attributes):
                return [Origin("unknown", guard="safe")]
            inner = Frame(holder.module, calls=frame.calls)
            if function := holder.module.functions.get(f"{holder.name}/{name}"):
                if function.is_property:
                    return self._of(function.returns, inner)
                # Called on the class, a method takes its receiver as an argument.
                is_unbound = owner.kind == "class" and function.takes_self
                return [] if is_unbound else _definition(f"{holder.name}/{name}", holder.module)
            if name in found.attributes:
                return self._of(found.attributes[name], inner)
        return []

    def _key(self, flow: Flow, frame: Frame) -> list[Origin]:
        owners = self._of(flow.inner, frame)
        name, passed = flow.name, any(owner.passed for owner in owners)
        for given in self._of(flow.arguments[0].value, frame) if flow.arguments else ():
            if given.kind == "literal":
                name, passed = given.name, passed or given.passed
        for owner in owners:
            if owner.guard == "validated":
                return [Origin("key", name, "validated")]
            if owner.kind == "instance" and (field := self._member(owner, name, frame)):
                return field  # A TypedDict.
        loaded = next((owner for owner in owners if owner.language), None)
        if not loaded and (not name or (owners and all(map(_is_built_here, owners)))):
            return []
        source = loaded or next((o for o in owners if o.kind == "key"), Origin("key"))
        above = (*source.above, source.name) if source.kind == "key" else ()
        steps = source.steps[:1] if source.language in WRITTEN_BY_USERS else ()
        if name:
            steps += (Step(frame.module.path, flow.line, f"it is read from the key `{name}`"),)
        found = Origin("key", name, steps=steps, language=source.language, above=above)
        return [found._replace(passed=passed, owner=flow.owner)]

    def _result(self, origin: Origin, call: Flow, frame: Frame) -> list[Origin]:
        if origin.kind == "external":
            if loader := _LOADER.fullmatch(origin.name):
                texts = self._of(call.arguments[0].value, frame) if call.arguments else ()
                if any(text.kind == "literal" and ":" in text.name for text in texts):
                    return [Origin("mapping", "display")]
                shown = origin.name.replace("/", ".")
                step = Step(frame.module.path, call.line, f"`{shown}` loads the data")
                return [Origin("data", steps=(step,), language=loader.lastgroup or "")]
            return [origin] if last_name(origin.name) == "YAML" else []
        if origin.kind == "class":
            return [origin._replace(kind="instance")]
        if origin.kind == "data":
            return [origin]
        callee = self._callee(origin)
        return self._returned(callee, callee.function.returns, call, frame) if callee else []

    def _part(self, call: Flow, position: int, frame: Frame) -> list[Origin]:
        """One name of `meta, body = parse(text)`."""
        found = []
        for origin in self._of(call.inner, frame):
            if origin.name == "frontmatter/parse" and not position:
                found += self._result(origin, call, frame)
            elif (callee := self._callee(origin)) and position < len(callee.function.parts):
                found += self._returned(callee, callee.function.parts[position], call, frame)
        return found

    def _returned(self, callee: Callee, value: Value, call: Flow, frame: Frame) -> list[Origin]:
        if frame.calls >= MAX_CALLS or not value:
            return []
        given = {}
        for argument in call.arguments:
            parameter = callee.receiving(argument)
            if parameter and (origins := self._of(argument.value, frame)):
                if parameter.name in callee.function.tested:
                    origins = [_guarded(origin, "safe") for origin in origins]
                given[f"{callee.symbol}/{parameter.name}"] = origins
        return self._of(value, Frame(callee.module, given, frame.calls + 1))

    def _callee(self, origin: Origin) -> Callee | None:
        if origin.kind == "function" and origin.module:
            return Callee(origin.module, origin.name, origin.module.functions[origin.name])
        if origin.kind != "class" or not origin.module:
            return None
        fields: dict[str, Parameter] = {}
        lineage = list(self._lineage(origin))
        for holder, found in lineage:
            if not found or not holder.module:
                return None  # A base from elsewhere, such as pydantic's, may convert its arguments.
            symbol = f"{holder.name}/__init__"
            if function := holder.module.functions.get(symbol):
                return None if fields else Callee(holder.module, symbol, function)
            fields = {field.name: field for field in found.fields} | fields
        own = origin.module.classes[origin.name]
        # Inherited fields come first, so positions are certain only without a base.
        parameters = [
            Parameter(field.name, field.position if len(lineage) == 1 else None, field.declared)
            for field in own.fields
        ]
        function = Function(own.line, parameters, tested=own.normalised)
        return Callee(origin.module, origin.name, function, is_record=True)


def _definition(symbol: str, module: Module) -> list[Origin]:
    if symbol in module.classes:
        return [Origin("class", symbol, module=module)]
    return [Origin("function", symbol, module=module)] if symbol in module.functions else []


def _guarded(origin: Origin, guard: Guard) -> Origin:
    return origin if origin.guard in ("safe", "validated") else origin._replace(guard=guard)


def _is_built_here(owner: Origin) -> bool:
    """A dictionary that the program writes holds what the program put in it."""
    return owner.kind == "mapping" and owner.name == "display"

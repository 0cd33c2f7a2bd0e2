"""Judging one module's uses and calls, with the help of the modules that it imports."""

from collections.abc import Iterator

from stilltrue import File, Span, Workspace
from stilltrue_rules.coercion.flows import (
    Argument,
    Flow,
    Module,
    Parameter,
    Step,
    Use,
    Value,
    callee_name,
    last_name,
)
from stilltrue_rules.coercion.judging import OF_CHARACTERS, judge
from stilltrue_rules.coercion.modules import Modules, module_of
from stilltrue_rules.coercion.origins import Callee, Frame, Origin, Tracer
from stilltrue_rules.coercion.sightings import WRITTEN_BY_USERS, KeyMention, Linked, Sighting


class Linker:
    def __init__(self, workspace: Workspace, file: File) -> None:
        self._file = file
        self._modules = Modules(workspace)
        self._tracer = Tracer(self._modules)
        self._frame = Frame(module_of(file))
        self._linked = Linked()

    def link(self, takers: tuple[str, ...]) -> Linked:
        """`takers` names the functions whose calls are worth following."""
        module, linked = self._frame.module, self._linked
        for use in module.uses:
            linked.sightings += self._judge(use, self._origins(use.value), module)
        for call in module.calls:
            if callee_name(call) in takers:
                for callee in self._tracer.callees(call, self._frame):
                    self._follow(call, callee)
        linked.coerced += _mentions(self._origins(tuple(module.coerced)))
        linked.settled += _mentions(self._origins(tuple(module.settled)))
        if module.is_test:
            return Linked([s for s in linked.sightings if s.evidence in ("", "comma")])
        return linked

    def _origins(self, value: Value) -> list[Origin]:
        return [origin for flow in value for origin in self._tracer.origins((flow,), self._frame)]

    def _judge(self, use: Use, origins: list[Origin], module: Module) -> list[Sighting]:
        paths = {step.path for origin in origins if origin.kind == "key" for step in origin.steps}
        readers = filter(None, map(self._modules.at, sorted(paths)))
        files = {name for reader in (module, *readers) for name in reader.data_files}
        return judge(use, origins, tuple(sorted(files)))

    def _follow(self, call: Flow, callee: Callee) -> None:
        given = {}
        for argument in call.arguments:
            parameter = callee.receiving(argument)
            if not parameter or not (origins := self._origins(argument.value)):
                continue
            if self._check_argument(argument, origins, parameter, callee):
                continue
            said = f"it is passed to `{last_name(callee.symbol)}` as `{parameter.name}`"
            step = Step(self._file.path, argument.bounds[0], said)
            given[f"{callee.symbol}/{parameter.name}"] = [
                origin._replace(steps=(*origin.steps, step), passed=True) for origin in origins
            ]
        if not given:
            return
        frame, function = Frame(callee.module, given, 1), callee.function
        for use in (callee.module.uses[index] for index in function.uses):
            origins = self._tracer.origins(use.value, frame)
            own = self._tracer.origins(use.value, Frame(callee.module))
            origins = [o for o in origins if o.passed] + [o for o in own if o.kind in _SHAPES]
            self._linked.sightings += filter(_is_suspect, self._judge(use, origins, callee.module))
        coerced = self._tracer.origins(function.coerced, frame)
        # With a string as the key's default, the helper is there for the default's sake.
        if all(origin.kind != "literal" for origin in coerced):
            self._linked.coerced += _mentions(coerced)
        self._linked.settled += _mentions(self._tracer.origins(function.settled, frame))

    def _check_argument(
        self, argument: Argument, origins: list[Origin], parameter: Parameter, callee: Callee
    ) -> bool:
        """Hold an argument against a parameter's annotation. True if that finds a fault."""
        if not self._rejects_string(parameter, callee, origins):
            return False
        # What only may be a string is judged where the function goes through it, if it does.
        if not callee.is_record and any(origin.kind in ("key", "union") for origin in origins):
            return False
        said = f"`{parameter.name}` of `{_title(callee)}` is declared as a collection of strings"
        step = Step(callee.module.path, parameter.declared[0].line, said)
        span = self._span(argument)
        start, end = self._file.offset(span.line, span.column), (span.end_line, span.end_column)
        text = self._file.text[start : self._file.offset(*end)].encode("utf-8", "replace").decode()
        use = Use("pass", (), span, text, "text", argument.repeatable)
        origins = [origin._replace(steps=(*origin.steps, step)) for origin in origins]
        sightings = self._judge(use, origins, self._frame.module)
        self._linked.sightings += sightings
        return any(map(_is_suspect, sightings))

    def _rejects_string(self, parameter: Parameter, callee: Callee, origins: list[Origin]) -> bool:
        function = callee.function
        if not parameter.declared or {parameter.name, "*"} & set(function.tested):
            return False
        allowed = self._tracer.origins(parameter.declared, Frame(callee.module))
        if not allowed or any(origin.kind != "strings" for origin in allowed):
            return False
        symbol = f"{callee.symbol}/{parameter.name}"
        uses = (callee.module.uses[index] for index in function.uses)
        items = {use.items for use in uses if use.value[0].name == symbol}
        if OF_CHARACTERS.search(parameter.name) or items & {"letters", "other"}:
            return False
        if allowed[0].name != "iterable":
            return True
        # A string is an `Iterable[str]`: one letter does no harm, and a helper may expect a word.
        is_letter = any(origin.kind == "literal" and len(origin.name) == 1 for origin in origins)
        return not is_letter and bool(items or parameter.name not in function.forwarded)

    def _span(self, argument: Argument) -> Span:
        line, start, last, end = argument.bounds
        file = self._file
        return Span(file.path, line, file.column(line, start), last, file.column(last, end))


_SHAPES = ("list", "strings", "mapping")


def _is_suspect(sighting: Sighting) -> bool:
    return bool(sighting.evidence)


def _title(callee: Callee) -> str:
    return last_name(callee.symbol.removesuffix("/__init__"))


def _mentions(origins: list[Origin]) -> Iterator[KeyMention]:
    for origin in origins:
        if origin.kind == "key" and origin.name and origin.steps:
            step = origin.steps[origin.language in WRITTEN_BY_USERS]
            as_string = origin.guard == "string"
            yield KeyMention(
                origin.name, origin.owner, origin.above, step.path, step.line, as_string
            )

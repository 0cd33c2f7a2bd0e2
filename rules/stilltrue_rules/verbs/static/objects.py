"""Attributes, classes and instances."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from stilltrue_rules.verbs.static import operators
from stilltrue_rules.verbs.static.values import (
    ARGV,
    UNKNOWN,
    Arguments,
    Bound,
    Class,
    Either,
    External,
    Function,
    Module,
    Native,
    Object,
    Super,
    Text,
    Value,
    either,
    forced,
    options,
)

if TYPE_CHECKING:
    from stilltrue_rules.verbs.static.interpreter import Interpreter

_ABSENT = object()
_CONSTANTS = {"sys.argv": ARGV, "typing.TYPE_CHECKING": False}
_ARGV_EDITS = ("insert", "append", "extend")


class Objects:
    def __init__(self, run: Interpreter) -> None:
        self._run = run

    def attribute(self, value: Value, name: str) -> Value:
        run = self._run
        if isinstance(value, Either):
            return either(self.attribute(v, name) for v in value.options if v is not None)
        if isinstance(value, External):
            dotted = f"{value.name}.{name}"
            if value.name not in run.library.classes:
                return _CONSTANTS.get(dotted, External(dotted))
            # As in `click.Group.__init__(self, ...)`.
            return Native(lambda call: self._unbound(name, call))
        if isinstance(value, Module):
            return run.module_attribute(value, name)
        if isinstance(value, Super):
            return self._inherited(value.receiver, name, value.owner)
        if isinstance(value, Object):
            own = _ABSENT if isinstance(value, Class) else value.attributes.get(name, _ABSENT)
            return self._inherited(value, name) if own is _ABSENT else forced(own)
        return self._builtin_method(value, name)

    def _unbound(self, name: str, call: Arguments) -> Value:
        receiver = call.get("", 0)
        method = receiver.modelled(name) if isinstance(receiver, Object) else UNKNOWN
        return self._run.call(method, call.without_first())

    def _builtin_method(self, value: Value, name: str) -> Value:
        run = self._run
        if isinstance(value, str):
            return Native(lambda call: operators.string_method(value, name, call))
        if isinstance(value, list):
            return Native(lambda call: operators.list_method(run, value, name, call), value)
        if isinstance(value, dict):
            return Native(lambda call: operators.dict_method(run, value, name, call), value)
        if value is ARGV:
            return Native(lambda call: self._argv_method(name, call))
        return run.library.lost_method(name)

    def _argv_method(self, name: str, call: Arguments) -> Value:
        if name in _ARGV_EDITS:
            self._run.note_rewrite(call.positional[-1:])
        else:
            self._run.note_comparison(ARGV, call.get("", 0))
        return ARGV

    def _inherited(self, value: Object, name: str, after: Class | None = None) -> Value:
        cls = value if isinstance(value, Class) else value.cls
        lineage = self.lineage(cls) if cls else []
        if after in lineage:
            lineage = lineage[lineage.index(after) + 1 :]
        for ancestor in lineage:
            if isinstance(ancestor, Class) and name in ancestor.attributes:
                found = forced(ancestor.attributes[name])
                return either(self._bind(option, value, cls) for option in options(found))
        if name == "__class__" and cls:
            return cls
        found = value.modelled(name)
        return self._run.library.lost_method(name) if found is UNKNOWN else found

    def _bind(self, member: Value, receiver: Object, cls: Class | None) -> Value:
        if not isinstance(member, Function) or member.kind == "staticmethod":
            return member
        if member.kind == "classmethod":
            return Bound(member, cls)
        if receiver is cls:
            return member
        if member.kind == "property":
            return self._run.call(member, Arguments([receiver]))
        return Bound(member, receiver)

    def set(self, target: Value, name: str, value: Value) -> None:
        run = self._run
        for owner in options(target):
            if owner == External("sys") and name == "argv":
                run.note_rewrite(value if isinstance(value, list) else [])
            elif isinstance(owner, Module):
                owner.scope.names[name] = value
            elif not isinstance(owner, Object):
                run.escape(value)
            elif run.certain or name not in owner.attributes:
                owner.attributes[name] = run.shared(value)
            else:
                owner.attributes[name] = either([owner.attributes[name], value])

    def lineage(self, cls: Class) -> list[Value]:
        """The class and its ancestors, nearest first. Its body is followed on the first call."""
        if cls.lineage is None:
            cls.lineage = [cls]
            for node in cls.node.bases:
                plain = node.value if isinstance(node, ast.Subscript) else node
                for base in options(
                    self._run.expressions.value(plain, cls.scope.parent or cls.scope)
                ):
                    more = self.lineage(base) if isinstance(base, Class) else [base]
                    cls.lineage = [*(c for c in cls.lineage if c not in more), *more]
            self._run.statements.follow(cls.node.body, cls.scope)
            if self.is_enum(cls):
                self._make_members(cls)
        return cls.lineage

    def defines(self, cls: Class, name: str) -> Value:
        """What the project's own classes in the lineage give for the name, or None."""
        own = (ancestor for ancestor in self.lineage(cls) if isinstance(ancestor, Class))
        return next((forced(c.attributes[name]) for c in own if name in c.attributes), None)

    def is_enum(self, cls: Class) -> bool:
        return any(_is_external(base, "enum.") for base in self.lineage(cls))

    def _make_members(self, cls: Class) -> None:
        lowers = any(_is_external(base, "enum.StrEnum") for base in self.lineage(cls))
        for node in cls.node.body:
            if not isinstance(node, ast.Assign | ast.AnnAssign) or not node.value:
                continue
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name) and not target.id.startswith("_"):
                place = self._run.place_of(target, cls.scope)
                value = cls.attributes.get(target.id, UNKNOWN)
                if lowers and isinstance(node.value, ast.Call):
                    value = Text.at(target.id.lower(), place)
                member = cls.attributes[target.id] = Object(cls)
                member.attributes = {"name": Text.at(target.id, place), "value": value}

    def members(self, cls: Class) -> list[Object]:
        self.lineage(cls)
        return [v for v in cls.attributes.values() if isinstance(v, Object) and v.cls is cls]

    def instantiate(self, cls: Class, call: Arguments) -> Value:
        if self.is_enum(cls):
            return either([*self.members(cls), UNKNOWN])
        lineage = self.lineage(cls)
        instance = self._run.library.instance(cls, lineage)
        if self.defines(cls, "__init__") or instance.modelled("__init__") is not UNKNOWN:
            self._run.call(self.attribute(instance, "__init__"), call)
            return instance
        # Without an `__init__` it is a dataclass, a NamedTuple or one of their kin.
        fields = dict.fromkeys(
            node.target.id
            for ancestor in reversed(lineage)
            if isinstance(ancestor, Class)
            for node in ancestor.node.body
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name)
        )
        if not fields:
            self._run.escape([*call.positional, *call.keywords.values()])
        instance.attributes = dict.fromkeys(fields if call.partial else (), UNKNOWN)
        instance.attributes |= dict(zip(fields, call.positional, strict=False)) | call.keywords
        if self.defines(cls, "__post_init__"):
            self._run.call(self.attribute(instance, "__post_init__"), Arguments())
        return instance


def _is_external(value: Value, prefix: str) -> bool:
    return isinstance(value, External) and value.name.startswith(prefix)

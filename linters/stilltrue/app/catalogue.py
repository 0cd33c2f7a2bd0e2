"""The rules that a run can use: built in, installed, and named by `--plugin`."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from stilltrue.model.errors import UsageError
from stilltrue.model.rule import Rule
from stilltrue.model.wording import no_such_rule
from stilltrue.workspace.memo import Memo
from stilltrue.workspace.store import Store, digest, import_path_stamp

ENTRY_POINTS = "stilltrue.rules"


def built_in() -> tuple[Rule, ...]:
    from stilltrue_rules.catalogue import RULES

    return RULES


def load_rules(store: Store, plugins: Sequence[str] = (), extra: Sequence[Rule] = ()) -> list[Rule]:
    rules = [*built_in(), *(rule for rule in extra if rule not in built_in())]
    for name in installed_plugins(store):
        rules += _guarded(name, _installed)
    for path in plugins:
        rules += _guarded(path, _from_file)
    for name, count in Counter(rule.id for rule in rules).items():
        if count > 1:
            raise UsageError(f"two rules have the id `{name}`", "plugin")
    return rules


def installed_plugins(store: Store) -> list[str]:
    """Scanning for entry points is slow, so it is done once for each state of the import path."""
    memo, key = Memo(store), digest(f"plugins {import_path_stamp()}")
    names: list[str] | None = memo.load(key, list[str])
    if names is None:
        from importlib.metadata import entry_points

        names = sorted(entry.value for entry in entry_points(group=ENTRY_POINTS))
        memo.save(key, names)
    return names


def rules_named(rules: Sequence[Rule], names: Sequence[str]) -> list[Rule]:
    known = [rule.id for rule in rules]
    for name in names:
        if name not in known:
            raise UsageError(no_such_rule(name, known))
    return [rule for rule in rules if rule.id in names]


@cache
def _guarded(name: str, load: Callable[[str], list[object]]) -> list[Rule]:
    try:
        values = load(name)
    except (Exception, SystemExit) as error:
        raise UsageError(f"the plugin {name} cannot be loaded: {error!r}", "plugin") from error
    flat = (v for value in values for v in (value if isinstance(value, list | tuple) else [value]))
    rules = list({id(value): value for value in flat if isinstance(value, Rule)}.values())
    if not rules:
        raise UsageError(f"the plugin {name} defines no Rule", "plugin")
    return rules


def _installed(target: str) -> list[object]:
    from importlib.metadata import EntryPoint
    from types import ModuleType

    value = EntryPoint("", target, ENTRY_POINTS).load()
    return list(vars(value).values()) if isinstance(value, ModuleType) else [value]


def _from_file(path: str) -> list[object]:
    from importlib.machinery import SourceFileLoader
    from types import ModuleType

    # Compiled here and not imported, which would leave a __pycache__ in the user's repository.
    module = sys.modules[f"stilltrue_plugin_{digest(path)}"] = ModuleType(
        f"stilltrue_plugin_{digest(path)}"
    )
    module.__file__ = path
    exec(
        compile(SourceFileLoader(module.__name__, path).get_data(path), path, "exec"), vars(module)
    )
    return list(vars(module).values())

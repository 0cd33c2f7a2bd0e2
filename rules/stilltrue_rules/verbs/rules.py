"""The rules of this family."""

from stilltrue import Rule
from stilltrue_rules.verbs import command_usage, verb_registry

RULES: tuple[Rule, ...] = (verb_registry.RULE, command_usage.RULE)

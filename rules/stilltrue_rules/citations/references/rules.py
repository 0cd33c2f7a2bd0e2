"""The rules for references that name no line number."""

from stilltrue import Rule
from stilltrue_rules.citations.references import link, path_reference, symbol_reference

RULES: tuple[Rule, ...] = (symbol_reference.RULE, path_reference.RULE, link.RULE)

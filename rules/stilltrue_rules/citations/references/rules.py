"""The rules for references that name no line number."""

from stilltrue import Rule
from stilltrue_rules.citations.references import link

RULES: tuple[Rule, ...] = (link.RULE,)

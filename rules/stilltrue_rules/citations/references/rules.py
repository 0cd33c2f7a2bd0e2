"""The rules for references that name no line number."""

from stilltrue import Rule

RULES: tuple[Rule, ...] = ()

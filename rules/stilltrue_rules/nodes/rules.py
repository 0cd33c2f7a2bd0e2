"""The rules of this family."""

from stilltrue import Rule

RULES: tuple[Rule, ...] = ()

"""The rules of this family."""

from stilltrue import Rule
from stilltrue_rules.records import record_format, record_reference

RULES: tuple[Rule, ...] = (record_format.RULE, record_reference.RULE)

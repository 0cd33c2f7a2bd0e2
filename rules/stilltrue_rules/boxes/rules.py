"""The rules of this family."""

from stilltrue import Rule
from stilltrue_rules.boxes import box_gate, box_pattern, box_syntax, box_tally

RULES: tuple[Rule, ...] = (box_syntax.RULE, box_tally.RULE, box_gate.RULE, box_pattern.RULE)

"""The rules of this family."""

from stilltrue import Rule
from stilltrue_rules.coercion import scalar_for_list, scope_coercion

RULES: tuple[Rule, ...] = (scope_coercion.RULE, scalar_for_list.RULE)

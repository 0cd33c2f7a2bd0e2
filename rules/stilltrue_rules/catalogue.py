"""Every built-in rule. A family lists its own in its `rules` module."""

from stilltrue import Rule
from stilltrue_rules.boxes import rules as boxes
from stilltrue_rules.citations import rules as citations
from stilltrue_rules.coercion import rules as coercion
from stilltrue_rules.nodes import rules as nodes
from stilltrue_rules.records import rules as records
from stilltrue_rules.verbs import rules as verbs

RULES: tuple[Rule, ...] = (
    *citations.RULES,
    *verbs.RULES,
    *coercion.RULES,
    *boxes.RULES,
    *nodes.RULES,
    *records.RULES,
)

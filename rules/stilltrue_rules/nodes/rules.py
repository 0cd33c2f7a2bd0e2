"""The rules of this family."""

from stilltrue import Rule
from stilltrue_rules.nodes import node_receipt, node_schema, node_scope, node_seal

RULES: tuple[Rule, ...] = (node_schema.RULE, node_seal.RULE, node_scope.RULE, node_receipt.RULE)

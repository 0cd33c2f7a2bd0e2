"""The rules of this family."""

from stilltrue import Rule
from stilltrue_rules.citations.references import rules as references

RULES: tuple[Rule, ...] = (*references.RULES,)

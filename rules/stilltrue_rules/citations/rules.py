"""The rules of this family."""

from stilltrue import Rule
from stilltrue_rules.citations import line_citation
from stilltrue_rules.citations.references import rules as references

RULES: tuple[Rule, ...] = (line_citation.RULE, *references.RULES)

"""A string where a list was meant."""

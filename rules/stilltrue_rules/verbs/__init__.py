"""Lists, counts and examples of commands."""

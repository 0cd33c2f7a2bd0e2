"""Text in, facts out. Every module here is public API for rules."""

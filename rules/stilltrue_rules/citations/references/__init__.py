"""References to files, symbols and headings by name."""

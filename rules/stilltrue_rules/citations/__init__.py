"""References from prose to files, lines, symbols and headings."""

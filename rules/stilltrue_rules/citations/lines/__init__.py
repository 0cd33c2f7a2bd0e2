"""Citations of line numbers: finding them, hearing the two witnesses, and repairing them."""

"""Task and milestone files of an ADD bundle."""

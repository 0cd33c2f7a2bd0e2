"""The baseline: a registry of unverified claims that may only shrink."""

"""Checkboxes, their tallies and their gates."""

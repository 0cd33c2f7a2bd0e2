"""Working out what Python code would build, without importing or running it.

This is an abstract interpreter. What it cannot know is `UNKNOWN`, a condition that it cannot decide
has both branches followed, and an object handed to code that it cannot see is told so.
"""

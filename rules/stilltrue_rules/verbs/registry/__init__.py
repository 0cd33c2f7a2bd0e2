"""Declared sets of names: reading a source and its copies, and comparing them."""

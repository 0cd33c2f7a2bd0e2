"""The only code that reads or writes: files, editor buffers, git and the cache."""

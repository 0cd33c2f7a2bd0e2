"""Decision records in commit trailers."""

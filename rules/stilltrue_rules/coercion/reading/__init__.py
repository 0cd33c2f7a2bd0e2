"""Reading one Python file into a `Module`. Only a cache miss imports this package."""

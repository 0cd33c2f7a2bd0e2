"""The built-in rules, one folder for each family. They use only the public API."""

"""The language server: a thin front end over `check`, on the editor's unsaved text."""

"""Finding command lines in documents, and following them through a command tree."""

"""The failures that are expected, each with a message written for the user."""


class UsageError(Exception):
    """Bad usage, configuration or environment: exit 2."""

    def __init__(self, message: str, kind: str = "usage") -> None:
        super().__init__(message)
        self.kind = kind


class RefusedError(Exception):
    """A command that writes refused, and wrote nothing: exit 1."""


class UnreadableError(UsageError):
    """A file cannot be read as text, or is past a stated limit."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path} {reason}", "unreadable-document")
        self.path = path
        self.reason = reason


class MissingHistoryError(UsageError):
    """Git does not have the commits or old files that an answer needs."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "missing-history")

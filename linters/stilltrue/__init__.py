"""The API for rule authors. Parsers are in `stilltrue.syntax`, the harness in `stilltrue.testing`.

Names load on first use, because every command imports this package before it knows its work.
"""

TYPE_CHECKING = False  # Importing `typing` would cost a third of what `--version` takes.

if TYPE_CHECKING:
    from stilltrue.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        api = import_module("stilltrue.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'stilltrue' has no attribute {name!r}")
        return getattr(api, name)

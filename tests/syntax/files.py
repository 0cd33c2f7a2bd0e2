from stilltrue.workspace.file import File
from stilltrue.workspace.memo import Memo
from stilltrue.workspace.store import Store
from stilltrue.workspace.trees import blob_id


def file_of(path, text):
    """A file that belongs to no workspace."""
    data = text.encode("utf-8", "surrogateescape")
    return File(path, blob_id(data), lambda: data, Memo(Store(None)))

"""URLs of files on a forge, and whether they lead into this repository."""

import re
from urllib.parse import unquote

from msgspec import Struct

from stilltrue import Workspace, fact

_FILE_URL = re.compile(
    r"https?://(?:www\.)?(?P<project>[^/\s]+(?:/[^/\s]+){2,}?)(?:/-)?"
    r"/(?:blob|blame|tree|src(?:/branch|/commit|/tag)?)/(?P<ref>[^/\s]+)/(?P<path>[^#?\s]+)"
)
_MANIFESTS = ("pyproject.toml", "package.json", "Cargo.toml", "go.mod", "mkdocs.yml")
_HOME = re.compile(
    r"""(?:^module\s+|^\W*(?:repository|repo_url|source(?:\ code)?|homepage)\W+(?:type\W+git\W+)?
    (?:url\W+)?(?:git\+)?https?://)(?P<project>[\w.-]+/[\w.-]+/[\w.-]+)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_MAIN_BRANCHES = ("main", "master", "HEAD", "trunk", "develop", "dev")


class FileUrl(Struct, frozen=True):
    path: str
    path_at: tuple[int, int]
    ref_at: tuple[int, int]
    """Both are offsets into the URL."""
    pin: str
    """The commit or tag, unless the URL follows the main branch."""


@fact
def own_projects(workspace: Workspace) -> tuple[str, ...]:
    """This repository's homes as `host/owner/name`, from its remotes and its manifests."""
    homes = [remote for remote in workspace.history.remotes() if not remote.startswith(("/", "."))]
    for name in _MANIFESTS:
        if (file := workspace.file(name)) and not file.digest.startswith("unreadable"):
            text = file.data.decode("utf-8", "replace")
            homes += [m["project"].lower().removesuffix(".git") for m in _HOME.finditer(text)]
    return tuple(dict.fromkeys(homes))


def own_file_url(workspace: Workspace, url: str) -> FileUrl | None:
    match = _FILE_URL.match(url)
    if not match or match["project"].lower() not in own_projects(workspace):
        return None
    pin = "" if match["ref"] in _MAIN_BRANCHES else match["ref"]
    return FileUrl(unquote(match["path"]), match.span("path"), match.span("ref"), pin)

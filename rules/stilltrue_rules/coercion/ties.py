"""Matching the keys that code reads with the keys that data files hold."""

import re
from fnmatch import fnmatchcase

from msgspec import Struct

from stilltrue import Workspace, fact, is_markdown
from stilltrue_rules.coercion.data.datum import Datum, Unparsed
from stilltrue_rules.coercion.data.files import data_in, is_data
from stilltrue_rules.coercion.keys import BUNDLE_KEYS, configured_keys
from stilltrue_rules.coercion.sightings import KeyMention, KeyRead, Sighting
from stilltrue_rules.coercion.survey import survey
from stilltrue_rules.nodes.bundle import bundles

_OTHER_TOOLS = re.compile(
    r"(?:^|/)(?:\.github/(?:workflows|actions|ISSUE_TEMPLATE)/|\.circleci/)"
    r"|(?:^|/)(?:\.gitlab-ci|\.travis|action|(?:docker-)?compose[^/]*)\.ya?ml$"
)
"""Files with a published schema that allows a lone string for a list, as in `needs: build`."""
FRONT_MATTER = re.compile(r"(?<![a-z])(?:fm|front(?:_?matter)?)(?![a-z])")
_SETTINGS = re.compile(r"conf|cfg|settings|manifest|yaml|toml")
_SENTENCE = re.compile(r"\w \w+ \w+ \w")


class Tie(Struct, frozen=True):
    """A value in a data file, and the code that goes through it unguarded."""

    datum: Datum
    readers: list[Sighting]
    is_declared: bool
    """Whether its key is in `list-keys`."""

    @property
    def is_guess(self) -> bool:
        reads = (reader.read for reader in self.readers if reader.read)
        return not self.is_declared and not any(map(is_well_founded, reads))


class Ties(Struct, frozen=True):
    ties: list[Tie]
    unparsed: list[Unparsed]


def same_place(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether two keys may have the same parent. Either path may be known only in part."""
    return not (one and other and one[-1] and other[-1]) or one[-1] == other[-1]


def is_well_founded(read: KeyRead) -> bool:
    """Whether more than the name of a key shows that it holds a list which people write."""
    names = _SETTINGS.search(read.owner.lower()) or FRONT_MATTER.search(read.owner.lower())
    return bool(read.language or (names and (read.list_default or read.holds_text)))


def is_settled(read: KeyRead, settled: list[KeyMention]) -> bool:
    return any(m.key == read.key and same_place(m.above, read.above) for m in settled)


@fact
def ties(workspace: Workspace) -> Ties:
    linked = survey(workspace).linked
    readers: dict[str, list[Sighting]] = {}
    for sighting in linked.sightings:
        read = sighting.read
        if read and _expects_list(sighting, read) and not is_settled(read, linked.settled):
            readers.setdefault(read.key, []).append(sighting)
    configured = configured_keys(workspace)
    declared = (BUNDLE_KEYS if bundles(workspace) else ()) if configured is None else configured
    keys = tuple(sorted({*readers, *declared}))
    paths = [p for p in workspace.own_files() if is_data(p) and not _OTHER_TOOLS.search(p)]
    found = Ties([], [])
    for data in workspace.each(data_in, paths, keys) if keys else ():
        if data.unparsed and data.unparsed.key in (configured or ()):
            found.unparsed.append(data.unparsed)
        for datum in data.entries:
            tied = [s for s in readers.get(datum.key, ()) if s.read and _reads(s.read, datum)]
            is_declared = datum.key in declared and bool(configured or datum.language == "bundle")
            if (tied or is_declared) and datum.string != "":
                found.ties.append(Tie(datum, tied, is_declared))
    return found


def _expects_list(sighting: Sighting, read: KeyRead) -> bool:
    """`"x" in config["name"]` may well be a search in a string."""
    return read.language != "json" and (read.list_default or sighting.action != "in")


def _reads(read: KeyRead, datum: Datum) -> bool:
    if datum.string and _SENTENCE.search(datum.string):
        return False
    path = datum.span.path
    is_named = any(_names(name, path.rpartition("/")[2]) for name in read.files)
    if not read.language:
        # With no loader in sight, only names can tell that this mapping came from that file.
        is_likely = (FRONT_MATTER if is_markdown(path) else _SETTINGS).search(read.owner.lower())
        is_near = is_named or (is_likely is not None and not (read.files or datum.above))
        return is_near and same_place(read.above, datum.above)
    language = "toml" if datum.language == "toml" else "yaml"
    if read.language == "front":
        is_readable = is_markdown(path)
    else:
        is_readable = read.language == language and (is_named or not read.files)
    levels = zip(read.above, datum.above, strict=False)
    is_there = len(read.above) == len(datum.above) and all(a in ("", b) for a, b in levels)
    return is_readable and is_there


def _names(written: str, base_name: str) -> bool:
    """Code may name a file, a glob or only a suffix."""
    return fnmatchcase(base_name, written) or base_name[base_name.rfind(".") :] == written

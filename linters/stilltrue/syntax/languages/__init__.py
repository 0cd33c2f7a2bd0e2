"""The languages that have a symbol index. A new one is a module here and a line in this list."""

from stilltrue.syntax.language import Language
from stilltrue.syntax.languages import python

LANGUAGES: tuple[Language, ...] = (python.LANGUAGE,)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower())

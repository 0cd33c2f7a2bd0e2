"""The languages that have a symbol index. A new one is a module here and a line in this list."""

from stilltrue.syntax.language import Language
from stilltrue.syntax.languages import (
    c,
    cpp,
    csharp,
    go,
    java,
    javascript,
    json,
    python,
    ruby,
    rust,
    shell,
    toml,
    typescript,
    yaml,
)

LANGUAGES: tuple[Language, ...] = (
    c.LANGUAGE,
    cpp.LANGUAGE,
    csharp.LANGUAGE,
    go.LANGUAGE,
    java.LANGUAGE,
    javascript.LANGUAGE,
    json.LANGUAGE,
    python.LANGUAGE,
    ruby.LANGUAGE,
    rust.LANGUAGE,
    shell.LANGUAGE,
    toml.LANGUAGE,
    typescript.LANGUAGE,
    typescript.TSX,
    yaml.LANGUAGE,
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower())

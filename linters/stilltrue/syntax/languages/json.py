from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="json",
    suffixes=(".json", ".jsonc"),
    grammar="tree_sitter_json:language",
    definitions="(pair key: (_) @name) @key",
    comments="",
    name_part=".+",
)

from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="yaml",
    suffixes=(".yaml", ".yml"),
    grammar="tree_sitter_yaml:language",
    definitions="(block_mapping_pair key: (_) @name) @key (flow_pair key: (_) @name) @key",
    name_part=".+",
)

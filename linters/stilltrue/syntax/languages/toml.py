from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="toml",
    suffixes=(".toml",),
    grammar="tree_sitter_toml:language",
    definitions="""
        (table [(bare_key) (dotted_key) (quoted_key)] @name) @table
        (table_array_element [(bare_key) (dotted_key) (quoted_key)] @name) @table
        (pair [(bare_key) (dotted_key) (quoted_key)] @name) @key
    """,
    name_part=r""""[^"]*"|'[^']*'|[\w-]+""",
)

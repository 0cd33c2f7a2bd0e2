from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="shell",
    suffixes=(".sh", ".bash"),
    grammar="tree_sitter_bash:language",
    definitions="""
        (function_definition name: (_) @name) @function
        (variable_assignment name: (variable_name) @name) @variable
    """,
    name_part=r"\S+",
    sketch=r"function +(\w+)|(\w++) *\(\)",
)

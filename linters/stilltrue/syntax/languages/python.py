from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="python",
    suffixes=(".py", ".pyi"),
    grammar="tree_sitter_python:language",
    definitions="""
        (function_definition name: (identifier) @name) @function
        (class_definition name: (identifier) @name) @class
        (module (expression_statement (assignment left: (identifier) @name)) @variable)
        (class_definition body: (block
          (expression_statement (assignment left: (identifier) @name)) @field))
    """,
    comments="(comment) @comment (expression_statement . (string) @comment .)",
    wrappers=("decorated_definition",),
)

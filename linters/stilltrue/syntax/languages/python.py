from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="python",
    suffixes=(".py", ".pyi"),
    grammar="tree_sitter_python:language",
    definitions="""
        (function_definition name: (identifier) @name) @function
        (class_definition name: (identifier) @name) @class
        (type_alias_statement left: (type
          [(identifier) @name (generic_type (identifier) @name)])) @type
        (assignment left: [
          (identifier) @name
          (pattern_list (identifier) @name)
          (tuple_pattern (identifier) @name)]) @variable
        (assignment
          left: (attribute object: (identifier) @_self attribute: (identifier) @name)
          (#eq? @_self "self")) @field
    """,
    comments="(comment) @comment (expression_statement . (string) @comment .)",
    wrappers=("decorated_definition",),
    sketch=r"[ \t]*+(?:def|class|async def) +(\w+)|(\w++) *(?::[^=\n]+)?=(?!=)",
)

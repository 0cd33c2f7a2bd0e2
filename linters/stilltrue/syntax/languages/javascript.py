from stilltrue.syntax.language import Language

# The patterns that TypeScript's grammar shares.
DEFINITIONS = """
    (function_declaration name: (_) @name) @function
    (generator_function_declaration name: (_) @name) @function
    (function_expression name: (_) @name) @function
    (class_declaration name: (_) @name) @class
    (method_definition name: (_) @name) @method
    (variable_declarator name: (identifier) @name) @variable
    (variable_declarator
      name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
    (export_statement (lexical_declaration (variable_declarator name: (object_pattern
      (shorthand_property_identifier_pattern) @name)) @variable))
    (pair key: (_) @name value: [(arrow_function) (function_expression)]) @method
    (assignment_expression
      left: (member_expression property: (_) @name)
      right: [(arrow_function) (function_expression) (class)]) @function
    (assignment_expression left: (member_expression object: (this) property: (_) @name)) @field
"""

LANGUAGE = Language(
    name="javascript",
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    grammar="tree_sitter_javascript:language",
    definitions=DEFINITIONS + "(field_definition property: (_) @name) @field",
    wrappers=("export_statement", "lexical_declaration", "variable_declaration"),
    attributes=("decorator",),
    closures=("arrow_function", "function_expression", "generator_function"),
    sketch=(
        r"(?:export )?(?:const|let|var) +(\w+)"
        r"|[ \t]*+(?:(?:export|default|declare|abstract|async|static|public|private|protected) )*+"
        r"(?:(?:function\*?|class|interface|type|(?:const )?enum) +(\w+)"
        r"|(?:[\w.]+\.)?(\w++)(?::| =) (?:async )?function\b"
        r"|(?:[gs]et )?(?!if|for|while|switch|catch|function)(\w++)\([^\n'\"`()]*+\)(?::.+)? \{$)"
    ),
)

from stilltrue.syntax.language import Language

# The patterns that C++'s grammar shares.
DEFINITIONS = """
    (function_definition declarator: (_) @name) @function
    (declaration declarator: (_) @name) @variable
    (declaration declarator: [
      (function_declarator declarator: (identifier))
      (pointer_declarator declarator: (function_declarator))] @name) @prototype
    (struct_specifier name: (_) @name body: (_)) @struct
    (union_specifier name: (_) @name body: (_)) @struct
    (enum_specifier name: (_) @name body: (_)) @enum
    (enumerator name: (_) @name) @field
    (field_declaration declarator: (_) @name) @field
    (type_definition declarator: (_) @name) @type
    (preproc_def name: (_) @name) @macro
    (preproc_function_def name: (_) @name) @macro
"""
SKETCH = (
    r"# *define +(\w+)|[ \t]*+(?:typedef )?(?:struct|class|union|enum(?: class)?) +(\w++)[^;\n]*$"
    r"|(?=\w)(?:[\w:<>,*& ]{0,120}[ *&:])?(\w++)\("
)

LANGUAGE = Language(
    name="c",
    suffixes=(".c",),
    grammar="tree_sitter_c:language",
    definitions=DEFINITIONS,
    sketch=SKETCH,
)

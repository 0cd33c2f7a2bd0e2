from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="go",
    suffixes=(".go",),
    grammar="tree_sitter_go:language",
    definitions="""
        (function_declaration name: (_) @name) @function
        (method_declaration
          receiver: (parameter_list (parameter_declaration type: (_) @owner))
          name: (_) @name) @method
        (type_spec name: (_) @name) @type
        (type_alias name: (_) @name) @type
        (const_spec (identifier) @name) @variable
        (var_spec (identifier) @name) @variable
        (field_declaration (field_identifier) @name) @field
        (method_elem name: (_) @name) @method
    """,
    closures=("func_literal",),
    sketch=r"(?:func(?: \([^)\n]*\))?|type|const|var) +(\w+)|\t([A-Z]\w*+)[\w .]* = ",
)

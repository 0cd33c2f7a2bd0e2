from stilltrue.syntax.language import Language
from stilltrue.syntax.languages import c

LANGUAGE = Language(
    name="cpp",
    # A `.h` may hold either language, and this grammar extends C's.
    suffixes=(".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"),
    grammar="tree_sitter_cpp:language",
    definitions=c.DEFINITIONS
    + """
        (class_specifier name: (_) @name body: (_)) @class
        (namespace_definition name: (_) @name) @module
        (field_declaration declarator: (function_declarator) @name) @prototype
        (alias_declaration name: (_) @name) @type
        (concept_definition name: (_) @name) @type
    """,
    wrappers=("template_declaration",),
    closures=("lambda_expression",),
    sketch=c.SKETCH,
)

from msgspec.structs import replace

from stilltrue.syntax.languages import javascript

LANGUAGE = replace(
    javascript.LANGUAGE,
    name="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    grammar="tree_sitter_typescript:language_typescript",
    definitions=javascript.DEFINITIONS
    + """
        (abstract_class_declaration name: (_) @name) @class
        (interface_declaration name: (_) @name) @interface
        (type_alias_declaration name: (_) @name) @type
        (enum_declaration name: (_) @name) @enum
        (enum_body name: (_) @name @field)
        (enum_assignment name: (_) @name) @field
        (internal_module name: (_) @name) @module
        (function_signature name: (_) @name) @function
        (method_signature name: (_) @name) @method
        (abstract_method_signature name: (_) @name) @method
        (public_field_definition name: (_) @name) @field
        (interface_body (property_signature name: (_) @name) @field)
        (type_alias_declaration value: (object_type (property_signature name: (_) @name) @field))
    """,
    wrappers=(*javascript.LANGUAGE.wrappers, "ambient_declaration"),
)
TSX = replace(
    LANGUAGE, name="tsx", suffixes=(".tsx",), grammar="tree_sitter_typescript:language_tsx"
)

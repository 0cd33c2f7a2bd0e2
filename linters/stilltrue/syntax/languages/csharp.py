from stilltrue.syntax.language import Language
from stilltrue.syntax.languages import java

LANGUAGE = Language(
    name="csharp",
    suffixes=(".cs",),
    grammar="tree_sitter_c_sharp:language",
    definitions="""
        (namespace_declaration name: (_) @name) @module
        (class_declaration name: (_) @name) @class
        (record_declaration name: (_) @name) @class
        (record_declaration (parameter_list (parameter name: (_) @name) @field))
        (struct_declaration name: (_) @name) @struct
        (interface_declaration name: (_) @name) @interface
        (enum_declaration name: (_) @name) @enum
        (enum_member_declaration name: (_) @name) @field
        (delegate_declaration name: (_) @name) @type
        (method_declaration name: (_) @name) @method
        (constructor_declaration name: (_) @name) @method
        (local_function_statement name: (_) @name) @function
        (property_declaration name: (_) @name) @field
        (event_declaration name: (_) @name) @field
        (field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
        (event_field_declaration
          (variable_declaration (variable_declarator name: (_) @name))) @field
    """,
    sketch=java.SKETCH,
)

from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="rust",
    suffixes=(".rs",),
    grammar="tree_sitter_rust:language",
    definitions="""
        (function_item name: (_) @name) @function
        (function_signature_item name: (_) @name) @function
        (struct_item name: (_) @name) @struct
        (union_item name: (_) @name) @struct
        (enum_item name: (_) @name) @enum
        (enum_variant name: (_) @name) @field
        (field_declaration name: (_) @name) @field
        (trait_item name: (_) @name) @interface
        (impl_item type: (_) @name) @impl
        (type_item name: (_) @name) @type
        (associated_type name: (_) @name) @type
        (const_item name: (_) @name) @constant
        (static_item name: (_) @name) @constant
        (mod_item name: (_) @name) @module
        (macro_definition name: (_) @name) @macro
    """,
    comments="(line_comment) @comment (block_comment) @comment",
    attributes=("attribute_item",),
    sketch=(
        r"[ \t]*+(?:(?:pub(?:\([^)\n]*\))?|async|unsafe|const(?= fn)|extern \"C\") )*+"
        r"(?:fn|struct|enum|union|trait|type|const|static|mod|macro_rules!) +(\w+)"
    ),
)

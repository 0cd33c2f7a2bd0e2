from stilltrue.syntax.language import Language

# C# declares its types and methods in the same way.
SKETCH = (
    r"[ \t]*+(?=[a-z])(?:(?:public|private|protected|internal|static|final|abstract|sealed"
    r"|partial|readonly|async|override|virtual) )*+"
    r"(?:(?:class|interface|@interface|enum|record|struct) +(\w+)"
    r"|(?<=[a-z] )[\w<>\[\],.? ]{1,120} (\w++)(?:<[\w, ]+>)?(?:\(| = ))"
)

LANGUAGE = Language(
    name="java",
    suffixes=(".java",),
    grammar="tree_sitter_java:language",
    definitions="""
        (class_declaration name: (_) @name) @class
        (record_declaration name: (_) @name) @class
        (record_declaration parameters: (_ (formal_parameter name: (_) @name) @field))
        (interface_declaration name: (_) @name) @interface
        (annotation_type_declaration name: (_) @name) @interface
        (annotation_type_element_declaration name: (_) @name) @method
        (enum_declaration name: (_) @name) @enum
        (enum_constant name: (_) @name) @field
        (method_declaration name: (_) @name) @method
        (constructor_declaration name: (_) @name) @method
        (field_declaration declarator: (variable_declarator name: (_) @name)) @field
        (constant_declaration declarator: (variable_declarator name: (_) @name)) @field
    """,
    comments="(line_comment) @comment (block_comment) @comment",
    sketch=SKETCH,
)

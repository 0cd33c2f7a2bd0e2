from stilltrue.syntax.language import Language

LANGUAGE = Language(
    name="ruby",
    suffixes=(".rb", ".rake", ".gemspec"),
    grammar="tree_sitter_ruby:language",
    definitions="""
        (module name: (_) @name) @module
        (class name: (_) @name) @class
        (method name: (_) @name) @method
        (singleton_method name: (_) @name) @method
        (alias name: (_) @name) @method
        (assignment left: (constant) @name) @constant
        (call method: (identifier) @_call arguments: (argument_list (simple_symbol) @name)
          (#any-of? @_call "attr_reader" "attr_writer" "attr_accessor")) @field
    """,
    sketch=r"[ \t]*+(?:(?:def (?:self\.)?|(?:class|module) (?:\w+::)*)(\w+)|([A-Z]\w*+) *=(?!=))",
)

"""LibCST's scopes, for the one question that reading a function in order cannot answer.

An inner function runs at some later time, and may assign to the variables around it. LibCST is
slow, so it sees only a function that has both a finding and a function inside it.
"""

from typing import Literal

from stilltrue import File, Span, fact

Binding = Literal["steady", "rebound", "too-deep"]


@fact
def binding(file: File, first: int, last: int, use: Span) -> Binding:
    """Whether a variable of the use is assigned on the other side of a function's boundary."""
    import libcst
    from libcst.metadata import Assignment, MetadataWrapper, PositionProvider, ScopeProvider

    lines = file.lines[first - 1 : last]
    # A method keeps its indentation, and so its columns, under a block of its own.
    opening = "if True:" if lines[0][:1].isspace() else ""
    try:
        wrapper = MetadataWrapper(libcst.parse_module("\n".join((opening, *lines, ""))), True)
        scopes, positions = wrapper.resolve(ScopeProvider), wrapper.resolve(PositionProvider)
    except (RecursionError, libcst.ParserSyntaxError):
        return "too-deep"
    start = use.line - first + 2, use.column - 1
    for node, place in positions.items():
        if not isinstance(node, libcst.Name) or (place.start.line, place.start.column) != start:
            continue
        scope = scopes.get(node)
        assigned = [a for a in (scope[node.value] if scope else ()) if isinstance(a, Assignment)]
        here = _function_of(scope)
        elsewhere = [a.node for a in assigned if _function_of(scopes.get(a.node)) is not here]
        # What an enclosing function assigned before this one was defined is already known.
        unseen = [
            other
            for other in elsewhere
            if len(elsewhere) < len(assigned) or positions[other].start.line > start[0]
        ]
        return "rebound" if unseen else "steady"
    return "steady"


def _function_of(scope: object) -> object:
    from libcst.metadata import ComprehensionScope

    while isinstance(scope, ComprehensionScope):
        scope = scope.parent
    return scope

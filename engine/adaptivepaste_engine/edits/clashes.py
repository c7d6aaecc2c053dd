"""Clashes in which overwriting the user's variable cannot be intended, whatever a predictor says."""

import re

from ..analysis.context import Origin, Symbol
from ..analysis.flow import LOOP_TYPES
from ..analysis.samples import is_initial_value
from ..analysis.scopes import Analysis, Occurrence, Role
from ..analysis.snippet import Snippet, Variable
from ..analysis.syntax import iter_ancestors

_TARGET_PART_TYPES = {"identifier", "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"}
_FINAL_CALL = re.compile(r"\.(?:close|save|quit|release)\(")
_CONDITIONAL_TYPES = {"if_statement", "try_statement", "match_statement"}


def must_be_renamed(snippet: Snippet, variable: Variable) -> bool:
    """Return whether `variable` would overwrite a value in use in a way that working code does not."""
    symbol, flow = snippet.find_overwritten(variable), snippet.flow
    first = next((o for o in variable.occurrences if o.writes), None)
    if not symbol or not first or snippet.is_anonymized:
        return False
    if variable.is_global and (first.scope.parent or variable.name in first.scope.declared):
        return False  # The snippet asks for the module's variable, and has no state of its own.
    if variable.is_global or flow.would_unbind(symbol):
        return True
    binding, is_temporary = symbol.binding, _is_temporary(first)
    if not binding or symbol.origin != Origin.LOCAL:
        return is_temporary or first.role == Role.DEFINE or _hides_outer_value(snippet, symbol)
    has_ended = _is_temporary(binding) and flow.get_header_depth(binding) is None
    if has_ended or not flow.dominates(binding):
        return False
    if _is_initialization(snippet.file, binding):
        return _resets_accumulator(snippet, binding, first)
    if Role.DEFINE in (binding.role, first.role):
        return not (_is_decorated(first) and _is_decorated(binding))  # Overloads repeat a name.
    return (
        is_temporary
        or _is_read_indirectly(snippet, symbol)
        or _is_discarded_unread(snippet, symbol, binding, first)
        or _replaces_object_in_use(snippet, symbol, binding, variable)
    )


def _hides_outer_value(snippet: Snippet, symbol: Symbol) -> bool:
    """Return whether `symbol` is a star import or is set above the cursor's scope, and not declared in it."""
    if symbol.origin == Origin.BUILTIN or symbol.name in snippet.scope.declared:
        return False
    binding = symbol.binding
    return not binding or (
        binding.start < snippet.scope.node.start_byte
        and not _is_temporary(binding)
        and not _is_initialization(snippet.file, binding)
    )


def _is_read_indirectly(snippet: Snippet, symbol: Symbol) -> bool:
    """Return whether a string or another module reads the value, which no predictor can see."""
    if read := snippet.flow.find_next_read(symbol):
        return not snippet.file.text.startswith(symbol.name, read.start)
    return snippet.flow.is_exported(symbol)


def _is_discarded_unread(snippet: Snippet, symbol: Symbol, binding: Occurrence, write: Occurrence) -> bool:
    """Return whether `write` unconditionally replaces the value of `binding` before anything reads it."""
    is_read = any(o.reads and (o.order > binding.order or snippet.flow.is_deferred(o)) for o in symbol.before)
    is_unpacked = binding.link.parent and binding.link.parent.type in _TARGET_PART_TYPES
    return not is_read and not is_unpacked and not _is_conditional(snippet, binding, write)


def _replaces_object_in_use(
    snippet: Snippet, symbol: Symbol, binding: Occurrence, variable: Variable
) -> bool:
    """Return whether the snippet creates, uses and finishes an object of its own amid the user's calls."""
    write, *others = variable.occurrences
    is_finished = any(_FINAL_CALL.match(snippet.code, o.end) for o in others[-1:])
    is_open = any(not _FINAL_CALL.match(snippet.file.text, o.end) for o in symbol.before[-1:])
    return is_finished and is_open and not _is_conditional(snippet, binding, write)


def _resets_accumulator(snippet: Snippet, binding: Occurrence, write: Occurrence) -> bool:
    """Return whether `write` initializes, in every iteration, what `binding` initialized above the loop."""
    loops = (node for node in snippet.context.enclosing_statements if node.type in LOOP_TYPES)
    is_in_loop = any(loop.start_byte > binding.start for loop in loops)
    is_reset = _is_initialization(snippet.analysis, write) and not _is_conditional(snippet, binding, write)
    return is_in_loop and is_reset


def _is_conditional(snippet: Snippet, binding: Occurrence, write: Occurrence) -> bool:
    """Return whether a branch lies between the user's `binding` and the snippet's `write`."""
    guards = [node for node in snippet.context.enclosing_statements if node.start_byte > binding.start]
    return any(node.type in _CONDITIONAL_TYPES for node in (*guards, *iter_ancestors(write.link)))


def _is_initialization(analysis: Analysis, binding: Occurrence) -> bool:
    parent = binding.link.parent
    if not parent or parent.type != "assignment":
        return False
    return is_initial_value(analysis.get_source(parent.node.children[-1]))


def _is_temporary(binding: Occurrence) -> bool:
    """Return whether `binding` is the target of a `for`, `with` or `except`."""
    owner = next(node for node in iter_ancestors(binding.link) if node.type not in _TARGET_PART_TYPES)
    return owner.type in ("for_statement", "as_pattern_target")


def _is_decorated(occurrence: Occurrence) -> bool:
    definition = occurrence.link.parent
    return bool(definition and definition.parent and definition.parent.type == "decorated_definition")

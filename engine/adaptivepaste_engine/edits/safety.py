"""Rules that no replacement may break: no capture, no merging, no overwriting, no use before definition."""

from collections import defaultdict
from collections.abc import Mapping

from ..analysis.context import BUILTINS, Origin
from ..analysis.scopes import Occurrence, Role
from ..analysis.snippet import Snippet, Variable
from ..analysis.syntax import iter_ancestors
from .expressions import Expression, parse_expression

_ASSIGNMENT_TYPES = ("assignment", "pattern_list", "tuple_pattern")


def replaces_sample(snippet: Snippet, variable: Variable, new_text: str) -> bool:
    """Return whether `new_text` is a value of the user's that replaces the variable's sample data."""
    if not variable.sample or not (expression := parse_expression(new_text)):
        return False
    if not expression.is_dotted_name:
        return True
    symbol = snippet.context.find_symbol(new_text)
    return bool(symbol and symbol.origin != Origin.BUILTIN and snippet.flow.has_value(symbol))


def validate_rename(snippet: Snippet, variable: Variable, new_text: str) -> str | None:
    """Return why `variable` cannot be replaced by `new_text` whatever else is replaced, or None."""
    expression = parse_expression(new_text)
    if expression is None:
        return "That is not a Python name or a simple expression."
    is_sample = replaces_sample(snippet, variable, new_text)
    occurrences = variable.occurrences[is_sample:]
    if not new_text.isidentifier() and not all(_accepts_expression(o, expression) for o in occurrences):
        return f"Expected an identifier: {new_text} cannot be assigned or matched there."
    if variable.string_spans and not new_text.isidentifier():
        return f"Expected an identifier: a string refers to {variable.name}."
    if variable.is_global and snippet.scope.kind != "module" and snippet.context.find_symbol(new_text):
        return f"The snippet declares {variable.name} global, so it needs an unused name."
    if variable.is_literal and new_text[0] not in "'\"" and any(map(_is_in_pattern, occurrences)):
        return "Expected a string: a name in a `case` pattern would match anything."
    return (
        _validate_capture(snippet, variable, expression)
        or _validate_reads(snippet, variable, expression, occurrences, is_sample)
        or _validate_writes(snippet, variable, new_text, occurrences, is_sample)
    )


class NameTable:
    """The final text of every slot under a set of replacements, for detecting merges."""

    def __init__(self, snippet: Snippet, replacements: Mapping[str, str]) -> None:
        self._snippet = snippet
        self._final_text: dict[str, str] = {}
        self._slots_by_text = defaultdict[str, set[str]](set)
        self._slots_by_name = defaultdict[str, set[str]](set)
        for slot in snippet.replaceable:
            self.assign_text(slot, replacements.get(slot, slot))

    def assign_text(self, slot: str, new_text: str) -> None:
        if old_text := self._final_text.get(slot):
            self._slots_by_text[old_text].discard(slot)
            for name in self._get_names(slot, old_text):
                self._slots_by_name[name].discard(slot)
        self._final_text[slot] = new_text
        self._slots_by_text[new_text].add(slot)
        for name in self._get_names(slot, new_text):
            self._slots_by_name[name].add(slot)

    def find_conflict(self, slot: str, new_text: str) -> str | None:
        """Return why `slot` cannot become `new_text`, on its own or beside the other slots, or None."""
        variables = self._snippet.replaceable
        variable = variables[slot]
        for other in sorted(self._slots_by_text[new_text] - {slot}):
            # A literal may become a variable that the snippet only reads.
            is_read_only = other == new_text and not (
                variables[other].is_literal or variables[other].is_bound
            )
            if not (variable.is_literal and is_read_only):
                return f"{other} is called {new_text} too."
        # Assigning to `a` changes what `a.b` and `a[0]` mean.
        for name in sorted(self._get_names(slot, new_text)):
            is_read_elsewhere = name == new_text and bool(self._slots_by_name[name] - {slot})
            writers = {slot} if is_read_elsewhere else self._slots_by_text[name] - {slot}
            if any(self._is_initialized(writer) for writer in writers):
                return f"The snippet would overwrite {name}."
        return validate_rename(self._snippet, variable, new_text)

    def _is_initialized(self, slot: str) -> bool:
        variable = self._snippet.replaceable[slot]
        return variable.is_bound and not variable.needs_value

    def _get_names(self, slot: str, text: str) -> frozenset[str]:
        if text == slot:
            return frozenset(() if self._snippet.replaceable[slot].is_literal else [text.partition(".")[0]])
        expression = parse_expression(text)
        return expression.names if expression else frozenset()


def _validate_capture(snippet: Snippet, variable: Variable, expression: Expression) -> str | None:
    text, snippet_names = expression.text, snippet.analysis.by_name
    if not variable.is_literal and (
        text in snippet.fixed_names or (variable.is_inner and text in snippet_names)
    ):
        return f"The snippet already uses {text}."
    for name in sorted(expression.names & snippet_names.keys()):
        is_rebound = name not in snippet.variables and name in snippet.analysis.module.bound
        if is_rebound or any(_is_shadowed(o, name) for o in variable.occurrences):
            return f"The snippet has a {name} of its own there."
    return None


def _validate_reads(
    snippet: Snippet,
    variable: Variable,
    expression: Expression,
    occurrences: list[Occurrence],
    is_sample: bool,
) -> str | None:
    context, flow, text = snippet.context, snippet.flow, expression.text
    needs_value = variable.needs_value or is_sample or not text.isidentifier()
    for name in () if variable.is_inner else sorted(expression.names):
        root = context.find_symbol(name)
        if name in BUILTINS and (not root or root.origin == Origin.BUILTIN):
            if expression.is_dotted_name:
                return f"{name} is a builtin."
            continue
        if not root:
            if needs_value and name not in snippet.imported and name not in snippet.external.star_names:
                return f"{name} has no value at the cursor."
            continue
        if needs_value and not flow.has_value(
            (expression.is_dotted_name and context.find_symbol(text)) or root
        ):
            return f"{text if expression.is_dotted_name else name} has no value at the cursor."
        if name in context.scope.declared and flow.is_declared_later(root):
            return f"The {context.scope.declared[name]} statement for {name} is below the cursor."
        is_class_variable = context.scope.kind == "class" and root.origin == Origin.LOCAL
        if is_class_variable and any(o.scope.parent for o in occurrences):
            return f"{name} belongs to the class body, and is not visible there."
    return None


def _validate_writes(
    snippet: Snippet, variable: Variable, name: str, occurrences: list[Occurrence], is_sample: bool
) -> str | None:
    if not variable.is_bound or not any(o.role >= Role.DELETE for o in occurrences):
        return None
    if not (symbol := snippet.context.find_symbol(name)):
        return None
    needs_value = variable.needs_value or is_sample
    if snippet.flow.would_shadow(symbol) and (needs_value or symbol.before):
        return f"Assigning to {name} here would hide the outer one from the whole function."
    discards_value = not needs_value or occurrences[-1].role == Role.DELETE
    if discards_value and not snippet.is_anonymized and snippet.flow.would_overwrite(symbol):
        return f"That would overwrite {name}, which is still needed."
    return None


def _is_shadowed(occurrence: Occurrence, name: str) -> bool:
    owner = occurrence.scope.find_owner(name)
    return bool(owner and owner.parent)


def _is_in_pattern(occurrence: Occurrence) -> bool:
    return any(node.type == "case_pattern" for node in iter_ancestors(occurrence.link))


def _accepts_expression(occurrence: Occurrence, expression: Expression) -> bool:
    """Return whether the occurrence can be replaced by `expression`, which is not an identifier."""
    parent_type = occurrence.link.parent.type if occurrence.link.parent else ""
    if occurrence.is_inner:
        return False
    if not expression.is_dotted_name:
        return occurrence.role == Role.READ and (not expression.names or not _is_in_pattern(occurrence))
    if occurrence.role == Role.ASSIGN:
        return not occurrence.scope.parent and parent_type in _ASSIGNMENT_TYPES
    return occurrence.role in (Role.READ, Role.UPDATE)

"""Wirings that are valid code but may harm the program. They are offered, and only the user applies them."""

import ast
import re
from functools import cached_property

from ..analysis.context import Origin
from ..analysis.data_usage import is_used_as_collection
from ..analysis.effects import Effect, find_effects
from ..analysis.placeholders import has_fixed_meaning
from ..analysis.samples import (
    EXAMPLE_SUBJECTS,
    get_assigned_value,
    get_specific_words,
    has_example_values,
    is_demonstration,
    is_lookup_table,
)
from ..analysis.scopes import Occurrence, Role
from ..analysis.snippet import Snippet, Variable
from ..analysis.syntax import iter_ancestors
from ..text.validity import parse_ast
from .edit import Kind
from .evidence import is_evident_target

_ITERATOR = re.compile(
    r" *= *(?:(?:\w+\.)*(?:map|filter|zip|iter|enumerate|reversed|open|reader|DictReader|finditer|iterdir"
    r"|iglob|rglob|scandir|walk|chain|islice)\(.*\)|\(.* for .* in .*\))[ \t]*[\r\n]"
)


class RiskChecker:
    def __init__(self, snippet: Snippet) -> None:
        self._snippet = snippet

    def find_risk(self, variable: Variable, kind: Kind, new_text: str) -> str | None:
        """Return why replacing `variable` by `new_text` needs the user's confirmation, or None."""
        if self._snippet.is_anonymized:
            return None
        if kind is Kind.TOY and not self._is_sample_data(variable, new_text):
            return f"{variable.name} looks like a real constant, not sample data"
        if kind is Kind.LITERAL and has_fixed_meaning(variable.name):
            return f"{variable.name} looks like a real value, not a placeholder"
        if kind in (Kind.INPUT, Kind.TOY) and self._exhausts_iterator(variable, new_text):
            return f"The snippet would use up {new_text}"
        if self._may_come_from_star_import(variable, kind, new_text):
            return f"A star import may define {new_text if kind is Kind.RESULT else variable.name}"
        effect = None if kind is Kind.RESULT else self._get_effect(variable)
        if effect and not is_evident_target(self._snippet, variable, effect, new_text):
            return f"The snippet would {effect.value} {new_text}"
        return None

    @cached_property
    def _effects(self) -> dict[str, Effect]:
        return find_effects(self._snippet.code)

    def _get_effect(self, variable: Variable) -> Effect | None:
        module = parse_ast(f"_ = ({variable.name})") if variable.is_literal else None
        effect = self._effects.get(ast.unparse(module).removeprefix("_ = ") if module else variable.name)
        is_reassigned = any(
            self._discards_value(o) for o in variable.occurrences[1:] if o.role == Role.ASSIGN
        )
        return effect or (Effect.CONSUME if is_reassigned else None)

    def _discards_value(self, write: Occurrence) -> bool:
        """Return whether `write` is an unconditional assignment of a value that depends on no variable."""
        *_, statement, _ = iter_ancestors(write.link)
        words = re.findall(r"\b\w+\b(?!\()", self._snippet.code[write.end : statement.end_byte])
        is_assignment = statement.type == "expression_statement"
        return is_assignment and self._snippet.variables.keys().isdisjoint(words)

    def _exhausts_iterator(self, variable: Variable, new_text: str) -> bool:
        """Return whether the snippet reads an iterator to its end, and later code iterates over it too."""
        snippet = self._snippet
        symbol = snippet.context.find_symbol(new_text)
        if not symbol or not symbol.binding or not _ITERATOR.match(snippet.file.text, symbol.binding.end):
            return False
        read = snippet.flow.find_next_read(symbol)
        return (
            read is not None
            and is_used_as_collection(snippet.file.text, read.link)
            and any(is_used_as_collection(snippet.code, o.link) for o in variable.occurrences)
            and not re.search(r"\b(?:break|seek)\b", snippet.code)
        )

    def _is_sample_data(self, variable: Variable, new_text: str) -> bool:
        snippet = self._snippet
        assert variable.sample
        literals = snippet.literals_by_sample.get(variable, ())
        if variable.name != new_text and is_lookup_table(
            snippet.analysis, variable.sample, variable.occurrences
        ):
            return False
        if variable.name == new_text and self._repeats_assignment(variable):
            value = snippet.analysis.get_source(variable.sample)
            return has_example_values(value) or any(map(snippet.is_placeholder, literals))
        return is_demonstration(snippet.analysis, variable.name, variable.sample, new_text) or any(
            map(snippet.is_placeholder, literals)
        )

    def _repeats_assignment(self, variable: Variable) -> bool:
        """Return whether the user has used a value of the same form, so the paste may set the next one."""
        snippet = self._snippet
        symbol = snippet.context.find_symbol(variable.name)
        if not (variable.sample and symbol and symbol.binding and symbol.before and symbol.before[-1].reads):
            return False
        assignment = symbol.binding.link.parent
        if not assignment or assignment.type != "assignment":
            return False
        own, pasted = assignment.node.children[-1], get_assigned_value(variable.sample)
        if own.type == pasted.type == "call":
            return snippet.file.get_source(own.children[0]) == snippet.analysis.get_source(pasted.children[0])
        return own.type == pasted.type

    def _may_come_from_star_import(self, variable: Variable, kind: Kind, new_text: str) -> bool:
        snippet = self._snippet
        if not snippet.external.has_opaque_star:
            return False
        words, new_words = get_specific_words(variable.name) - EXAMPLE_SUBJECTS, get_specific_words(new_text)
        if kind is Kind.RESULT:
            symbol = snippet.context.find_symbol(new_text)
            is_unbound = symbol is not None and symbol.origin == Origin.EXPECTED
            return is_unbound and bool(new_words) and words.isdisjoint(new_words)
        is_unbound = variable.name.isidentifier() and not snippet.context.find_symbol(variable.name)
        return kind is Kind.INPUT and is_unbound and bool(words) and not words <= new_words

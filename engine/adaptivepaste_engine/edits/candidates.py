"""Filter a predictor's distribution down to the candidates that a slot can safely take."""

import re
from collections.abc import Container, Mapping
from itertools import islice

from ..analysis.slots import Slot, SlotKind
from ..analysis.snippet import Snippet, Variable
from ..prediction.predictor import CandidateDistribution
from .assignment import NO_NAME
from .clashes import must_be_renamed
from .edit import Kind
from .safety import replaces_sample, validate_rename

_MAX_CANDIDATES = 8
_MIN_PROBABILITY = 1e-4
_MIN_CLAIM = 0.5
_CLASS_NAME = re.compile(r"_?[A-Z]+[a-z]\w*")


def filter_distributions(
    snippet: Snippet, distributions: Mapping[str, CandidateDistribution]
) -> dict[str, dict[str, float]]:
    """Filter each distribution. Sample data and its parts point at the same candidates; the parts yield."""
    filtered: dict[str, dict[str, float]] = {}
    claimed: dict[str, dict[str, float]] = {}
    # A sample comes after the variables that it reads, and literals come after all variables.
    for text in [*reversed(snippet.variables), *(t for t in distributions if t not in snippet.variables)]:
        sample = snippet.sample_by_part.get(text)
        claims = claimed.get(sample.name, {}) if sample else {}
        if any(p >= _MIN_CLAIM and name in snippet.expected_names for name, p in claims.items()):
            claims = {}  # The variable becomes the result, so its statement stays and needs the user's value.
        # `set(my_list)` may be sample data or real code, so a variable yields only to a likely claim.
        excluded = {name for name, p in claims.items() if p >= _MIN_CLAIM or text not in snippet.variables}
        filtered[text] = _filter_distribution(snippet, distributions[text], excluded)
        claimed[text] = filtered[text] | {name: claims[name] for name in excluded}
    return {text: filtered[text] for text in distributions}


def _filter_distribution(
    snippet: Snippet, distribution: CandidateDistribution, excluded: Container[str]
) -> dict[str, float]:
    """Return the probability of each final text of the slot. `NO_NAME` stands for a fresh name.

    The probability of an unsafe or `excluded` candidate counts as "no counterpart", so that ruling out the
    best candidate never makes a poor one look certain.
    """
    slot, probabilities = distribution.slot, distribution.probabilities
    variable = snippet.replaceable[slot.text]
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    likely = (text for text in ranked if snippet.is_anonymized or probabilities[text] >= _MIN_PROBABILITY)
    safe = (t for t in likely if t != slot.text and t not in excluded and classify_wiring(snippet, slot, t))
    filtered = {text: probabilities[text] for text in islice(safe, _MAX_CANDIDATES)}
    if snippet.is_anonymized:  # Every mask gets some name, so the remaining outcomes are renormalized.
        return filtered | {NO_NAME: max(distribution.no_counterpart, 1e-9)}
    remainder = max(1 - sum(filtered.values()), 1e-9)
    if not snippet.find_overwritten(variable):
        return filtered | {slot.text: remainder}
    kept = 0 if must_be_renamed(snippet, variable) else min(probabilities.get(slot.text, 0), remainder)
    return filtered | {slot.text: kept, NO_NAME: remainder - kept}


def classify_wiring(snippet: Snippet, slot: Slot, new_text: str) -> Kind | None:
    """Return the kind of edit that wires `slot` to `new_text`, or None if that is unsafe or meaningless."""
    variable = snippet.replaceable[slot.text]
    if variable.is_inner or validate_rename(snippet, variable, new_text):
        return None
    if snippet.is_anonymized:
        if new_text.isidentifier() and not snippet.context.find_symbol(new_text):
            return None
        return Kind.RESULT if new_text in snippet.expected_names else Kind.INPUT
    is_sample = replaces_sample(snippet, variable, new_text)
    if not (variable.needs_value or is_sample):
        return Kind.RESULT if new_text != slot.text and snippet.is_expected(new_text) else None
    if (not is_sample and _is_used_as_defined(snippet, variable)) or not _is_same_category(
        snippet, variable, new_text
    ):
        return None
    if slot.is_literal:
        return Kind.KEY if slot.kind is SlotKind.KEY else Kind.LITERAL
    return Kind.TOY if is_sample else Kind.INPUT


def _is_same_category(snippet: Snippet, variable: Variable, new_text: str) -> bool:
    """Return False if the wiring would turn a class into a variable, or data into a class or function."""
    symbol = snippet.context.find_symbol(new_text) if new_text.isidentifier() else None
    is_class, is_new_class = (_CLASS_NAME.fullmatch(name) is not None for name in (variable.name, new_text))
    if not symbol or symbol.is_variable:
        return is_new_class or not (is_class and variable.is_called)
    if variable.is_literal or not variable.needs_value:  # It is data, which only an import can be too.
        return symbol.is_imported and not is_new_class
    return is_class == is_new_class or (variable.is_called and not is_class)


def _is_used_as_defined(snippet: Snippet, variable: Variable) -> bool:
    """Return whether `variable` names a module, class or function of the file, and is used as one."""
    symbol = None if variable.is_literal else snippet.context.find_symbol(variable.name)
    if not symbol or symbol.is_variable or snippet.is_undefined(variable):
        return False
    has_attribute = any(o.link.parent and o.link.parent.type == "attribute" for o in variable.occurrences)
    return variable.is_called or (has_attribute and (symbol.is_imported or symbol.name[0].isupper()))

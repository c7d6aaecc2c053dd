"""Choose new names for variables, in the file's casing and distinct from its names."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import count, islice

from ..analysis.context import BUILTINS
from ..analysis.scopes import Analysis, Role
from ..analysis.snippet import Snippet, Variable
from ..text.words import get_name_words, is_mostly_camel_case, to_camel_case, to_snake_case
from .safety import validate_rename

_MAX_SUGGESTIONS = 4
_NUMBERED_NAME_PROBABILITY = 1e-3
_MAX_PREDICTED_VARIABLES = 16  # Further variables get numbered names, which bounds the time of a huge paste.


def choose_fresh_names(
    snippet: Snippet,
    variables: list[Variable],
    suggest_names: Callable[[Variable], Mapping[str, float]],
    wired_names: Collection[str],
) -> dict[Variable, dict[str, float]]:
    """Return safe names with their probabilities for each variable. Other slots take `wired_names`."""
    if not variables:
        return {}
    context, file = snippet.context, snippet.file
    apply_casing = make_casing_converter(file)
    # A name that resolves a clash should not look like any other name in the file.
    taken = set() if snippet.is_anonymized else {*re.findall(r"\w+", f"{file.text} {snippet.code}")}

    def is_available(variable: Variable, name: str) -> bool:
        if name in taken or name in BUILTINS or name in snippet.variables or name in wired_names:
            return False
        is_known = variable.outer_occurrences and context.find_symbol(name)
        return name.isidentifier() and not is_known and not validate_rename(snippet, variable, name)

    def is_unused(name: str) -> bool:
        return not (name in taken or name in snippet.analysis.by_name or context.find_symbol(name))

    fresh_names = {}
    for index, variable in enumerate(variables):
        suggested = suggest_names(variable) if index < _MAX_PREDICTED_VARIABLES else {}
        if not snippet.is_anonymized:
            suggested = _prefer_descriptive_names(variable.name, suggested)
        cased = ((apply_casing(name), probability) for name, probability in suggested.items())
        names = dict(islice((pair for pair in cased if is_available(variable, pair[0])), _MAX_SUGGESTIONS))
        stem, first_number = ("value", 2 + index) if snippet.is_anonymized else (variable.name, 2)
        numbered = (f"{stem}{number}" for number in count(first_number))
        names.setdefault(next(filter(is_unused, numbered)), _NUMBERED_NAME_PROBABILITY)
        if not snippet.is_anonymized:  # Two clashes must not compete for one name.
            taken.add(max(names, key=names.__getitem__))
        fresh_names[variable] = names
    return fresh_names


def make_casing_converter(file: Analysis) -> Callable[[str], str]:
    """Return a function that spells a snake_case name as `file` would."""
    file_names = {o.name for o in file.occurrences if o.role in (Role.ASSIGN, Role.PARAMETER)}
    is_camel_case = is_mostly_camel_case(file_names)
    spellings = {to_snake_case(name): name for name in sorted(file_names)}
    return lambda name: spellings.get(name, to_camel_case(name) if is_camel_case else name)


def _prefer_descriptive_names(old_name: str, suggested: Mapping[str, float]) -> dict[str, float]:
    """Favour names that say at least as much as `old_name`, and keep a constant's upper case."""
    weighted = {
        name.upper() if old_name.isupper() and len(old_name) > 1 else name: probability
        * (0.05 if len(name) < min(len(old_name), 3) or name.startswith("_") else 1)
        * (3 if {*get_name_words(old_name)} & {*get_name_words(name)} else 1)
        for name, probability in suggested.items()
    }
    return dict(sorted(weighted.items(), key=lambda item: -item[1]))

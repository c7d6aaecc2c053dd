"""The snippet's side of the wiring network's input: each slot's usages, with all slot names hidden."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...analysis.context import File
from ...analysis.scopes import Analysis, Occurrence, Role
from ...analysis.slots import CONTAINER_TYPES, Slot, SlotKind
from ...analysis.syntax import iter_ancestors
from ...text.words import singularize, split_words
from ..usage.extraction import UsageExtractor
from ..usage.variables import VariableUsages

MAX_SLOTS_PER_SAMPLE = 12
_MAX_OCCURRENCES = 16
_MIN_STRING_LETTERS = 3
_LETTER = re.compile(r"[^\W\d]")
_NAME = re.compile(r"(?<![\w.])\w+")


class DescribedSnippet(NamedTuple):
    code: str
    variables: Mapping[Slot, VariableUsages]
    """Literals are described as variables that are read."""
    lines: list[str]
    """With `$` for each slot's name."""
    line_stems: list[set[str]]
    stems: set[str]


def is_open(slot: Slot) -> bool:
    """Return whether to score `slot`. A number or very short string must be assigned at the top level."""
    if slot.kind is not SlotKind.LITERAL:
        return not slot.text.endswith("__")  # Every object has attributes such as `__dict__`.
    link = slot.links[0]
    if slot.text == "'__main__'":
        return False
    if link.type in CONTAINER_TYPES:
        return True
    if link.type == "string" and len(_LETTER.findall(slot.text)) >= _MIN_STRING_LETTERS:
        return True
    ancestor_types = [node.type for node in iter_ancestors(link.parent)]
    return ancestor_types[:1] == ["assignment"] and ancestor_types[2:] == ["module"]


def describe_snippet(
    snippet: Analysis, slots: Sequence[Slot], file: File, signatures: Mapping[str, list[str]]
) -> DescribedSnippet:
    """`signatures` are those of the functions in `file`."""
    hidden_names = {slot.text for slot in slots if not slot.is_literal}
    external_names = {o.name for o in snippet.occurrences if o.owner is None or o.role is Role.IMPORT}
    fixed_names = (file.fixed_names | external_names) - hidden_names
    extractor = UsageExtractor(snippet, fixed_names, signatures, hidden_names)
    names_by_span = {(o.start, o.end): o for o in snippet.occurrences}
    variables = {}
    for slot in slots:
        occurrences = [
            names_by_span.get(span := link.node.byte_range)
            or Occurrence(slot.text, *span, Role.READ, snippet.module, link, order=0)
            for link in slot.links[:_MAX_OCCURRENCES]
        ]
        variables[slot] = VariableUsages(occurrences, [*map(extractor.extract, occurrences)])
    lines = _NAME.sub(lambda match: "$" if match[0] in hidden_names else match[0], snippet.text).split("\n")
    line_stems = [{*map(singularize, split_words(line))} for line in lines]
    return DescribedSnippet(snippet.text, variables, lines, line_stems, set().union(*line_stems))

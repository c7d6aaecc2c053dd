"""Encode a masked variable, and the fillers that its name may copy, as the naming network's input."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property

from ...analysis.context import Context, get_scope_name
from ...analysis.scopes import Analysis, Occurrence, Role
from ...text.words import format_mask, get_name_words, is_mask, singularize, split_words, to_snake_case
from ..bags import EncodedSample, clip_to_bytes, hash_name, hash_word
from ..usage.extraction import HintKind, UsageExtractor
from ..usage.similarity import UsageGroups, measure_similarity
from ..usage.variables import COUNTS_PER_VARIABLE, VariableUsages, hash_hints

# A filler's source is a kind of hint, or one of these.
_SAME_LINE, _OTHER_LINE, _SCOPE_NAME, _SOURCE_COUNT = range(len(HintKind), len(HintKind) + 4)
_VARIANT_COUNT = 8

BAGS_PER_VARIABLE = 5
COUNTS_PER_NEW_VARIABLE = COUNTS_PER_VARIABLE + 1
COUNTS_PER_FILLER = 8 + _SOURCE_COUNT + _VARIANT_COUNT

_FIRST_MASK_NUMBER = 1000
_MAX_INDEX = 16
_OCCURRENCE_WINDOW = 1500  # On each side of the cursor.
_MAX_COMPARED_BINDINGS = 200
_MAX_FILE_FILLERS, _MAX_SNIPPET_FILLERS = 20, 36
_MAX_LINES = 8
_NAME = re.compile(r"[A-Za-z_]\w{2,30}")
_STOP_WORDS = {
    *("self", "for", "not", "and", "the", "None", "True", "False"),
    *("return", "else", "with", "try", "except"),
}


def format_naming_mask(index: int) -> str:
    """Return the mask of the `index`th variable to be named. Its number is a feature too."""
    return format_mask(_FIRST_MASK_NUMBER + index)


class NamingEncoder:
    def __init__(
        self, snippet: Analysis, fixed_names: Container[str], context: Context, file_extractor: UsageExtractor
    ) -> None:
        """In `snippet`, the variables to be named are spelled by `format_naming_mask`."""
        self._snippet, self._context, self._file_extractor = snippet, context, file_extractor
        masks = {*filter(is_mask, snippet.by_name)}
        self._extractor = UsageExtractor(snippet, fixed_names, file_extractor.signatures, masks)
        self._lines = snippet.text.split("\n")
        self._scope_name = get_scope_name(context.file.analysis, context.scope)

    def encode_variable(self, index: int) -> tuple[EncodedSample, list[str]] | None:
        """Return the sample and its fillers, of which the first is empty. None if the mask does not occur."""
        if not (occurrences := self._snippet.by_name.get(format_naming_mask(index))):
            return None
        variable = VariableUsages(occurrences, [*map(self._extractor.extract, occurrences)])
        source_counts = self._find_snippet_fillers(variable)
        fillers = ["", *dict.fromkeys([*self._find_file_fillers(variable), *source_counts])]
        counts, usages, extract = [], [], self._file_extractor.extract
        for filler in fillers:
            namesakes = self._file_variables.get(filler, [])
            writes, reads = [o for o in namesakes if o.writes], [o for o in namesakes if not o.writes]
            usages.append(UsageGroups([*map(extract, writes[:4])], [*map(extract, reads[:4])]))
            counts.append(
                [
                    len(writes),
                    len(reads),
                    self._context.hole.count_lines_to(writes[0]) + 1 if writes else 0,
                    sum(o.role is Role.PARAMETER for o in writes),
                    sum(o.scope.kind in ("comprehension", "lambda") for o in writes),
                    self._context.find_symbol(filler) is not None,
                    len(get_name_words(filler)),
                    len(filler),
                    *source_counts.get(filler, [0] * (_SOURCE_COUNT + _VARIANT_COUNT)),
                ]
            )
        lines = [self._lines[row].replace("__v", "") for row in sorted(variable.rows)]
        stems = [stem for line in lines for stem in sorted({*map(singularize, split_words(line))})]
        bags = [hash_hints(variable.hints), *variable.hash_paths(), [*map(hash_word, stems[:24])]]
        is_module = self._context.scope.kind == "module"
        arrays = {
            "variables": clip_to_bytes([[*variable.compute_counts(min(index, _MAX_INDEX)), is_module]]),
            "candidates": clip_to_bytes(counts),
            "pairs": clip_to_bytes(measure_similarity([variable], usages) * 100),
        }
        return EncodedSample(
            [*bags, hash_name(self._scope_name)], [*map(hash_name, fillers)], arrays
        ), fillers

    def _find_snippet_fillers(self, variable: VariableUsages) -> dict[str, list[int]]:
        """Return how often each filler comes from each source, then how often it is each variant."""
        sources: list[tuple[int, str]] = [*variable.hints, (_SCOPE_NAME, self._scope_name)]
        own_rows, first_row = variable.rows, variable.usages[0].row
        for row in sorted(range(len(self._lines)), key=lambda row: abs(row - first_row))[:_MAX_LINES]:
            names = _NAME.findall(self._lines[row])[:12]
            source = _SAME_LINE if row in own_rows else _OTHER_LINE
            sources += [(source, name) for name in names if name not in _STOP_WORDS and not is_mask(name)]
        counts = defaultdict[str, list[int]](lambda: [0] * (_SOURCE_COUNT + _VARIANT_COUNT))
        for source, name in sources:
            variant_count = 2 if source in (_SAME_LINE, _OTHER_LINE) else _VARIANT_COUNT
            for variant, filler in _iter_variants(name, variant_count):
                if filler in counts or len(counts) < _MAX_SNIPPET_FILLERS:
                    counts[filler][source] += 1
                    counts[filler][_SOURCE_COUNT + variant] += 1
        return counts

    def _find_file_fillers(self, variable: VariableUsages) -> list[str]:
        """Return the names of the file's variables whose assignments are most similar to `variable`."""
        contexts, scores = {*variable.contexts}, defaultdict[str, int](int)
        for name, binding in self._file_bindings:
            shared = contexts.intersection(self._file_extractor.extract(binding).contexts)
            scores[name] = max(scores[name], len(shared))
        return sorted(scores, key=lambda name: -scores[name])[:_MAX_FILE_FILLERS]

    @cached_property
    def _file_bindings(self) -> list[tuple[str, Occurrence]]:
        writes = {name: [o for o in own if o.writes][:3] for name, own in self._file_variables.items()}
        return [(name, o) for name, own in writes.items() for o in own][:_MAX_COMPARED_BINDINGS]

    @cached_property
    def _file_variables(self) -> dict[str, list[Occurrence]]:
        """The occurrences of the file's variables, nearest first, by their names in snake case."""
        file, hole = self._context.file, self._context.hole
        nearby = file.analysis.occurrences[max(0, hole.first - _OCCURRENCE_WINDOW) : hole.first]
        nearby += file.analysis.occurrences[hole.last + 1 : hole.last + 1 + _OCCURRENCE_WINDOW]
        by_name = defaultdict(list)
        for occurrence in sorted(nearby, key=hole.count_occurrences_to):
            by_name[occurrence.name].append(occurrence)
        return {to_snake_case(name): own for name, own in by_name.items() if name not in file.fixed_names}


def _iter_variants(name: str, count: int) -> Iterator[tuple[int, str]]:
    """Yield the distinct ones among the first `count` variants: `name`, its singular, then parts of it."""
    if not (words := get_name_words(name)):
        return
    singular = (*words[:-1], singularize(words[-1]))
    parts = [words, singular, words[1:], singular[1:], singular[-1:], words[:1], words[:-1], (words[0][0],)]
    texts = [*map("_".join, parts[:count])]
    yield from ((texts.index(text), text) for text in dict.fromkeys(texts) if text.isidentifier())

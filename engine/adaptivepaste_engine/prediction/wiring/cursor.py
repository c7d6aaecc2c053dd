"""The file's side of the wiring network's input: features of the cursor, and of each candidate."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...analysis.context import Context, Origin, Symbol, get_scope_name
from ...analysis.flow import Flow
from ...analysis.mentions import MentionIndex
from ...analysis.scopes import Occurrence, Role
from ...text.words import get_name_stems, singularize, split_words
from ..bags import Bag, hash_feature, hash_name
from ..usage.extraction import HintKind, Usage, UsageExtractor
from ..usage.similarity import UsageGroups
from ..usage.variables import VariableUsages, hash_hints
from .candidates import CandidateFinder

_MAX_NEAR_USAGES = 5  # On each side of the cursor.
_MAX_FAR_USAGES = 12
_MAX_PRECEDING_CHARACTERS = 300
_COMMENT = re.compile(r"#.*")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
_ONE_HOT_ORIGINS = [[origin == other for other in Origin] for origin in Origin]


class EncodedCandidate(NamedTuple):
    """The features of a candidate that do not depend on the snippet."""

    bags: list[Bag]
    counts: list[int]
    usages: UsageGroups


class CursorEncoder:
    """Encodes and caches everything that depends only on the file and the cursor."""

    def __init__(
        self,
        context: Context,
        extractor: UsageExtractor,
        mentions: MentionIndex,
        inherited_attributes: Sequence[str] = (),
    ) -> None:
        """`extractor` and `mentions` belong to the file of `context`, and may be shared between cursors."""
        self.context, self.extractor = context, extractor
        self.finder = CandidateFinder(context, mentions, inherited_attributes)
        self._flow = Flow(context)
        self._candidates: dict[Symbol, EncodedCandidate] = {}

        analysis, hole, scope = context.file.analysis, context.hole, context.scope
        offset = hole.link.node.start_byte
        preceding = analysis.text[max(0, offset - 2 * _MAX_PRECEDING_CHARACTERS) : offset]
        lines = (
            preceding.replace("\r", "").replace("\t", "    ")[-_MAX_PRECEDING_CHARACTERS:].split("\n")[-3:]
        )
        self._comment_stems = _find_stems(_COMMENT.findall("\n".join(lines)))
        self._prefix_names = _IDENTIFIER.findall(lines[-1])[-3:]  # Such as `total` in `total = <cursor>`.
        self._prefix_stems = _find_stems(self._prefix_names)
        self._scope_name = get_scope_name(analysis, scope)

        statements = context.enclosing_statements
        following = analysis.occurrences[hole.last + 1 : hole.last + 9]
        following = [o for o in following if o.start < scope.node.end_byte]
        self.bags = [
            hash_name(self._scope_name),
            hash_hints((HintKind.ALIAS, name) for name in self._prefix_names),
            [hash_feature(f"in{depth}{node.type}") for depth, node in enumerate(statements[:3])],
        ]
        self.counts = [
            scope.kind == "module",
            len(statements),
            len(following),
            hole.count_lines_to(following[0]) if following else 0,
            hole.rows.start - scope.node.start_point.row,
        ]

    def encode_candidate(self, symbol: Symbol) -> EncodedCandidate:
        if symbol not in self._candidates:
            before, after, namesakes = symbol.before, symbol.after, self._find_namesakes(symbol)
            sampled = [symbol.binding] if symbol.binding else []
            sampled += before[-2:] + after[:2] or symbol.outside[-2:]
            variable = VariableUsages(sampled, self._extract(sampled))
            far = sorted(symbol.outside + namesakes, key=self.context.hole.count_occurrences_to)
            self._candidates[symbol] = EncodedCandidate(
                [hash_name(symbol.name), hash_hints(variable.usages[0].hints), *variable.hash_paths()],
                self._count_data_flow(symbol, len(namesakes)) + self._count_spelling(symbol.name),
                UsageGroups(
                    self._extract(before[-_MAX_NEAR_USAGES:] + after[:_MAX_NEAR_USAGES]),
                    self._extract(far[:_MAX_FAR_USAGES]),
                    min(len(before), _MAX_NEAR_USAGES),
                ),
            )
        return self._candidates[symbol]

    def _extract(self, occurrences: list[Occurrence]) -> list[Usage]:
        """On the cursor's lines a usage is empty, since in training it would reveal the removed code."""
        hidden_rows, extract = self.context.hole.rows, self.extractor.extract
        usages = map(extract, occurrences)
        return [Usage(usage.row, [], [], []) if usage.row in hidden_rows else usage for usage in usages]

    def _find_namesakes(self, symbol: Symbol) -> list[Occurrence]:
        """Return the occurrences of other variables that have the name of `symbol`."""
        own, hole = {*symbol.occurrences}, self.context.hole
        occurrences = self.context.file.analysis.by_name.get(symbol.name, ())
        return [o for o in occurrences if o not in own and not hole.first <= o.order <= hole.last]

    def _count_data_flow(self, symbol: Symbol, namesake_count: int) -> list[int]:
        """Zero means that there is no such occurrence, so distances and depths count from one."""
        flow, hole = self._flow, self.context.hole
        before, after, outside, binding = symbol.before, symbol.after, symbol.outside, symbol.binding
        reads_before, reads_after, reads_outside = (
            [o for o in g if not o.writes] for g in (before, after, outside)
        )
        previous, following = before[-1] if before else None, after[0] if after else None
        previous_read = reads_before[-1] if reads_before else None
        # Without this estimate, a variable that only unparsed code reads would look unused.
        is_shared = binding is not None and binding.scope.kind in ("module", "class")
        unparsed_count = self.context.file.analysis.unread_text.count(symbol.name) if is_shared else 0
        block_depths = [flow.get_block_depth(o) if o else None for o in (previous, following, binding)]
        header_depths = [depth for depth in map(flow.get_header_depth, before[-4:]) if depth is not None]
        return [
            *_ONE_HOT_ORIGINS[symbol.origin],
            len(reads_before),
            len(before) - len(reads_before),
            len(reads_after),
            len(after) - len(reads_after),
            len(reads_outside) + unparsed_count,
            len(outside) - len(reads_outside),
            namesake_count,
            *[hole.count_lines_to(o) + 1 if o else 0 for o in (previous, following, binding, previous_read)],
            *[hole.count_occurrences_to(o) if o else 0 for o in (previous, following)],
            *[0 if depth is None else depth + 1 for depth in block_depths],
            bool(previous and previous.writes),
            bool(following and following.writes),
            bool(previous and flow.is_in_other_branch(previous)),
            bool(following and flow.is_in_other_branch(following)),
            bool(following and flow.is_deferred(following)),
            bool(binding and binding.role is Role.PARAMETER),
            not symbol.is_variable,
            bool(binding and flow.get_header_depth(binding) is not None),
            min(header_depths, default=-1) + 1,
            flow.has_value(symbol),
            flow.find_next_read(symbol) is not None,
            any(o.writes and flow.dominates(o) for o in before[:-9:-1]),
            bool(before) and before[0].role is Role.DECLARE,
            any(o.is_called for o in before[-2:] + after[:2]),
            min(map(hole.count_lines_to, symbol.occurrences[-40:])) + 1,
        ]

    def _count_spelling(self, text: str) -> list[int]:
        stems, is_key = get_name_stems(text), text[0] == "'"
        nearby_stems = self._comment_stems, get_name_stems(self._scope_name), self._prefix_stems
        return [
            *[sum(map(group.__contains__, stems)) for group in nearby_stems],
            len(stems),
            len(text),
            is_key,
            not is_key and text[-1] in ")]",
            text[-1] == ")",
            text.count("."),
            text.startswith("self."),
            text.rpartition(".")[2] in self._prefix_names,
            bool(self._prefix_names),
        ]


def _find_stems(texts: list[str]) -> set[str]:
    return {singularize(word) for text in texts for word in split_words(text)}

"""Encode all the usages of one variable as bags and counts."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, starmap
from typing import NamedTuple

from ...analysis.scopes import Occurrence, Role
from ...text.words import get_name_stems
from ..bags import Bag, hash_feature, hash_word
from .extraction import Hint, HintKind, Usage

COUNTS_PER_VARIABLE = 12
_MAX_HINT_FEATURES = 32
_MAX_PATH_FEATURES = 64


class VariableUsages(NamedTuple):
    occurrences: list[Occurrence]
    usages: list[Usage]
    """One for each occurrence."""

    @property
    def hints(self) -> list[Hint]:
        return [hint for usage in self.usages for hint in usage.hints]

    @property
    def rows(self) -> set[int]:
        return {usage.row for usage in self.usages}

    @property
    def contexts(self) -> dict[str, None]:
        """An ordered set, so that floating-point sums over it do not depend on the hash seed."""
        return dict.fromkeys(chain.from_iterable(usage.contexts for usage in self.usages))

    def hash_paths(self) -> list[Bag]:
        """Return one bag for the writes and one for the reads."""
        writes: list[str] = []
        reads: list[str] = []
        for occurrence, usage in zip(self.occurrences, self.usages, strict=True):
            (writes if occurrence.writes else reads).extend(usage.paths)
        return [[*map(hash_feature, dict.fromkeys(paths))][:_MAX_PATH_FEATURES] for paths in (writes, reads)]

    def compute_counts(self, index: int) -> list[int]:
        """`index` is the variable's position among those that the network is given."""
        occurrences, first_row = self.occurrences, self.usages[0].row
        write_count = sum(o.writes for o in occurrences)
        return [
            occurrences[0].writes,
            occurrences[-1].writes,
            write_count,
            len(occurrences) - write_count,
            any(o.role == Role.UPDATE for o in occurrences),
            all(o.is_inner for o in occurrences),
            any(o.scope.parent for o in occurrences),
            index,
            first_row,
            max(0, self.usages[-1].row - first_row),
            occurrences[0].link.node.start_point.column,
            any(o.is_called for o in occurrences),
        ]


def hash_hints(hints: Iterable[Hint]) -> Bag:
    return [*dict.fromkeys(chain.from_iterable(starmap(_hash_hint, hints)))][:_MAX_HINT_FEATURES]


@lru_cache(maxsize=8192)
def _hash_hint(kind: HintKind, name: str) -> Bag:
    if not (stems := get_name_stems(name)[-3:]):
        return []
    return [
        hash_feature(f"{kind:d}{stems[-1]}"),
        *map(hash_word, () if kind is HintKind.NEIGHBOUR else stems),
    ]

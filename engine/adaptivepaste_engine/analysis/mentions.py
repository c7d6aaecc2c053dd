"""Find the attribute chains, side-effect-free expressions and keys that a text mentions."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from .scopes import Analysis, Occurrence, Scope
from .slots import is_key, normalize_key
from .syntax import Link

_MAX_EXPRESSION_LENGTH = 56
_CALL = re.compile(r"([\w.]*|[)\]])\s*\((?=(.{0,40}))")
_PURE_CALLEE = re.compile(
    r"|len|str|int|float|abs|repr|type|round|Path|(?:np|numpy)\.(?:array|asarray)|os\.getcwd|os\.path\.\w+"
    # `path` may be the module or a `Path` object, whose other methods write and delete files.
    r"|path\.(?:join\w*|(?:base|dir)name|(?:abs|real|norm|rel)path|splitext"
    r"|exists|is_?(?:file|dir)|with_\w+|resolve)"
    r"|.*\.(?:keys|values|items|[lr]?strip|r?split|splitlines|lower|upper|encode|decode|group|end|tolist|size)"
)
_DICTIONARY_GET = re.compile(
    r"(?![\w.]*(?i:session|client|requests|http|api|redis|conn))[\w.]*\.get\(['\"][\w -]+['\"]"
)
_SIDE_EFFECT = re.compile(r":=|\b(?:await|yield)\b")
_get_start = attrgetter("start")


class MentionKind(Enum):
    CHAIN = auto()
    EXPRESSION = auto()
    KEY = auto()


class Mention(NamedTuple):
    """One occurrence of an attribute chain, expression or key."""

    start: int
    end: int
    text: str
    kind: MentionKind
    scope: Scope
    names: Sequence[Occurrence]
    """The names that it reads, in source order."""
    link: Link


class MentionIndex:
    """Everything is computed on first use."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._mentions_by_root: dict[Occurrence, list[Mention]] = {}

    @cached_property
    def names(self) -> list[Occurrence]:
        """In source order."""
        return sorted(self.analysis.occurrences, key=_get_start)

    @cached_property
    def keys(self) -> list[Mention]:
        """The short strings that are used as dictionary keys or column names, in source order."""
        keys = (
            Mention(*link.node.byte_range, text, MentionKind.KEY, scope, (), link)
            for link, scope in self.analysis.constants
            if (text := normalize_key(self.analysis.get_source(link.node))) and is_key(self.analysis, link)
        )
        return sorted(keys, key=_get_start)

    def find_names(self, start: int, end: int) -> list[Occurrence]:
        """Return the names that begin at an offset from `start` up to `end`."""
        first, stop = (bisect_left(self.names, offset, key=_get_start) for offset in (start, end))
        return self.names[first:stop]

    def find_mentions(self, root: Occurrence) -> list[Mention]:
        """Return each chain and side-effect-free expression that starts with `root`, shortest first."""
        if root not in self._mentions_by_root:
            self._mentions_by_root[root] = [*self._iter_mentions(root)]
        return self._mentions_by_root[root]

    def _iter_mentions(self, root: Occurrence) -> Iterator[Mention]:
        link, kind = root.link, MentionKind.CHAIN
        while link.parent and (node_type := link.parent.type) in ("attribute", "subscript", "call"):
            link = link.parent
            start, end = link.node.byte_range
            if start != root.start or end - start > _MAX_EXPRESSION_LENGTH:
                return
            text = self.analysis.text[start:end]
            if "\n" in text or (node_type != "attribute" and not _is_pure(text)):
                return
            if node_type != "attribute":
                kind = MentionKind.EXPRESSION
            if not link.parent or link.parent.type != "call":
                names = [root] if kind is MentionKind.CHAIN else self.find_names(start, end)
                yield Mention(start, end, text, kind, root.scope, names, link)


def slice_around[T: (Occurrence, Mention)](items: list[T], offset: int, count: int) -> list[T]:
    """Return up to `count` of the `items`, which are sorted by offset, on each side of `offset`."""
    middle = bisect_left(items, offset, key=_get_start)
    return items[max(middle - count, 0) : middle + count]


def _is_pure(expression: str) -> bool:
    """Return whether `expression` has no side effects: its only calls are to known pure functions."""
    return not _SIDE_EFFECT.search(expression) and all(
        _PURE_CALLEE.fullmatch(callee) or _DICTIONARY_GET.match(f"{callee}({arguments}")
        for callee, arguments in _CALL.findall(expression)
    )

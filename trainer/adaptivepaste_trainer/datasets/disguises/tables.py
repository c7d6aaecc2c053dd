"""Count which names and literals the corpus has in each syntactic usage. Disguises are drawn from these."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from keyword import iskeyword
from pathlib import Path
from typing import TypedDict
from zlib import crc32

from adaptivepaste_engine.analysis.chains import RECEIVERS
from adaptivepaste_engine.analysis.context import BUILTINS
from adaptivepaste_engine.analysis.scopes import Role, analyze_scopes
from adaptivepaste_engine.analysis.slots import find_literal_slots
from adaptivepaste_engine.text.atomic import write_atomically
from adaptivepaste_engine.text.words import split_words

from ... import corpus
from .usages import describe_usage
from .written import WrittenPaste, read_written_pastes

_MAX_FILE_CHARACTERS = 60_000
_MAX_SOURCE_CHARACTERS = 200_000
_MAX_LITERAL_LENGTH = 64
_MIN_COMMON_COUNT = 12
_WRITTEN_TOPIC_WEIGHT = 3
"""A topic of written pastes counts as this many repositories, since its names are those of answers."""
_ALIAS = re.compile(r"""\b([a-zA-Z]\w*+)(?: ?= ?|['"]: )(?:\w++\.)*+([a-zA-Z]\w*+)[,)}\n]""", re.ASCII)
_BINDING_TYPES = ("assignment", "keyword_argument", "default_parameter")


class Tables(TypedDict):
    """Counts are numbers of sources, so that no single repository dominates."""

    names: dict[str, list[tuple[str, int]]]
    literals: dict[str, list[tuple[str, int]]]
    """By usage, and by `name WORD` for literals assigned to a name that ends in that word."""
    synonyms: dict[str, list[tuple[str, int]]]
    """By the last word of a name, the other names that hold its value, as in `f(filename=path)`."""
    literal_share: dict[str, float]
    """By usage, the share of values that are literals and not names."""
    common_attributes: list[str]
    imported_names: list[str]
    """Names that are more often imported than assigned."""


@dataclass
class SourceCounts:
    names: set[tuple[str, str]] = field(default_factory=set)
    literals: set[tuple[str, str]] = field(default_factory=set)
    synonyms: set[tuple[str, str]] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)


def get_last_word(name: str) -> str:
    return next((word for word in reversed(split_words(name)) if not word.isdigit()), "")


def load_tables(corpus_directory: Path, cache_path: Path) -> Tables:
    """Read the tables from `cache_path`, after building them if that file does not exist."""
    if not cache_path.exists():
        write_atomically(cache_path, json.dumps(_build_tables(corpus_directory)).encode())
    tables: Tables = json.loads(cache_path.read_bytes())
    return tables


def _build_tables(corpus_directory: Path) -> Tables:
    """Count the training repositories, their tests, and the written pastes of the training split."""
    splits = ("train", corpus.TRAIN_TESTS)
    repositories = [path for split in splits for path in corpus.list_repositories(corpus_directory, split)]
    with ProcessPoolExecutor() as pool:
        sources = [*pool.map(_count_repository, repositories)]
    for _, pastes in groupby(read_written_pastes("train"), lambda paste: paste.topic):
        sources += [_count_topic([*pastes])] * _WRITTEN_TOPIC_WEIGHT
    return merge_counts(sources)


def _count_topic(pastes: list[WrittenPaste]) -> SourceCounts:
    counts = count_source(paste.clipboard for paste in pastes)
    pairs = ((old, new.rpartition(".")[2]) for paste in pastes for old, new in paste.names.items())
    counts.synonyms.update(iter_synonyms(pairs))
    return counts


def _count_repository(repository: Path) -> SourceCounts:
    files = sorted(corpus.read_files(repository), key=lambda file: crc32(file.path.encode()))
    return count_source(file.text for file in files)


def count_source(texts: Iterable[str]) -> SourceCounts:
    """Count the first files of one source: a repository's code, its tests, or a topic of written pastes."""
    counts, remaining = SourceCounts(), _MAX_SOURCE_CHARACTERS
    for text in texts:
        if remaining > 0 and len(text) <= _MAX_FILE_CHARACTERS:
            remaining -= len(text)
            _count_file(text, counts)
    return counts


def _count_file(text: str, counts: SourceCounts) -> None:
    analysis = analyze_scopes(text)
    counts.attributes.update(a or b for a, b in re.findall(r"\.(\w+)|\b(\w+)\(", text))
    counts.imported.update(o.name for o in analysis.occurrences if o.role == Role.IMPORT)
    fixed = {*BUILTINS, *RECEIVERS, "_", *(o.name for o in analysis.occurrences if o.role >= Role.DEFINE)}
    counts.synonyms.update(iter_synonyms(pair for pair in _ALIAS.findall(text) if pair[1] not in fixed))
    for o in analysis.occurrences:
        if o.name not in fixed and o.name.isascii():
            counts.names.add((describe_usage(text, o.link), o.name))
    for slot in find_literal_slots(analysis):
        if len(slot.text) <= _MAX_LITERAL_LENGTH and slot.text.isascii() and "\n" not in slot.text:
            for link in slot.links:
                counts.literals.add((describe_usage(text, link), slot.text))
                if link.parent and link.parent.type in _BINDING_TYPES:
                    target = analysis.get_source(link.parent.node.children[0])
                    counts.literals.add((f"name {get_last_word(target)}", slot.text))


def iter_synonyms(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Yield the last word of each name with the other name of its pair, unless they end in the same word."""
    for pair in pairs:
        first, second = map(get_last_word, pair)
        if first != second and all(name.isidentifier() and not iskeyword(name) for name in pair):
            yield from ((first, pair[1]), (second, pair[0]))


def merge_counts(sources: Iterable[SourceCounts]) -> Tables:
    names, literals, synonyms = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    attributes, imported, variables = Counter[str](), Counter[str](), Counter[str]()
    for counts in sources:
        for table, pairs in (names, counts.names), (literals, counts.literals), (synonyms, counts.synonyms):
            for usage, text in sorted(pairs):
                table[usage][text] += 1
        attributes.update(counts.attributes)
        imported.update(counts.imported)
        variables.update({name for _, name in counts.names})
    frequent = {usage: counter for usage, counter in literals.items() if len(counter) >= 3}
    return Tables(
        names={usage: counter.most_common(150) for usage, counter in names.items() if len(counter) >= 4},
        literals={usage: counter.most_common(300) for usage, counter in frequent.items()},
        synonyms={word: counter.most_common(40) for word, counter in synonyms.items()},
        literal_share={
            usage: c.total() / (c.total() + names[usage].total()) for usage, c in frequent.items()
        },
        common_attributes=sorted(name for name, count in attributes.items() if count >= _MIN_COMMON_COUNT),
        imported_names=sorted(name for name, count in imported.items() if count > max(variables[name], 1)),
    )

"""Compare the spelling of two names."""

from functools import lru_cache

from ...text.words import get_name_stems, get_name_words, singularize

SPELLING_SCORE_COUNT = 10
_COLLECTION_WORDS = ("list", "lst", "arr", "array", "seq")


@lru_cache(maxsize=16384)
def compare_spelling(old_name: str, new_name: str) -> list[int]:
    """Return SPELLING_SCORE_COUNT percentages."""
    old, new = get_name_stems(old_name) or (old_name,), get_name_stems(new_name) or (new_name,)
    shared_count = len({*old}.intersection(new))
    pairs = [(a, b) if len(a) < len(b) else (b, a) for a in old for b in new]
    is_old_plural, is_new_plural = _is_plural(old_name), _is_plural(new_name)
    scores = [
        old == new,
        shared_count / len(old),
        shared_count / len(new),
        old[-1] == new[-1],
        any(short[0] == long[0] and _is_abbreviation(short, long) for short, long in pairs),
        any(len(short) > 2 and short in long for short, long in pairs),
        "".join(old) in (new[-1][0], new[0][0], "".join([stem[0] for stem in new])),
        is_old_plural == is_new_plural,
        is_old_plural and is_new_plural,
        old_name.isupper() and new_name.isupper(),
    ]
    return [int(100 * score) for score in scores]


@lru_cache(maxsize=1024)
def _is_plural(name: str) -> bool:
    return any(singularize(word) != word or word in _COLLECTION_WORDS for word in get_name_words(name)[-1:])


def _is_abbreviation(short: str, long: str) -> bool:
    """Return whether `short` is a subsequence of `long`, as `cfg` is of `config`."""
    letters = iter(long)
    return 1 < len(short) < len(long) and all(letter in letters for letter in short)

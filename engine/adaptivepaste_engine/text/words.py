"""Identifier subtokens: splitting, singular forms and casing conventions."""

import re
from collections.abc import Iterable
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_CAMEL_CASE = re.compile(r"[a-z][a-z\d]*(?:[A-Z][a-z\d]*)+")
_SNAKE_CASE = re.compile(r"[a-z][a-z\d]*(?:_[a-z\d]+)+")
_MASK = re.compile(r"__v\d+")


def format_mask(number: int) -> str:
    """Return the mask of an anonymized variable, in the format of the AdaptivePaste paper."""
    return f"__v{number}"


def is_mask(name: str) -> bool:
    return name.startswith("__v") and _MASK.fullmatch(name) is not None


def split_words(text: str) -> list[str]:
    """Return lowercase subtokens: `HTTPRetry_count2` gives http, retry, count, 2."""
    return [*map(str.lower, _WORD.findall(text))]


@lru_cache(maxsize=8192)
def get_name_words(name: str) -> tuple[str, ...]:
    """Return the subtokens of a name, or of the last part of a chain."""
    return tuple(split_words(name.rpartition(".")[2]))


@lru_cache(maxsize=8192)
def get_name_stems(name: str) -> tuple[str, ...]:
    return tuple(map(singularize, get_name_words(name)))


def singularize(word: str) -> str:
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def to_snake_case(name: str) -> str:
    """Convert a camelCase name. Other names are returned unchanged."""
    return "_".join(get_name_words(name)) if _CAMEL_CASE.fullmatch(name) else name


def get_function_label(name: str) -> str:
    """Return code2vec's label for a function: `_getURL` gives `get_url`. Dunder names are unchanged."""
    return name if name.startswith("__") and name.endswith("__") else "_".join(get_name_words(name))


def to_camel_case(name: str) -> str:
    """Convert a snake_case name. Other names are returned unchanged."""
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest)) if _SNAKE_CASE.fullmatch(name) else name


def is_mostly_camel_case(names: Iterable[str]) -> bool:
    return sum(bool(_CAMEL_CASE.fullmatch(name)) - bool(_SNAKE_CASE.fullmatch(name)) for name in names) > 0

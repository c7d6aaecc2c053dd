"""Passwords, tokens and keys, which often parse as a name or an assignment."""

import re

_KNOWN_TOKEN = re.compile(
    r"\b(?:gh[pousr]_|github_pat_|glpat-|[sprk]k[-_](?:live|test|proj|ant)[-_]|sk-|xox[abprs]-|hf_|npm_|pypi-|AIza|eyJ)"
    r"(?=[\w-]{16})[a-z_-]*+[A-Z0-9]|\bA[KS]IA[A-Z0-9]{16}\b|-----BEGIN [A-Z ]*PRIVATE KEY"
)
_CHARACTER_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_MIN_WORD_LENGTH = 16
_MAX_MEAN_RUN_LENGTH = 2.6
SECRET_NAME = re.compile(
    r"pass(?:word|wd|phrase)?$|pwd|secret|token$|(?:api|access|private|auth)_?key", re.IGNORECASE
)


def has_known_token(text: str) -> bool:
    """Return whether `text` contains a credential in the format of a known service."""
    return bool(_KNOWN_TOKEN.search(text))


def has_random_word(text: str) -> bool:
    """Return whether `text` has a long word that alternates between cases and digits, as random ones do."""
    return any(
        len(word) / len(_CHARACTER_RUN.findall(word)) < _MAX_MEAN_RUN_LENGTH
        for word in re.findall(rf"[A-Za-z0-9]{{{_MIN_WORD_LENGTH},}}", text)
    )

"""Input limits, which are checked before anything is parsed."""

import re
from array import array
from dataclasses import dataclass
from itertools import accumulate

from .errors import LimitExceededError, NotPythonError

MAX_NESTING = 100
"""The maximum bracket depth."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL_CHARACTER = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_SAMPLE_LENGTH = 4096
_BRACKET_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_NON_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))


@dataclass(frozen=True)
class Limit:
    subject: str
    """The subject of error messages."""
    lines: int
    characters: int

    def check_text(self, text: str) -> None:
        """Raise a Refusal if `text` is too large, is binary data, or is invalid Unicode."""
        if len(text) > self.characters:
            raise LimitExceededError(
                f"{self.subject} is too large: the limit is {self.characters:,} characters."
            )
        if len(text) > self.lines and _count_lines(text) > self.lines:
            raise LimitExceededError(f"{self.subject} is too long: the limit is {self.lines:,} lines.")
        sample = text[:_SAMPLE_LENGTH]
        if "\0" in text or len(_CONTROL_CHARACTER.findall(sample)) > max(8, len(sample) // 10):
            raise NotPythonError(f"{self.subject} holds binary data, not text.")
        if not text.isascii() and _SURROGATE.search(text):
            raise NotPythonError(f"{self.subject} holds a lone surrogate, which is not valid Unicode.")

    def check_nesting(self, masked: str) -> None:
        if measure_nesting(masked) > MAX_NESTING:
            raise LimitExceededError(
                f"{self.subject} is nested too deeply: the limit is {MAX_NESTING} brackets."
            )


SNIPPET = Limit("The copied text", lines=5_000, characters=500_000)
FILE = Limit("The file", lines=100_000, characters=10_000_000)


def measure_nesting(masked: str) -> int:
    """Return the maximum bracket depth of text whose strings and comments are masked."""
    steps = masked.encode(errors="ignore").translate(_BRACKET_STEPS, _NON_BRACKETS)
    return max(accumulate(array("b", steps)), default=0)


def _count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n") + (text[-1] not in "\r\n")

"""Read and write the user's source files so that only the edited text changes."""

import contextlib
import os
import re
import stat
import tokenize
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from .. import limits
from ..errors import FileAccessError, LimitExceededError, NotPythonError
from .atomic import write_atomically
from .lexing import mask_literals

PYTHON_SUFFIXES = (".py", ".pyw", ".pyi")
NOTEBOOK_SUFFIX = ".ipynb"

_OTHER_PYTHON_NAME = re.compile(r"SConstruct|SConscript|wscript|.+\.wsgi")
_PYTHON_SHEBANG = re.compile(r"#!.*\b(?:python|pypy|uv run\b|pipx run\b)")
_JSON_OR_MARKUP = re.compile(r'\ufeff?\s*+(?:\{\s*+"[^"\n]*+"\s*+:|<[!?A-Za-z])')
_CODE_FENCE = re.compile(r"^```", re.MULTILINE)
_DECODING_ERRORS = (SyntaxError, UnicodeError, LookupError)
_WRITE_PERMISSIONS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_MAX_BYTES_PER_CHARACTER = 4


@dataclass(frozen=True)
class SourceFile:
    path: Path
    text: str = field(repr=False)
    """The decoded content, with the file's own line endings and without its byte-order mark."""
    encoding: str
    data: bytes = field(repr=False)
    """The bytes that were read."""


def is_python_path(path: PurePath) -> bool:
    """Return whether the name of `path` alone identifies a Python source file."""
    return path.suffix.lower() in PYTHON_SUFFIXES or bool(_OTHER_PYTHON_NAME.fullmatch(path.name))


def check_python_source(text: str, path: PurePath | None = None) -> None:
    """Raise NotPythonError unless `text` may be Python source. Incomplete code is accepted.

    `path` is the file that holds `text`, or the notebook whose cells `text` was joined from.
    """
    name = path.name if path else "The target"
    if path and not (
        is_python_path(path) or path.suffix.lower() == NOTEBOOK_SUFFIX or _PYTHON_SHEBANG.match(text)
    ):
        suffixes = ", ".join(PYTHON_SUFFIXES)
        raise NotPythonError(
            f"{name} is not Python source: expected a suffix ({suffixes}) or a Python shebang."
        )
    if _JSON_OR_MARKUP.match(text) or (
        not path and "```" in text and _CODE_FENCE.search(mask_literals(text))
    ):
        raise NotPythonError(f"{name} is not Python source: it contains JSON or markup.")


def read_source(path: Path | str) -> SourceFile:
    """Read a Python file as Python does: as UTF-8, unless it has a byte-order mark or a coding line."""
    path = Path(path)
    data = read_bytes(path, _MAX_BYTES_PER_CHARACTER * limits.FILE.characters)
    if b"\0" in data:
        raise FileAccessError(f"{path.name} contains binary data or UTF-16: save it as UTF-8.")
    try:
        text, encoding = _decode_source(data)
    except _DECODING_ERRORS:
        raise FileAccessError(
            f"{path.name} is not in the encoding that Python would read it in: "
            "save it as UTF-8, or correct its coding line."
        ) from None
    limits.FILE.check_text(text)
    check_python_source(text, path)
    return SourceFile(path, text, encoding, data)


def write_source(file: SourceFile, text: str) -> SourceFile:
    """Replace the text of `file` atomically, unless the file has changed since it was read."""
    data = _encode_source(file, text)
    replace_bytes(file.path, file.data, data)
    return replace(file, text=text, data=data)


def read_bytes(path: Path, max_size: int) -> bytes:
    """Return the content of a regular file of at most `max_size` bytes."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a FIFO would block.
            raise FileAccessError(f"{path.name or path} is not a regular file.")
        if status.st_size > max_size:
            raise LimitExceededError(f"{path.name} is too large: the limit is {max_size:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise FileAccessError(f"{path.name} could not be read: {error.strerror}.") from error


def replace_bytes(path: Path, expected: bytes, data: bytes) -> None:
    """Write `data` atomically if `path` is writable and still contains `expected`."""

    def check_unchanged() -> None:
        if path.stat().st_size != len(expected) or path.read_bytes() != expected:
            raise FileAccessError(f"{path.name} has changed since the proposal was made.")

    try:
        status = path.stat()
        if not os.access(path, os.W_OK) or not status.st_mode & _WRITE_PERMISSIONS:
            raise FileAccessError(f"{path.name} is read-only.")
        if status.st_nlink > 1:
            raise FileAccessError(f"{path.name} has other hard links, which replacing it would detach.")
        write_atomically(path, data, before_replace=check_unchanged)
    except OSError as error:
        raise FileAccessError(
            f"{path.name} could not be written, and is unchanged: {error.strerror}."
        ) from error


def _decode_source(data: bytes) -> tuple[str, str]:
    encoding, _ = tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)
    return data.decode(encoding), encoding


def _encode_source(file: SourceFile, text: str) -> bytes:
    name, encoding = file.path.name, file.encoding
    if file.text.encode(encoding, "replace") != file.data:  # Some codecs encode a character in two ways.
        raise FileAccessError(f"{name} would not keep its bytes in {encoding}: save it as UTF-8.")
    try:
        data = text.encode(encoding)
    except UnicodeEncodeError as error:
        code_point = ord(error.object[error.start])
        raise FileAccessError(f"{name} is in {encoding}, which cannot encode U+{code_point:04X}.") from None
    with contextlib.suppress(*_DECODING_ERRORS):
        if _decode_source(data)[0] == text:
            return data
    raise FileAccessError(f"The change would alter the coding line of {name}.")

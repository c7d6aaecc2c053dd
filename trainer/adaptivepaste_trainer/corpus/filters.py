"""Select the files that are a project's own Python source."""

import ast
import re
import warnings

from . import licences

MIN_LINES = 3
MAX_FILE_BYTES = 200_000
HEADER_CHARACTERS = 1_500

TESTS = r"(unit_?)?tests?|testing|test_?data|test_[^/]*|[^/]*[_-]tests?|conftest"
VENDORED = r"_?vendor(ed|s)?|_?extern(als?)?|(third|3rd)[_-]?party|(site|dist)-packages|\.?venv|node_modules"
GENERATED = r"_?generated|migrations?|alembic/versions|[^/]*_pb2(_grpc)?|versioneer|build/lib"
TEST_PATH = re.compile(rf"(^|/)({TESTS})(/|\.py$)", re.IGNORECASE)
FOREIGN_PATH = re.compile(rf"(^|/)({VENDORED}|{GENERATED})(/|\.py$)", re.IGNORECASE)
GENERATED_NOTICE = re.compile(
    r"^\W*(code )?(auto-?|automatically )?generated (by|from|with)\b|@generated"
    r"|(file|module|code) (is|was|has been) (auto-?|automatically )?generated"
    r"|^#.*(do not edit|auto-?generated|generated from reading ui file|created by: .*compiler)",
    re.IGNORECASE | re.MULTILINE,
)


def is_test(path: str, size: int) -> bool:
    """Return whether a file is one of the project's own tests, judging by its path and size."""
    is_python = path.endswith(".py") and size <= MAX_FILE_BYTES
    return is_python and bool(TEST_PATH.search(path)) and not FOREIGN_PATH.search(path)


def is_source(path: str, size: int) -> bool:
    """Return whether a file is the project's own non-test source, judging by its path and size."""
    return (
        path.endswith(".py")
        and size <= MAX_FILE_BYTES
        and not (TEST_PATH.search(path) or FOREIGN_PATH.search(path))
    )


def decode_source(content: bytes) -> str | None:
    """Return the text with LF line endings, or None if `content` is not UTF-8."""
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        return None


def is_usable(text: str) -> bool:
    header = text[:HEADER_CHARACTERS]
    if len(text.strip().splitlines()) < MIN_LINES:
        return False
    if GENERATED_NOTICE.search(header) or licences.is_restrictive(header):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):  # Old code has many invalid escapes.
            ast.parse(text)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return False
    return True

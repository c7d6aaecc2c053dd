"""The errors that the engine raises on purpose."""


class Refusal(Exception):
    """The request was refused and nothing changed. The message is one line and never quotes source code."""


class NotPythonError(Refusal):
    """The snippet or the target file is not Python source."""


class LimitExceededError(Refusal):
    """The input exceeds a documented limit."""


class BadCursorError(Refusal):
    """The cursor is outside the file, or the snippet cannot be inserted at it."""


class UnsafeRenameError(Refusal):
    """The selected edits would capture, merge or overwrite a variable, or produce invalid code."""


class FileAccessError(Refusal):
    """A file could not be read, decoded or written, or it changed on disk."""


def describe_error(error: BaseException) -> str:
    """Return a one-line message. Messages of other exceptions may quote source code, so they are omitted."""
    return str(error) if isinstance(error, Refusal) else f"AdaptivePaste failed ({type(error).__name__})."

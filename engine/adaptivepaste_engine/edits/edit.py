"""The data model of a proposal: edits, their options, and the patches that apply them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

from ..analysis.syntax import Span
from ..paste import TextEdit

type Selection = Mapping[str, str | bool]
"""By edit identifier: the replacement text, True to apply the best option, or False to untick it."""


class Kind(Enum):
    INPUT = "input"  # A name that the snippet reads becomes one of the user's.
    RESULT = "result"  # A result takes the name that later code reads.
    TOY = "toy"  # Sample data is dropped in favour of the user's variable.
    CLASH = "clash"  # A name that would overwrite a live variable gets a fresh one.
    NEW = "new"  # A mask such as `__v7` gets a fresh name.
    FUNCTION = "function"  # A function such as `foo` gets a descriptive name.
    LITERAL = "literal"  # A placeholder literal becomes the user's variable or expression.
    KEY = "key"  # A placeholder key or column becomes one that the file uses.
    IMPORT = "import"  # The file gains an import.
    STATEMENT = "statement"  # A top-level statement is pasted. Unticked, it is left out.
    DROP = "drop"  # A statement or comment is left out.
    MOVE = "move"  # A definition moves to another part of the file.
    CONVERSION = "conversion"  # Code is rewritten, as from Python 2.
    CLEANUP = "cleanup"  # Text that is not code is removed or repaired.


@dataclass(frozen=True)
class Option:
    name: str
    """The replacement text. For an edit that replaces no slot, a short text to display."""
    confidence: float
    reason: str
    is_fresh: bool = False
    """A new name, to which the naming threshold applies instead of the wiring threshold."""
    needs_confirmation: bool = False
    """No threshold applies it, because it is destructive or a matter of taste."""


@dataclass(frozen=True)
class Edit:
    """One thing that a proposal does or offers to do."""

    id: str
    """Unique within the proposal. That of a replacement is normally the text that it replaces."""
    kind: Kind
    old: str
    """The affected code, for display."""
    spans: tuple[Span, ...]
    """In `Proposal.code`."""
    options: tuple[Option, ...]
    """Best first. Only a replacement can have none, or several."""
    is_unresolved: bool = False
    """Unless the edit is applied, the code has an undefined name or a placeholder."""
    default: str | bool = False
    """The state of the edit in a selection that does not mention it."""
    is_required: bool = False
    """It cannot be unticked, because the text would not be Python."""
    slot: str | None = None
    """The variable or literal that it replaces, if it is a replacement."""


@dataclass(frozen=True)
class Move:
    """Moves the lines of `span` in the snippet to `offset` in the file, at or above the cursor."""

    span: Span
    offset: int
    indent: str = ""
    prefix: str = ""
    suffix: str = ""


@dataclass(frozen=True)
class Patch:
    """An edit with its effect on `Proposal.code`. A text edit inside another one's span is discarded."""

    edit: Edit
    when_ticked: tuple[TextEdit, ...] = ()
    when_unticked: tuple[TextEdit, ...] = ()
    move: Move | None = None
    condition: Callable[[Mapping[str, str]], bool] = lambda applied: True
    """Whether the edit's default holds, given the new text by slot and the earlier patches by identifier."""
    precondition: Callable[[Mapping[str, str]], bool] = lambda applied: True
    """Like `condition`, but the edit is not applied without it even if the user ticks it."""

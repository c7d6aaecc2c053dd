"""Adapts a pasted Python snippet to the code around the cursor. Start with `adapt` or `Engine`."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import Refusal
from .paste import Paste, TextEdit

if TYPE_CHECKING:
    from .edits.edit import Edit, Kind, Option, Selection
    from .edits.proposal import Proposal, Thresholds
    from .edits.rendering import Adaptation, RenderedEdit
    from .engine import Engine, adapt

__all__ = [
    "Adaptation",
    "Edit",
    "Engine",
    "Kind",
    "Option",
    "Paste",
    "Proposal",
    "Refusal",
    "RenderedEdit",
    "Selection",
    "TextEdit",
    "Thresholds",
    "adapt",
]
_LAZY_MODULES = (".edits.edit", ".edits.rendering", ".edits.proposal", ".engine")


def __getattr__(name: str) -> object:
    """Import NumPy and the parser on first use, so that commands which only call the tray start quickly."""
    if name not in __all__:
        raise AttributeError(name)
    modules = (import_module(module_name, __name__) for module_name in _LAZY_MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))

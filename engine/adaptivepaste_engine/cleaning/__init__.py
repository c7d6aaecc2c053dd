"""Convert copied text to Python, or refuse it."""

from .context import Cleanup
from .pipeline import Cleaned, clean_snippet

__all__ = ["Cleaned", "Cleanup", "clean_snippet"]

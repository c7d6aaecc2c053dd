"""Answer questions about the project that contains the user's file. Its code is read, never run."""

from .inheritance import find_inherited_attributes
from .project import Project, warm_project

__all__ = ["Project", "find_inherited_attributes", "warm_project"]

"""Give a snippet the imports that it needs, in the file's own spelling, without importing anything."""

from .planning import ImportPlan, plan_imports

__all__ = ["ImportPlan", "plan_imports"]

"""The names that star imports bind."""

from collections.abc import Iterable
from typing import NamedTuple

from ..analysis.import_statements import Import, parse_imports
from ..analysis.scopes import Analysis
from ..project import Project
from .table import load_table


class StarNames(NamedTuple):
    imports: dict[str, Import]
    """For each name that is known to be bound, an explicit import of the same object."""
    is_complete: bool
    """False if some module may bind other names too."""


def list_stars(analysis: Analysis) -> list[Import]:
    return [item for statement in analysis.stars for item in parse_imports(analysis.get_source(statement))]


def expand_stars(stars: Iterable[Import], project: Project | None) -> StarNames:
    imports, is_complete = dict[str, Import](), True
    for star in stars:
        for item in project.expand_star(star) if project else [star]:
            if item.is_star:
                members = load_table().members.get(item.module, "").split()
                imports |= {name: Import(item.module, name) for name in members}
                is_complete &= item.is_standard and bool(members)
            else:
                imports[item.bound] = item
    return StarNames(imports, is_complete)

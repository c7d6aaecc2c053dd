"""What the file's definitions and imports make available at the cursor."""

import builtins
import re
from functools import cache, cached_property

from ..analysis.import_statements import Import, find_imports, parse_imports
from ..analysis.scopes import Analysis, Occurrence, Role, Scope, get_import_statement
from ..analysis.syntax import iter_ancestors
from ..placement.site import Site
from ..project import Project
from ..text.lexing import contains_name
from .stars import StarNames, expand_stars, list_stars


class Namespace:
    def __init__(self, file: Analysis, cursor: Occurrence, site: Site, project: Project | None) -> None:
        self.file = file
        self.cursor = cursor
        self.site = site
        self.project = project
        self.is_in_block = any(node.type == "block" for node in iter_ancestors(cursor.link))
        self._parse_imports = cache(parse_imports)
        self._reliable_by_package: dict[str, list[Import]] = {}

    @cached_property
    def function(self) -> Scope | None:
        """The innermost function that contains the cursor."""
        return next((scope for scope in self.cursor.scope.iter_visible_scopes() if scope.is_function), None)

    @cached_property
    def stars(self) -> list[Import]:
        return list_stars(self.file)

    @cached_property
    def star_names(self) -> StarNames:
        return expand_stars(self.stars, self.project)

    @cached_property
    def all_imports(self) -> list[tuple[int, Import]]:
        """Every import with its offset in the source, even in functions that the analysis skipped."""
        return [*find_imports(self.site.masked)]

    def is_defined(self, name: str) -> bool:
        """Return whether `name` is bound at the cursor, even through `global` in a skipped function."""
        return self.cursor.scope.find_owner(name) is not None or name in self._global_names

    def is_first_party(self, item: Import) -> bool:
        if not item.package or item.is_standard:
            return not item.package
        return bool(self.project and self.project.resolve_module(item.module))

    def is_mentioned(self, name: str) -> bool:
        return contains_name(self.file.text, name)

    def is_used_in_function(self, name: str) -> bool:
        function = self.function
        span = range(*function.node.children[-1].byte_range) if function else range(0)
        return any(occurrence.start in span for occurrence in self.file.by_name.get(name, ()))

    def is_taken(self, item: Import) -> bool:
        """Return whether the file has another meaning for the name that `item` binds."""
        name = item.bound
        if bindings := self.get_bindings(name):
            imports = self.get_imports(name, include_pending=True)
            return len(imports) < len(bindings) or any(other.target != item.target for other in imports)
        if self.is_defined(name):
            return True
        if supplied := self.star_names.imports.get(name):
            return supplied.target != item.target
        may_be_supplied = bool(item.name) and not self.star_names.is_complete
        return (may_be_supplied or hasattr(builtins, name)) and self.is_mentioned(name)

    def get_bindings(self, name: str) -> list[Occurrence]:
        owner = self.cursor.scope.find_owner(name)
        occurrences = self.file.by_name.get(name, ()) if owner else ()
        return [o for o in occurrences if o.owner is owner and o.role >= Role.ASSIGN]

    def get_imports(self, name: str, *, include_pending: bool = False) -> list[Import]:
        """Return the imports that bind `name`. A pending one has not run when the cursor is reached."""
        return [
            item
            for binding in self.get_bindings(name)
            if binding.role is Role.IMPORT and (include_pending or self._has_run(binding))
            for item in self._parse_imports(self.file.get_source(get_import_statement(binding)))
            if item.bound == name
        ]

    def get_reliable_imports(self, package: str) -> list[Import]:
        """Return the unconditional imports, of names with no other meaning, that mention `package`."""
        if package not in self._reliable_by_package:
            reliable = self._reliable_by_package[package] = []
            for name in dict.fromkeys(name for name, statement in self._statements if package in statement):
                bindings, imports = self.get_bindings(name), self.get_imports(name)
                is_constant = len(imports) >= len(bindings) and len({item.target for item in imports}) == 1
                if is_constant and any(map(self._is_unconditional, bindings)):
                    reliable += imports
        return self._reliable_by_package[package]

    def is_type_checking_only(self, name: str) -> bool:
        bindings = self.get_bindings(name)
        return bool(bindings) and all(map(self._is_under_type_checking, bindings))

    @cached_property
    def _statements(self) -> list[tuple[str, str]]:
        """Each imported name with the text of its statement."""
        bindings = (o for o in self.file.occurrences if o.role is Role.IMPORT)
        return [(binding.name, self.file.get_source(get_import_statement(binding))) for binding in bindings]

    @cached_property
    def _global_names(self) -> set[str]:
        declarations = re.findall(r"global ([\w, ]+)\r?$", self.file.text, re.MULTILINE)
        return {name for names in declarations for name in re.findall(r"\w+", names)}

    def _is_under_type_checking(self, binding: Occurrence) -> bool:
        for node in iter_ancestors(binding.link):
            condition = node.child_by_field_name("condition") if node.type == "if_statement" else None
            body = node.child_by_field_name("consequence")
            if condition and body and re.fullmatch(r"(\w+\.)?TYPE_CHECKING", self.file.get_source(condition)):
                return binding.start < body.end_byte and self.cursor.start not in range(*body.byte_range)
        return False

    def _has_run(self, binding: Occurrence) -> bool:
        is_other_scope = binding.scope not in (self.function or self.file.module, self.cursor.scope)
        return (binding.start < self.cursor.start or is_other_scope) and not self._is_under_type_checking(
            binding
        )

    def _is_unconditional(self, binding: Occurrence) -> bool:
        block = next((node for node in iter_ancestors(binding.link) if node.type == "block"), None)
        return block is None or self.cursor.start in range(*block.byte_range)

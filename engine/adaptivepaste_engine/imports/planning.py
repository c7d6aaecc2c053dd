"""Decide which imports the file gains, and how the snippet changes to use them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..analysis.context import BUILTINS, ExternalNames
from ..analysis.import_statements import Import
from ..analysis.scopes import Analysis, Occurrence
from ..paste import TextEdit, apply_edits
from ..placement.site import Site
from ..project import Project
from ..project.symbols import names_definition
from .collisions import resolve_collisions
from .constraints import Constraints
from .header import insert_in_header, merge_imports
from .hoisting import find_hoisted_statements
from .local import find_snippet_positions, insert_above_cursor, insert_in_snippet
from .missing import import_missing_name
from .namespace import Namespace
from .references import Reference, References
from .spelling import Speller
from .stars import expand_stars, list_stars
from .table import load_table


@dataclass(frozen=True)
class ImportPlan:
    code: str
    """The snippet after `snippet_edits`. It is empty if it held only imports that move."""
    snippet_edits: tuple[TextEdit, ...]
    """Removals of hoisted imports, respelled references, and imports that must be next to their use."""
    imports: tuple[Import, ...]
    """What the file gains outside the snippet."""
    insert: Callable[[Sequence[Import]], tuple[list[TextEdit], list[str]]]
    """Given some of `imports`, return the edits (at or before the cursor) and the added statements."""
    external: ExternalNames
    notes: tuple[str, ...]
    """A sentence for each kind of change to the snippet that `imports` does not explain."""

    @property
    def provides(self) -> frozenset[str]:
        """The names that `imports` bind."""
        return frozenset(item.bound for item in self.imports if not item.is_star)


@dataclass(frozen=True)
class _ExportedNames:
    project: Project | None

    def __contains__(self, name: object) -> bool:
        return self.project is not None and self.project.is_exported(str(name))


def plan_imports(
    file: Analysis, cursor: Occurrence, snippet: Analysis, site: Site, path: Path | None = None
) -> ImportPlan:
    """`file` has a placeholder at `site`, and `cursor` is its occurrence. `path` locates the project."""
    project = Project(path) if path else None
    namespace = Namespace(file, cursor, site, project)
    constraints, references = Constraints(namespace, snippet), References(snippet)
    hoisted = find_hoisted_statements(snippet, namespace, constraints)
    own = [item for statement in hoisted for item in statement.imports]
    speller = Speller(namespace, snippet, {item.bound for item in own})

    kept_stars, supplied_names = list_stars(snippet), set[str]()
    for item in own:
        if item.is_star:
            supplied_names |= _hoist_star(speller, references, constraints, item)
            if item not in speller.added:
                kept_stars.remove(item)
        elif item.module == "__future__":
            speller.added |= {} if item in namespace.get_imports(item.bound) else {item: []}
        else:
            reads = references.find(item.bound, is_defined=True)
            speller.provide_import(item, _select_served(item, own, reads))
    explicit = {*speller.added}
    stars = expand_stars([*namespace.stars, *kept_stars], project)
    for name in sorted(snippet.by_name, key=load_table().is_framework_word):  # Those depend on the others.
        undefined = references.find(name, is_defined=False)
        if name not in supplied_names and not all(reference.is_quoted for reference in undefined):
            import_missing_name(speller, name, undefined, stars)

    removals = [statement.removal for statement in hoisted]
    aliasing = [
        *resolve_collisions(speller, references, {edit.start for edit in removals}, constraints.guard)
    ]
    imports, above_cursor, local_edits = [], [], list[TextEdit]()
    for item, served in speller.added.items():
        served = [reference for reference in served if not reference.is_quoted]
        if not served or not (
            constraints.must_be_local(item, served) or (item in explicit and constraints.must_stay(item, 0))
        ):
            imports.append(item)
        elif positions := find_snippet_positions(snippet, site, served):
            local_edits += (insert_in_snippet(snippet, offset, str(item)) for offset in positions)
        else:
            above_cursor.append(item)

    def insert(selected: Sequence[Import]) -> tuple[list[TextEdit], list[str]]:
        edits, statements = insert_in_header(namespace, constraints, filter(imports.__contains__, selected))
        if local := [*merge_imports(filter(above_cursor.__contains__, selected)).values()]:
            edits += insert_above_cursor(site, snippet.text, local)
        return sorted(edits, key=lambda edit: edit.start), statements + local

    edits = [*local_edits, *_extend_over_blank_lines(snippet.text, removals), *speller.edits, *aliasing]
    code = apply_edits(snippet.text, edits)
    if removals:
        code = code.rstrip() + "\n" if code.strip() else ""
    notes = {
        "Spelled modules as the file does.": speller.edits,
        "Left out imports that the file does not need.": any(item not in speller.added for item in own),
        "Aliased imports that would rebind the file's names.": aliasing,
        "Added imports next to their use, because they cannot go at the top.": local_edits,
    }
    return ImportPlan(
        code,
        tuple(edits),
        (*imports, *above_cursor),
        insert,
        ExternalNames(stars.imports, not stars.is_complete, _ExportedNames(project)),
        tuple(note for note, applies in notes.items() if applies),
    )


def _hoist_star(speller: Speller, references: References, constraints: Constraints, star: Import) -> set[str]:
    """Hoist `star`, or else import the names that the snippet uses from it. Return those names."""
    namespace, snippet = speller.namespace, speller.snippet
    names = expand_stars([star], namespace.project)
    reads = {name: found for name in snippet.by_name if (found := references.find(name, is_defined=False))}
    imports = {name: names.imports[name] for name in reads if name in names.imports}
    if names.is_complete:
        is_expanded = constraints.must_stay(star, snippet.stars[0].start_byte) or speller.star_collides(names)
    elif is_expanded := bool(constraints.guard) or constraints.creates_cycle(star):
        for name, found in reads.items():  # Assume that it supplies the undefined functions and constants.
            is_known = name in BUILTINS or name in load_table().names or namespace.is_defined(name)
            if not is_known and names_definition(name, {reference.use for reference in found}):
                imports.setdefault(name, Import(star.module, name))
    if not is_expanded and star not in namespace.stars:
        speller.added[star] = []
    for name, item in imports.items():
        if is_expanded or namespace.is_taken(item):
            speller.provide_import(item, reads[name])
    return {*imports}


def _select_served(item: Import, own: list[Import], references: list[Reference]) -> list[Reference]:
    """`import a.b` and `import a.c` bind one name. Return the references that spell out `item`."""
    rivals = [other for other in own if other.bound == item.bound]

    def find_import(reference: Reference) -> Import:
        path = ".".join([item.target, *reference.attributes, ""])
        return max(rivals, key=lambda other: len(other.path) * path.startswith(other.path + "."))

    return [reference for reference in references if find_import(reference) is item]


def _extend_over_blank_lines(text: str, removals: list[TextEdit]) -> Iterator[TextEdit]:
    """Make the removals at the start of `text` include the blank lines that would be left there."""
    position = 0
    for removal in removals:
        if text[position : removal.start].strip():
            yield removal
        else:
            blank_lines = re.compile(r"(?:[ \t]*\n)*").match(text, removal.end)
            assert blank_lines
            yield TextEdit(position, position := blank_lines.end(), "")

"""Alias the imports that stay in the snippet if they would rebind a name that the file uses."""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from ..analysis.import_statements import Import, parse_imports
from ..analysis.scopes import Occurrence, Role, get_import_statement
from ..analysis.syntax import iter_ancestors
from ..paste import TextEdit
from .references import References
from .spelling import Speller
from .stars import expand_stars


def resolve_collisions(
    speller: Speller, references: References, hoisted_starts: Collection[int], guard: Node | None
) -> Iterator[TextEdit]:
    """`hoisted_starts` has the offsets of the statements that move. `guard` is around the cursor."""
    snippet = speller.snippet
    for name, occurrences in snippet.by_name.items():
        own = [o for o in occurrences if o.owner is snippet.module]
        statements = [get_import_statement(o) for o in own if o.role is Role.IMPORT]
        if not statements or statements[0].start_byte in hoisted_starts:
            continue
        imports = [
            item
            for node in statements
            for item in parse_imports(snippet.get_source(node))
            if item.bound == name
        ]
        if _has_collision(speller, imports, own, guard):
            alias = speller.reserve_alias(imports[-1] if imports[-1].name else Import(name))
            quoted = (r for r in references.find(name, is_defined=True) if r.is_quoted)
            yield from (TextEdit(reference.start, reference.ends[0], alias) for reference in quoted)
            yield from (_rename_occurrence(speller, occurrence, alias) for occurrence in own)
    for statement in snippet.stars:
        if statement.start_byte not in hoisted_starts:
            yield from _expand_colliding_star(speller, references, statement)


def _has_collision(
    speller: Speller, imports: list[Import], occurrences: list[Occurrence], guard: Node | None
) -> bool:
    namespace, name = speller.namespace, imports[0].bound
    bindings = namespace.get_bindings(name)
    if guard and guard.type != "block" and any(o.start in range(*guard.byte_range) for o in bindings):
        return False  # The snippet is a fallback for the binding in another branch.
    if namespace.function and not any(binding.owner is namespace.function for binding in bindings):
        # The import makes the name local to the whole function.
        is_supplied = bindings or namespace.is_taken(imports[0]) or name in namespace.star_names.imports
        return (
            bool(is_supplied)
            and namespace.is_used_in_function(name)
            and not namespace.is_type_checking_only(name)
        )
    is_reassigned = any(
        o.role in (Role.ASSIGN, Role.DEFINE)
        and all(node.type != "except_clause" for node in iter_ancestors(o.link))
        for o in occurrences
    )
    if {item.target for item in namespace.get_imports(name)} & {item.target for item in imports}:
        return is_reassigned
    return any(map(namespace.is_taken, imports))


def _rename_occurrence(speller: Speller, occurrence: Occurrence, alias: str) -> TextEdit:
    clause = occurrence.link.parent
    if occurrence.role is not Role.IMPORT or not clause or clause.type == "aliased_import":
        return TextEdit(occurrence.start, occurrence.end, alias)
    end, text = clause.node.end_byte, f" as {alias}"
    if end > occurrence.end:  # `import a.b as x` would bind the submodule, and not the package.
        submodule_alias = speller.reserve_alias(Import(speller.snippet.get_source(clause.node)))
        text = f" as {submodule_alias}, {occurrence.name}{text}"
    return TextEdit(end, end, text)


def _expand_colliding_star(speller: Speller, references: References, statement: Node) -> Iterator[TextEdit]:
    """Replace `*` with the names that the snippet uses."""
    [star] = parse_imports(speller.snippet.get_source(statement))
    names = expand_stars([star], speller.namespace.project)
    if not (names.is_complete and speller.star_collides(names)):
        return
    clauses = []
    for name in filter(names.imports.__contains__, speller.snippet.by_name):
        item = Import(star.module, name)
        reads = references.find(name, is_defined=False)
        if reads and speller.namespace.is_taken(names.imports[name]):
            item = item._replace(alias=speller.reserve_alias(item))
            yield from (TextEdit(reference.start, reference.ends[0], item.alias) for reference in reads)
        clauses += [item.clause] * bool(reads)
    if not clauses:  # The statement must still import the module, which it may be testing for.
        item = Import(star.module, min(names.imports))
        clauses.append(item._replace(alias=speller.reserve_alias(item)).clause)
    yield TextEdit(statement.end_byte - 1, statement.end_byte, ", ".join(clauses))

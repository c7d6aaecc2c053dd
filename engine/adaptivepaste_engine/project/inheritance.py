"""The attributes that the class at the cursor inherits from classes in other files."""

from pathlib import Path

from ..analysis.chains import get_enclosing_class
from ..analysis.import_statements import Import, parse_imports
from ..analysis.scopes import Analysis, Occurrence, Role, get_import_statement
from .project import Project
from .summary import ClassSummary, ModuleSummary, parse_bases

_MAX_BASE_CLASSES = 30


def find_inherited_attributes(path: Path | None, file: Analysis, cursor: Occurrence) -> tuple[str, ...]:
    """Return the names of data attributes and properties, those of the nearest base class first."""
    scope = get_enclosing_class(cursor.scope)
    if not (path and scope and scope.node.child_by_field_name("superclasses")):
        return ()
    project, own_summary = Project(path), ModuleSummary()
    for class_scope in (*file.classes, scope):  # The unsaved text replaces the file on disk.
        superclasses = class_scope.node.child_by_field_name("superclasses")
        name = file.get_source(class_scope.node.children[1]) if class_scope is not scope else ""
        own_summary.classes[name] = ClassSummary(
            parse_bases(file.get_source(superclasses) if superclasses else ""), ()
        )
    statements = {get_import_statement(o) for o in file.occurrences if o.role is Role.IMPORT} | {*file.stars}
    own_imports = [item for statement in statements for item in parse_imports(file.get_source(statement))]

    attributes: list[str] = []
    queue = [(project.path, "")]
    for module_path, name in queue:
        summary = own_summary if module_path == project.path else project.read(module_path)
        if not summary or name not in summary.classes or len(queue) > _MAX_BASE_CLASSES:
            continue
        attributes += summary.classes[name].attributes
        imports = own_imports if summary is own_summary else summary.eager_imports
        for base in summary.classes[name].bases:
            definitions = (
                project.find_definition(module_path, item) for item in _list_equivalent_imports(base, imports)
            )
            is_local = base in summary.classes and base != name
            found = (module_path, base) if is_local else next((d for d in definitions if d and d.path), None)
            if found and found not in queue:
                queue.append(found)
    return tuple(dict.fromkeys(attributes))


def _list_equivalent_imports(dotted_name: str, imports: list[Import]) -> list[Import]:
    """Return the `from` imports that are equivalent to `dotted_name`, given a module's `imports`."""
    root, *attributes = dotted_name.split(".")
    candidates = [item for item in imports if item.bound == root]
    candidates += [Import(item.module, root) for item in imports if item.is_star]
    if not attributes:
        return candidates
    return [Import(".".join([item.target, *attributes[:-1]]), attributes[-1]) for item in candidates]

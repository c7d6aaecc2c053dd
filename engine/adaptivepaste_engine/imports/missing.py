"""Find the imports for names that a snippet reads and does not define."""

import builtins

from ..analysis.import_statements import Import
from ..project.summary import CALL
from ..project.symbols import CONTAINER_METHODS, find_project_imports, is_distinctive
from ..text.lexing import contains_name
from .constraints import WINDOWS_MODULES
from .namespace import Namespace
from .references import Reference
from .spelling import Speller
from .stars import StarNames
from .table import ANY_ATTRIBUTE, load_table


def import_missing_name(speller: Speller, name: str, references: list[Reference], stars: StarNames) -> None:
    """`stars` covers the star imports of the file and of the snippet."""
    namespace = speller.namespace
    if namespace.is_defined(name):
        if imports := namespace.get_imports(name):
            _correct_import(speller, imports[0], references)
        else:
            _repeat_pending_import(speller, name, references)
    elif name in stars.imports:
        _correct_import(speller, stars.imports[name], references)
    elif not hasattr(builtins, name) and (stars.is_complete or not namespace.is_mentioned(name)):
        candidates = _find_local_imports(namespace, name, references) or _find_in_project(
            namespace, name, references
        )
        if not candidates:
            _import_from_table(speller, name, references, stars)
        elif len(candidates) == 1:
            for reference in references:
                speller.provide_import(_add_submodule(candidates[0], reference, namespace), [reference])


def _repeat_pending_import(speller: Speller, name: str, references: list[Reference]) -> None:
    """Import `name` again if the file imports it only under `TYPE_CHECKING` or below the cursor."""
    namespace = speller.namespace
    imports = namespace.get_imports(name, include_pending=True)
    if Import("__future__", "annotations") in namespace.get_imports("annotations"):
        references = [reference for reference in references if not reference.is_annotation]
    calls_own_function = any(
        o.is_called and o.owner and not o.scope.parent for o in speller.snippet.occurrences
    )
    if not (namespace.is_type_checking_only(name) or calls_own_function):  # Its functions run later.
        references = [
            r
            for r in references
            if not any(scope.is_function for scope in r.occurrence.scope.iter_visible_scopes())
        ]
    if imports and references and not namespace.is_taken(imports[0]):
        for item in imports:
            speller.provide_import(item, references)


def _find_local_imports(namespace: Namespace, name: str, references: list[Reference]) -> list[Import]:
    """Return the imports of `name` in the file's other functions, if the snippet can mean them."""
    imports = {item.target: item for _, item in namespace.all_imports if item.bound == name}
    uses = {reference.use for reference in references} - {""}
    masked = namespace.site.masked

    def is_plausible(item: Import) -> bool:
        if is_distinctive(name) or (not (item.name or item.is_standard) and uses - CONTAINER_METHODS):
            return True
        return any(
            f"{name}(" in masked if use == CALL else contains_name(masked, f"{name}.{use}") for use in uses
        )

    return [*filter(is_plausible, imports.values())]


def _find_in_project(namespace: Namespace, name: str, references: list[Reference]) -> list[Import]:
    if not namespace.project:
        return []
    uses = {CALL if reference.is_decorator else reference.use for reference in references}
    return find_project_imports(namespace.project, name, uses, [item for _, item in namespace.all_imports])


def _import_from_table(speller: Speller, name: str, references: list[Reference], stars: StarNames) -> None:
    """One use that no module explains, such as `time + 1`, leaves `name` a variable to be wired."""
    table = load_table()
    guesses = [table.find_import(name, reference.use) for reference in references]
    if name in WINDOWS_MODULES:  # The table is derived on Linux.
        guesses = [Import(name)] * len(references)
    if not (guess := next(filter(None, guesses), None)):
        if any(item.alias and item.module == name for item in speller.namespace.get_reliable_imports(name)):
            for reference in (reference for reference in references if reference.attributes):
                speller.respell_reference(Import(name), reference)
        elif stars.is_complete and (member := _find_member(speller.namespace, name)):
            speller.provide_import(member, references)
        return
    is_unambiguous = name[0].isupper() or table.find_import(name, ANY_ATTRIBUTE)
    unexplained = (reference for item, reference in zip(guesses, references, strict=True) if not item)
    if not is_unambiguous and not all(table.has_member(guess.target, r.use) for r in unexplained):
        return
    if (
        table.is_framework_word(name)
        and guess.name
        and not guess.is_standard
        and not speller.uses_package(guess)
    ):
        return
    if not stars.is_complete and (guess.name or not guess.is_standard):
        return  # The star import may supply another object with this name.
    for item, reference in zip(guesses, references, strict=True):
        speller.provide_import(_add_submodule(item or guess, reference), [reference])


def _find_member(namespace: Namespace, name: str) -> Import | None:
    """Return `tkinter.Label` for `Label` if the file imports `tkinter`. Answers often omit a star import."""
    if len(name) <= 2 or not name[0].isupper():
        return None
    modules = {item.module for _, item in namespace.all_imports if item.is_standard and not item.name}
    owners = [module for module in modules if load_table().has_member(module, name)]
    return Import(owners[0], name) if len(owners) == 1 else None


def _correct_import(speller: Speller, item: Import, references: list[Reference]) -> None:
    """Handle a file that imports a module where the snippet means its member of that name, or the reverse."""
    name, namespace = item.bound, speller.namespace
    for reference in references:
        guess = load_table().find_import(name, reference.use, is_exact=True) if reference.use else None
        if guess and guess.target != item.target and name in (guess.target, item.target):
            if guess.package == item.package == name and len(namespace.get_bindings(name)) <= 1:
                speller.provide_import(guess, [reference])
        elif item.target == name:
            expected = _add_submodule(Import(name), reference)
            if expected.path != name and not namespace.is_mentioned(expected.path):
                speller.provide_import(expected, [reference])


def _add_submodule(item: Import, reference: Reference, namespace: Namespace | None = None) -> Import:
    """Return `import urllib.request` for `import urllib` and `urllib.request.urlopen`."""
    if item.name or item.alias:
        return item
    project = namespace.project if namespace else None
    module = path = item.target
    for attribute in reference.attributes:
        is_submodule = load_table().has_unloaded_submodule(path, attribute)
        path = f"{path}.{attribute}"
        if is_submodule or path == item.module or (project and project.resolve_module(path)):
            module = path
    return Import(module)

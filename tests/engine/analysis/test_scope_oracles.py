"""Compare the scope analysis with symtable and LibCST on the standard library.

Set ADAPTIVEPASTE_WHOLE_STDLIB=1 to check every file instead of a subset.
"""

import os
import symtable
import sysconfig
import tokenize
from collections import defaultdict
from pathlib import Path

import libcst
import pytest
from libcst import metadata

from adaptivepaste_engine.analysis.scopes import Role, analyze_scopes

STDLIB = Path(sysconfig.get_path("stdlib"))
EXCLUDED_DIRECTORIES = {"site-packages", "test", "tests", "idle_test", "lib2to3", "encodings"}
FILES = sorted(
    path for path in STDLIB.rglob("*.py") if not EXCLUDED_DIRECTORIES & {*path.relative_to(STDLIB).parts}
)

KNOWN_DIFFERENCES = {
    "argparse.py": "LibCST looks outside a comprehension for the variable of its second `for`",
    "dataclasses.py": "LibCST takes match captures for reads",
    "traceback.py": "LibCST takes match captures for reads",
    "statistics.py": "LibCST keeps a walrus inside its comprehension",
    "topics.py": "LibCST runs out of stack",
    "mock.py": "tree-sitter takes the `type` of `type(x).y = z` for a keyword",
}


def select_files(step):
    return FILES if os.environ.get("ADAPTIVEPASTE_WHOLE_STDLIB") else FILES[::step]


def read_source(path):
    with tokenize.open(path) as stream:
        return stream.read()


def exclude_mangled(names):
    """Return `names` without those that the compiler mangles or generates."""
    return {name for name in names if "__" not in name and name.isidentifier()}


@pytest.mark.parametrize("path", select_files(8), ids=lambda path: path.name)
def test_functions_have_the_locals_that_symtable_finds(path):
    text = read_source(path)
    actual = defaultdict(set)
    for scope in {o.scope for o in analyze_scopes(text).occurrences if o.scope.kind == "function"}:
        actual[scope.node.start_point.row + 1] = exclude_mangled(scope.bound - scope.declared.keys())
    inlined = {
        o.name for o in analyze_scopes(text).occurrences if o.owner and o.owner.kind == "comprehension"
    }
    tables = [symtable.symtable(text, str(path), "exec")]
    for table in tables:
        tables += table.get_children()
        header = text.split("\n")[table.get_lineno() - 1].lstrip().removeprefix("async ")
        if isinstance(table, symtable.Function) and header.startswith(f"def {table.get_name()}("):
            expected, own = exclude_mangled(table.get_locals()), actual[table.get_lineno()]
            assert own <= expected <= own | inlined, table  # Python 3.12 lists comprehensions' variables too.


@pytest.mark.parametrize("path", select_files(40), ids=lambda path: path.name)
def test_reads_resolve_to_the_scope_that_libcst_finds(path):
    if path.name in KNOWN_DIFFERENCES:
        pytest.skip(KNOWN_DIFFERENCES[path.name])
    text = read_source(path)
    wrapper = metadata.MetadataWrapper(libcst.parse_module(text), unsafe_skip_copy=True)
    positions, scopes = wrapper.resolve(metadata.PositionProvider), wrapper.resolve(metadata.ScopeProvider)
    analysis = analyze_scopes(text)
    actual = {tuple(o.link.node.start_point): o for o in analysis.occurrences}
    kinds = {
        metadata.FunctionScope: ("function", "lambda"),
        metadata.ComprehensionScope: ("comprehension",),
        metadata.GlobalScope: ("module",),
    }
    for scope in filter(None, set(scopes.values())):
        for access in scope.accesses:
            if not isinstance(access.node, libcst.Name) or access.node.value in ("None", "True", "False"):
                continue
            start = positions[access.node].start
            occurrence = actual.get((start.line - 1, start.column))
            assert occurrence, (access.node.value, start)
            assert occurrence.role < Role.ASSIGN
            expected = {kind for referent in access.referents for kind in kinds.get(type(referent.scope), ())}
            owner = occurrence.owner
            # LibCST follows the order of statements, so it looks past a scope that binds the name only later.
            earlier = [o for o in analysis.by_name[occurrence.name] if o.order < occurrence.order]
            if expected and (not owner or any(o.owner is owner and o.writes for o in earlier)):
                assert owner, (occurrence.name, start)
                assert owner.kind in expected, (occurrence.name, start)

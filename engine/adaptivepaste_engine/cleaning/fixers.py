"""Run fissix's Python 2 fixers on one logical line. Fissix is imported on first use."""

from functools import cache
from importlib import import_module
from typing import Any

from ..text.lexing import LogicalLine


def run_fixer(name: str, code: str, token: str) -> str:
    """Apply the fixer `name` to the nodes of `code` that contain `token`.

    Without that condition fixers change valid Python 3, such as `range(n)` to `list(range(n))`.
    """
    from fissix import pygram, pytree
    from fissix.pgen2 import driver, parse, tokenize

    prefix, suffix = LogicalLine(0, len(code), "", code, 0).get_parse_context()
    parser = driver.Driver(pygram.python_grammar_no_print_and_exec_statement, convert=pytree.convert)
    try:
        tree = parser.parse_string(f"{prefix}{code}{suffix}\n")
        tree.future_features, tree.used_names = frozenset(), set()
        fixer = _load_fixer(name)
        fixer.start_tree(tree, "<paste>")
        # The import fixer renames only the modules whose import it has seen.
        fixer.replace = dict(getattr(fixer, "mapping", {}))
        for node in [*tree.post_order()]:
            is_selected = (results := fixer.match(node)) and any(
                leaf.value == token for leaf in node.leaves()
            )
            if is_selected and (replacement := fixer.transform(node, results)):
                node.replace(replacement)
        return str(tree).removeprefix(prefix).removesuffix(suffix + "\n")
    except parse.ParseError, tokenize.TokenError, RecursionError:
        return code


@cache
def _load_fixer(name: str) -> Any:
    module = import_module(f"fissix.fixes.fix_{name}")
    fixer = getattr(module, "Fix" + name.title().replace("_", ""))({}, [])
    fixer.log_message = lambda message: None
    if name == "dict":
        fixer.in_special_context = _is_only_iterated
    return fixer


def _is_only_iterated(node: Any, is_iterator: bool) -> bool:
    """Return whether a dictionary view can replace the iterator `node` without a call to `iter`."""
    from fissix.pygram import python_symbols

    call = node.parent.parent if node.parent.type == python_symbols.arglist else node.parent
    return node.parent.type != python_symbols.expr_stmt and str(call.prev_sibling).strip() != "next"

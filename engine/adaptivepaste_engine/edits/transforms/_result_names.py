"""The names that later code reads, and that a pasted value can define."""

import re
import sys

from ...analysis.context import Origin
from ...analysis.snippet import Snippet
from ...analysis.syntax import iter_ancestors

# These are missing imports or Python 2 builtins, or come from a framework at run time.
_NOT_A_RESULT = re.compile(
    r"_\w*|[A-Z]+[a-z]\w*|self|cls"
    r"|unicode|xrange|raw_input|reduce|cmp|execfile|unichr|basestring|long|buffer|file|reload|logger|log|args|app|spark"
)


def find_result_names(snippet: Snippet, *, are_called: bool = False) -> list[str]:
    """Return the expected names that the snippet does not bind, in the order of their first reads.

    They are either values or, with `are_called`, functions.
    """
    context, first_reads = snippet.context, {}
    for name in snippet.expected_names - snippet.analysis.module.bound:
        symbol = context.find_symbol(name)
        if not symbol or not (read := snippet.flow.find_next_read(symbol)):
            continue
        is_assigned_first = any(
            o.writes and (o.order < read.order or snippet.flow.is_deferred(read)) for o in symbol.after
        )
        if is_assigned_first or any(node.type == "decorator" for node in iter_ancestors(read.link)):
            continue
        if read.is_called != are_called:
            continue
        if symbol.origin == Origin.EXPECTED:
            parent = read.link.parent
            is_module = name in sys.stdlib_module_names and parent and parent.type == "attribute"
            # A name that other functions read too is a global from elsewhere.
            unbound_count = sum(o.owner is None for o in snippet.file.by_name.get(name, ()))
            is_global = unbound_count > len(symbol.before) + len(symbol.after)
            is_foreign = is_module or is_global or context.file.external.has_opaque_star
            if is_foreign or _NOT_A_RESULT.fullmatch(name):
                continue
        first_reads[name] = read.start
    return sorted(first_reads, key=first_reads.__getitem__)

"""JSON's `true`, `false` and `null`."""

import re
from collections import defaultdict

from ...paste import TextEdit
from ...text.lexing import mask_literals
from ..bindings import find_bound_names
from ..context import Change, Cleanup, Context, Trigger, define_rule

_CONSTANTS = {"true": "True", "false": "False", "null": "None"}
_VALUE = re.compile(r"[:,\[(=][\s#]*+(true|false|null)(?=[\s#]*+[,\]})])")


@define_rule(trigger=Trigger.VALID)
def convert_json_constants(code: str, context: Context) -> str:
    """Convert the constants in brackets, unless the snippet or the file has a variable of that name."""
    edits_by_name: defaultdict[str, list[TextEdit]] = defaultdict(list)
    for match in _VALUE.finditer(mask_literals(code)):
        edits_by_name[match[1]].append(TextEdit(*match.span(1), _CONSTANTS[match[1]]))
    if not edits_by_name:
        return code
    bound_names = find_bound_names(code)
    changes: list[Change] = [
        (Cleanup("conversion", "Converted a JSON constant.", old=name, new=_CONSTANTS[name]), edits)
        for name, edits in edits_by_name.items()
        if name not in bound_names and not re.search(rf"{name}\b(?<![\w.]{name})(?!=)", context.file_code)
    ]
    return context.apply_changes(code, changes)

"""A printed table: directly below a `print` call, or with a header and an index that starts at 0."""

import re

from ...paste import TextEdit, apply_edits
from ...text.lexing import mask_literals
from ..context import Context, define_rule, is_valid_snippet
from ..output import remove_output

_ROWS = r"((?:(?![a-z]+ \S.*:$)[^=(\n]++\n){2,}+)"
_INDEXED_TABLE_START = r"(?= ++\w[^=(\n]*+\n0 {2,}+[^\s#])"
_TABLE = re.compile(rf"^(?:print ?\(.*\)\n|{_INDEXED_TABLE_START}){_ROWS}", re.MULTILINE)


@define_rule("Removed printed output.")
def remove_tables(text: str, context: Context) -> str:
    edits = []
    for match in _TABLE.finditer(mask_literals(text)):
        if re.search(r"\d", match[1]) and not is_valid_snippet(match[1]):
            parts = remove_output(text[match.start(1) : match.end(1)], context)
            edits.append(TextEdit(*match.span(1), "".join(part + "\n" for part in parts)))
    return apply_edits(text, edits)

"""The borders that terminal programs draw around code."""

import re

from ..context import Context, define_rule

_VERTICAL = "|\u2502\u2503\u2551\u2506\u250a\u258c\u258d\u258e\u258f\u2590\u2595"
# An edge may contain a title. The last alternative is the header that `bat` prints.
_HORIZONTAL_EDGE = re.compile(
    rf"\s*+(?:(?![{_VERTICAL}])[\u2500-\u257f]{{2}}.*|\+[-=]{{3}}.*\+\s*|\u2502 File: .*)"
)
_LEFT_EDGE = re.compile(rf"[ \t]*+[{_VERTICAL}] ?")


@define_rule("Removed a terminal's borders.")
def remove_borders(text: str, context: Context) -> str:
    rows = [row for row in text.split("\n") if not _HORIZONTAL_EDGE.fullmatch(row)]
    content = [row.rstrip() for row in rows if row.strip()]
    if all(row.count("|") > 2 for row in content):
        return text  # A table.
    # A selection can omit the first left edge and the last right edge.
    has_left_edge = all(map(_LEFT_EDGE.match, content[1:] or content))
    has_right_edge = all(row[-1] in _VERTICAL for row in content[:-1] or content)
    if has_left_edge:
        rows = [row[edge.end() :] if (edge := _LEFT_EDGE.match(row)) else row for row in rows]
    if has_right_edge:
        rows = [row.rstrip()[:-1].rstrip() if row.rstrip().endswith((*_VERTICAL,)) else row for row in rows]
    is_framed = has_left_edge or has_right_edge or bool(_HORIZONTAL_EDGE.fullmatch(text.partition("\n")[0]))
    return "\n".join(rows) if is_framed else text

"""The language label, buttons and footer that a web page displays around a code block."""

import re

from ...text.lexing import mask_literals
from ..context import Context, Trigger, define_rule
from ..detection import is_declaration
from ..output import drop_statements

_LABEL = re.compile(
    r"(?:(?:python|py) ?[23]?|pycon|copy(?: code| to clipboard)?"
    r"|edit|run(?: code)?|code|download|share|follow)+",
    re.IGNORECASE,
)
_FOOTER = re.compile(r"^Share\s+Improve this (?:answer|question)\b", re.MULTILINE)
_FINAL_OUTPUT = re.compile(r"^(?:Output|Result|Prints): *[\d\[({\"].*+\n?+\Z", re.MULTILINE)


@define_rule("Removed the page's labels.", Trigger.ALWAYS)
def remove_labels(text: str, context: Context) -> str:
    masked = mask_literals(text)
    if footer := _FOOTER.search(masked):
        placeholders = drop_statements(text[footer.end() :], context, "Removed code after the answer's end.")
        text = text[: footer.start()] + "\n".join(placeholders)
    elif (output := _FINAL_OUTPUT.search(masked)) and not is_declaration(text[output.start() :]):
        text = text[: output.start()]
    rows = text.rstrip("\n").split("\n")
    indices = [index for index, row in enumerate(rows) if row.strip() and not _LABEL.fullmatch(row.strip())]
    if not indices:
        return text
    # Below the code, a lowercase word may be a variable to display.
    has_buttons = all(row[:1].isupper() for row in rows[indices[-1] + 1 :] if row)
    return "\n".join(rows[indices[0] : indices[-1] + 1 if has_buttons else None])

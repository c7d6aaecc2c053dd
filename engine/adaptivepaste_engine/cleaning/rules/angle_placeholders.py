"""Placeholders such as `<your url>` outside strings. They become names, which are wired or flagged."""

import re

from ...text.lexing import replace_in_code
from ...text.words import split_words
from ..context import Context, define_rule, is_valid_snippet

_PLACEHOLDER = re.compile(
    r"(?:(?<=[(\[,=])|(?<=[,=] )|(?<=\bin ))<[A-Za-z][\w-]*(?: [\w-]+){,4}>(?= *[,)\]:#\n])"
)


@define_rule("Turned <placeholders> into names.")
def convert_angle_placeholders(text: str, context: Context) -> str:
    converted = replace_in_code(text, _PLACEHOLDER, lambda placeholder: "_".join(split_words(placeholder)))
    return converted if converted != text and is_valid_snippet(converted) else text

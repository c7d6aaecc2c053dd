"""HTML tags and character references."""

import html
import re

from ...text.lexing import COMMENT, STRING
from ..context import Context, Trigger, define_rule

_ENTITY = (
    r"&(?:amp;)*(?:lt|gt|amp|quot|apos|nbsp|[lr][sd]quo|[nm]dash|minus|times|[lg]e|hellip|"
    r"\#\d{2,5}|\#[xX][0-9a-fA-F]{2,4});"
)
_ENTITY_OR_LITERAL = re.compile(f"(?P<entity>{_ENTITY})|{COMMENT}|{STRING}")
_TAG = re.compile(r"</?(pre|code|div|span|br)\b[^<>]*+>")


@define_rule("Removed HTML tags.")
def remove_tags(text: str, context: Context) -> str:
    """Return the text that a browser displays for a `<pre>` or `<code>` element."""
    if not _TAG.match(text.lstrip()) or ("<code" not in text and "<pre" not in text):
        return text
    return html.unescape(_TAG.sub(lambda tag: "\n" if tag[1] == "br" else "", text))


@define_rule("Decoded HTML entities.", Trigger.ALWAYS)
def decode_entities(text: str, context: Context) -> str:
    return _ENTITY_OR_LITERAL.sub(_decode_entity, text) if "&" in text else text


def _decode_entity(match: re.Match[str]) -> str:
    character = html.unescape(re.sub(r"^&(?:amp;)+(?=.)", "&", match[0])) if match["entity"] else match[0]
    return character if character.isprintable() or character in "\t\n\xa0\u200b" else match[0]

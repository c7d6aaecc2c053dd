"""The shebang and encoding declaration of a whole script, which have no effect further down a file."""

import re

from ..context import Context, Trigger, define_rule

_HEADER = re.compile(r"(?:#!.*python.*\n)?(?:#.*coding[:=] *(?i:utf-?8|ascii|latin-?1)[-* ]*\n)?")


@define_rule("Removed the script's header.", Trigger.ALWAYS)
def remove_script_header(text: str, context: Context) -> str:
    code = _HEADER.sub("", text, count=1)
    if code == text or not context.site:
        return text
    is_below_code = bool(context.file_code[: context.site.offset].strip("# \t\r\n\ufeff"))
    return code if is_below_code else text

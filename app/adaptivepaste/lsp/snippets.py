"""Convert marked edits to the protocol's snippet syntax."""

import re
from collections.abc import Sequence

from adaptivepaste.ipc.suggestion import TAB_STOP_MARKER


def format_snippet(marked_text: str, tab_stops: Sequence[Sequence[str]]) -> str:
    """Replace each marker with a tab stop. Its first choice is the pasted text, which remains by default."""
    seen: set[int] = set()

    def format_tab_stop(marker: re.Match[str]) -> str:
        number, choices = int(marker[1]) + 1, tab_stops[int(marker[1])]
        if number in seen:
            return f"${{{number}}}"
        seen.add(number)
        if len(choices) == 1:
            return f"${{{number}:{_escape(choices[0], '$}')}}}"
        return f"${{{number}|{','.join(_escape(choice, ',|') for choice in choices)}|}}"

    return TAB_STOP_MARKER.sub(format_tab_stop, _escape(marked_text, "$"))


def _escape(text: str, special_characters: str) -> str:
    return re.sub(rf"[\\{special_characters}]", r"\\\g<0>", text)

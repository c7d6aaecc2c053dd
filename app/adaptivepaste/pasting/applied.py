"""Convert between a paste that is already in the text and the engine's `Paste`, which is not."""

import re
from collections.abc import Iterable
from pathlib import Path

from adaptivepaste.pasting.spans import LineIndex, expand_edit, minimize_edit, strip_span
from adaptivepaste_engine.paste import Paste, TextEdit, apply_edits
from adaptivepaste_engine.text.lexing import mask_literals, split_logical_lines

_NEXT_INDENT = re.compile(r"[\r\n]([ \t]*)[^\s#]")


class AppliedPaste:
    """The paste that occupies `text[start:end]`. `paste` is the equivalent request to the engine.

    Pass the clipboard's text as `snippet` if it is known: the editor may have reindented the paste.
    """

    def __init__(
        self, text: str, start: int, end: int, *, path: Path | None = None, snippet: str | None = None
    ) -> None:
        lines = LineIndex(text)
        self.text = text
        self.start, self.end = left, right = strip_span(text, start, end)
        self._line_start, line_end = lines.get_line_start(left), lines.get_line_end(right)
        self.is_inline = bool((text[self._line_start : left] + text[right:line_end]).strip())
        """Whether the paste shares a line with other text."""
        if self.is_inline:
            cursor, source_resume, snippet_start = left, right, left
        elif start > self._line_start:  # The indentation before the cursor is not the snippet's.
            displaced_code = end > line_end and text[end : lines.get_line_end(end)].strip()
            cursor, source_resume, snippet_start = start, end if displaced_code else line_end, start
        else:  # Whole lines keep their indentation if Python allows it.
            cursor, source_resume, snippet_start = left, line_end, self._line_start
        self._line_end = max(line_end, source_resume)
        source = text[:cursor] + text[source_resume:]
        self.paste = Paste(source, snippet or text[snippet_start:right], *lines.get_cursor(cursor), path)

    def opens_following_block(self) -> bool:
        """Return whether the paste ends with the header of the indented block below it."""
        lines = split_logical_lines(mask_literals(self.text[self._line_start : self.end]))
        below = _NEXT_INDENT.search(self.text, self.end)
        return bool(lines and lines[-1].opens_block and below and len(below[1]) > len(lines[-1].indent))

    def rebase_edits(self, edits: Iterable[TextEdit], *, minimize: bool = True) -> tuple[TextEdit, ...]:
        """Convert edits to `paste.source` into sorted edits to `text` with the same result.

        The edits that touch the paste's line are merged into one. With `minimize`, that edit covers
        only the words that differ, so that the editor keeps its cursor and marks.
        """
        source = self.paste.source
        delta = len(self.text) - len(source)
        start, end = self._line_start, self._line_end - delta
        above, merged, below = list[TextEdit](), list[TextEdit](), list[TextEdit]()
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if edit.end < start:
                above.append(edit)
            elif edit.start > end:
                below.append(_shift_edit(edit, delta))
            else:
                merged.append(edit)
                start, end = min(start, edit.start), max(end, edit.end)
        old_text = self.text[start : end + delta]
        new_text = apply_edits(source[start:end], [_shift_edit(edit, -start) for edit in merged])
        change = TextEdit(0, len(old_text), new_text)
        if minimize and old_text == new_text:
            return (*above, *below)
        if minimize:
            change = expand_edit(old_text, minimize_edit(old_text, change))
        return (*above, _shift_edit(change, start), *below)


def _shift_edit(edit: TextEdit, delta: int) -> TextEdit:
    return TextEdit(edit.start + delta, edit.end + delta, edit.text)

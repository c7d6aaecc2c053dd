"""Find a copied or accepted snippet in a saved document, and build the offer that adapts it there."""

from dataclasses import replace

from adaptivepaste.pasting.applied import AppliedPaste
from adaptivepaste.pasting.detection import find_pasted_snippet
from adaptivepaste.pasting.spans import LineIndex
from adaptivepaste.tray.sources.active_file import ActiveFileTracker
from adaptivepaste.tray.sources.documents import Cells, iter_changed_cells
from adaptivepaste.tray.sources.locations import Location, Origin, split_lines
from adaptivepaste.tray.workflow.review import Review
from adaptivepaste.tray.workflow.session import Offer
from adaptivepaste.tray.workflow.targets import FileTarget
from adaptivepaste_engine.text.lexing import LINE_END


def find_saved_paste(
    tracker: ActiveFileTracker,
    saved: Location,
    old_cells: Cells,
    snippet: str,
    accepted: Review | None = None,
) -> Offer | None:
    """Search the change from `old_cells` to `saved` for `snippet`, or for its `accepted` adaptation."""
    pasted_text = accepted.adaptation.clipboard if accepted else snippet
    is_inline = accepted is not None and accepted.is_inline
    for cell_index, old_text, text in iter_changed_cells(old_cells, saved.cells):
        if span := find_pasted_snippet(pasted_text, old_text, text, is_inline=is_inline):
            cell = replace(saved, cell_index=cell_index)
            paste = AppliedPaste(text, *span).paste
            location = cell.replace_text(paste.source, paste.line, paste.column, Origin.PASTED)
            offer = Offer(location, snippet, FileTarget(tracker, cell, old_cells))
            return _match_preview(offer, cell, span[0], accepted) if accepted else offer
    return None


def _match_preview(offer: Offer, saved: Location, code_start: int, accepted: Review) -> Offer:
    """Restore the position and depth of the preview, unless the paste went elsewhere or was reindented."""
    text, previewed, location = saved.text, accepted.location, offer.location
    line_ending = LINE_END.search(text)
    pasted_text = LINE_END.sub(line_ending[0] if line_ending else "\n", accepted.adaptation.clipboard)
    start = max(code_start - len(pasted_text) + len(pasted_text.lstrip()), 0)
    if is_verbatim := text.startswith(pasted_text, start):
        location = _remove_paste(saved, start, start + len(pasted_text), previewed)
    is_same_position = location.path == previewed.path and (
        _get_preceding_code(location) == _get_preceding_code(previewed)
    )
    if is_verbatim and is_same_position:
        if (location.text, location.line) == (previewed.text, previewed.line):
            location = replace(location, column=previewed.column)
        location = replace(location, depth=accepted.depth)
    return replace(
        offer, location=location, accepted_review=accepted, is_at_previewed_position=is_same_position
    )


def _remove_paste(saved: Location, start: int, end: int, previewed: Location) -> Location:
    """Return the location at which `saved.text[start:end]` was pasted, in the text without it."""
    text, lines = saved.text, LineIndex(saved.text)
    line, column = lines.get_cursor(start)
    prefix, suffix = text[lines.get_line_start(start) : start], text[end : lines.get_line_end(end)]
    # The indentation before the paste belongs to the code after it only if the paste split their line.
    is_own_line = not prefix or (
        prefix.isspace() and suffix and prefix + suffix not in split_lines(previewed.text)
    )
    if end == lines.get_line_start(end) and is_own_line:
        return saved.replace_text(text[: start - len(prefix)] + text[end:], line, None, Origin.PASTED)
    return saved.replace_text(text[:start] + text[end:], line, column, Origin.PASTED)


def _get_preceding_code(location: Location) -> list[str]:
    """Return the last two nonblank lines before the cursor."""
    lines = split_lines(location.text)[: location.line]
    if len(lines) == location.line:
        lines[-1] = lines[-1][: (location.column or 1) - 1]
    return [line.strip() for line in lines if line.strip()][-2:]

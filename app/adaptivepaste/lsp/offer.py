"""Turn a suggestion into an offer: edits to a document that already contains the paste."""

from dataclasses import dataclass

from adaptivepaste.ipc.suggestion import TAB_STOP_MARKER, Suggestion
from adaptivepaste.lsp.document import EditMapper
from adaptivepaste.lsp.snippets import format_snippet
from adaptivepaste.pasting.applied import AppliedPaste
from adaptivepaste_engine.paste import TextEdit, apply_edits


@dataclass(frozen=True)
class Offer:
    summary: str
    new_text: str
    edits: tuple[TextEdit, ...]
    snippet_edit: TextEdit | None
    """A further edit below `edits`, whose text is in snippet syntax."""


def build_offer(
    applied: AppliedPaste, suggestion: Suggestion, map_edits: EditMapper, *, use_snippets: bool
) -> Offer:
    edits = applied.rebase_edits(map_edits(suggestion.edits))
    new_text = apply_edits(applied.text, edits)
    changes = list(suggestion.changes)
    if not changes and _get_nonblank_lines(new_text) != _get_nonblank_lines(applied.text):
        changes.append("fix the indentation")
    unresolved = ", ".join(suggestion.unresolved)

    marked = applied.rebase_edits(map_edits(suggestion.marked_edits), minimize=False) if use_snippets else ()
    first = next((index for index, edit in enumerate(marked) if TAB_STOP_MARKER.search(edit.text)), None)
    if first is None:
        suffix = f" (still unresolved: {unresolved})" if changes and unresolved else ""
        return Offer("; ".join(changes) + suffix, new_text, edits, None)
    # One snippet, because most clients keep only one snippet's tab stops.
    start, end = marked[first].start, marked[-1].end
    snippet = format_snippet(apply_edits(applied.text[:end], marked[first:])[start:], suggestion.tab_stops)
    summary = "; ".join([*changes, f"fill in {unresolved}"])
    return Offer(summary, new_text, marked[:first], TextEdit(start, end, snippet))


def should_offer(applied: AppliedPaste, suggestion: Suggestion, offer: Offer) -> bool:
    """Return whether `offer` does more than add blank lines, and agrees with the paste's position."""
    inserted = suggestion.edits[-1].text.strip(" \t")
    if applied.is_inline and inserted != inserted.strip():
        return False  # Part of a statement, such as `table«[a, b]»`, was parsed as a whole statement.
    if applied.opens_following_block():
        return False  # The engine would give the header a body of its own.
    is_changed = _get_nonblank_lines(offer.new_text) != _get_nonblank_lines(applied.text)
    return not suggestion.is_import_only and (is_changed or offer.snippet_edit is not None)


def _get_nonblank_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]

"""Prepare a paste: locate the cursor, clean the snippet, plan its imports and find its slots."""

from dataclasses import dataclass
from functools import lru_cache

from ..analysis.context import Context, File, Hole
from ..analysis.focus import find_skipped_spans
from ..analysis.scopes import Analysis, Occurrence, analyze_scopes
from ..analysis.snippet import Snippet
from ..cleaning import Cleaned, clean_snippet
from ..errors import BadCursorError
from ..imports import ImportPlan, plan_imports
from ..paste import Paste, apply_edits
from ..placement.site import Site, locate_site
from ..project import find_inherited_attributes
from ..text.lexing import mask_literals, replace_lone_cr, split_logical_lines
from ..text.words import is_mask

_CURSOR_NAME = "__cursor__"
# Repairing a half-written line overwrites its last characters with a `:` or `)`, so the name is padded.
_CURSOR_PLACEHOLDER = f"{_CURSOR_NAME}.room\n"
_analyze_cached = lru_cache(maxsize=1)(analyze_scopes)  # A paste reuses the analysis of `Engine.warm`.


@dataclass(frozen=True)
class PreparedPaste:
    paste: Paste
    site: Site
    cleaned: Cleaned
    file: Analysis
    """The file with a placeholder at the cursor, so offsets below the cursor are shifted."""
    cursor: Occurrence
    imports: ImportPlan
    snippet: Snippet


def prepare_paste(paste: Paste) -> PreparedPaste:
    site = locate_site(paste, paste.depth)
    cleaned = clean_snippet(paste.snippet, site)
    analysis = analyze_scopes(cleaned.code)
    file, cursor = analyze_file(site, has_masks=any(map(is_mask, analysis.by_name)))
    imports = plan_imports(file, cursor, analysis, site, paste.path)
    if imports.code != cleaned.code:
        analysis = analyze_scopes(imports.code)
    inherited_attributes = find_inherited_attributes(paste.path, file, cursor)
    context = Context(File(file, imports.external), Hole.from_cursor(cursor))
    is_enclosed = site.enclosed and len(split_logical_lines(mask_literals(analysis.text))) == 1
    snippet = Snippet(analysis, context, imports.provides, is_enclosed, inherited_attributes)
    return PreparedPaste(paste, site, cleaned, file, cursor, imports, snippet)


def analyze_file(site: Site, has_masks: bool = False) -> tuple[Analysis, Occurrence]:
    """Return the analysis of the parts of the file that matter at `site`, and the cursor's occurrence."""
    text = replace_lone_cr(apply_edits(site.source, [site.make_edit(_CURSOR_PLACEHOLDER)]))
    position, growth = text.index(_CURSOR_NAME, site.offset), len(text) - len(site.source)
    skipped_spans = [
        (start, end) if start < site.offset else (start + growth, end + growth)
        for start, end in find_skipped_spans(site, has_masks)
    ]
    analysis = _analyze_cached(text, tuple(skipped_spans))
    cursor = next((o for o in analysis.by_name.get(_CURSOR_NAME, ()) if o.start == position), None)
    if cursor is None:
        raise BadCursorError(
            "No code can go at the cursor: move it to where a statement or an expression starts."
        )
    return analysis, cursor

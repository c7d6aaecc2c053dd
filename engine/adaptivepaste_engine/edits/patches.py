"""Collect the edits that replace no slot: clean-ups, statements, transforms and imports."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..paste import TextEdit, apply_edits
from .edit import Edit, Kind, Option, Patch
from .preparation import PreparedPaste
from .spans import EditedText
from .statements import build_statement_patches, get_line_span
from .transforms import TRANSFORMS


def build_patches(prepared: PreparedPaste, rows: Sequence[Edit]) -> list[Patch]:
    return [
        *_build_cleanup_patches(prepared),
        *build_statement_patches(prepared.snippet),
        *(patch for transform in TRANSFORMS for patch in transform(prepared, rows)),
        *_build_import_patches(prepared),
    ]


def _build_cleanup_patches(prepared: PreparedPaste) -> Iterator[Patch]:
    cleaned_code = prepared.cleaned.code
    respelled = EditedText(cleaned_code, prepared.imports.snippet_edits)

    def map_revert(revert: TextEdit) -> TextEdit:
        span = revert.start, revert.end
        if revert.start < revert.end and (mapped := respelled.map_span(span)):
            return TextEdit(*mapped, revert.text)
        if revert.start < revert.end:  # It is in a hoisted import, whose line is restored in place.
            start, end = get_line_span(cleaned_code, (revert.start, revert.end - 1))
            line = apply_edits(cleaned_code[:end], [revert])[start:]
            revert = replace(revert, start=start, text=line)
        offset = min(respelled.map_offset(revert.start), len(prepared.snippet.code))
        return TextEdit(offset, offset, revert.text)

    for index, cleanup in enumerate(prepared.cleaned.cleanups):
        reverts = tuple(map(map_revert, cleanup.reverts))
        edit = Edit(
            f"cleanup:{index}",
            Kind(cleanup.kind),
            cleanup.old,
            tuple((revert.start, revert.end) for revert in reverts),
            (Option(cleanup.new, 1, cleanup.reason),),
            default=True,
            is_required=not reverts,
        )
        yield Patch(edit, when_unticked=reverts)
    for index, note in enumerate(prepared.imports.notes):
        options = (Option("", 1, note),)
        yield Patch(
            Edit(f"respelling:{index}", Kind.CLEANUP, "", (), options, default=True, is_required=True)
        )


def _build_import_patches(prepared: PreparedPaste) -> Iterator[Patch]:
    for item in prepared.imports.imports:
        uses = (o for o in prepared.snippet.analysis.by_name.get(item.bound, ()) if not o.is_inner)
        spans = tuple(sorted((o.start, o.end) for o in uses))
        option = Option(str(item), 1, f"The snippet uses {item.bound}" if spans else "The snippet imports it")
        yield Patch(
            Edit(f"import:{item}", Kind.IMPORT, item.bound, spans, (option,), bool(spans), default=True)
        )

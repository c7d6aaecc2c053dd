"""An adaptation as plain data for an editor: its edits, a one-line summary and its tab stops."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from adaptivepaste_engine.paste import TextEdit, apply_edits

if TYPE_CHECKING:
    from adaptivepaste_engine import Adaptation, Proposal

TAB_STOP_MARKER = re.compile(r"__adaptivepaste_tab_stop_(\d+)__")
"""An identifier, so that marked edits are valid Python and can be mapped like any other edit."""

MAX_LABEL_LENGTH = 40


@dataclass(frozen=True)
class Suggestion:
    edits: tuple[TextEdit, ...]
    """Relative to the file before the paste. The paste itself is last."""
    marked_edits: tuple[TextEdit, ...]
    """`edits` with each unresolved name or literal replaced by a marker that indexes `tab_stops`."""
    tab_stops: tuple[tuple[str, ...], ...]
    """For each unresolved name or literal: its text, then its candidates."""
    changes: tuple[str, ...]
    unresolved: tuple[str, ...]
    is_import_only: bool


def build_suggestion(proposal: Proposal, adaptation: Adaptation) -> Suggestion:
    selection = {key: item.new or False for key, item in adaptation.rendered.items() if item.edit.slot}
    unresolved = [item for item in adaptation.rendered.values() if item.is_unresolved and item.source_spans]
    markers, tab_stops = list[TextEdit](), list[tuple[str, ...]]()
    for index, item in enumerate(sorted(unresolved, key=lambda item: min(item.source_spans))):
        text = adaptation.source[slice(*min(item.source_spans))]
        # A tab stop has one default text, which must not change an occurrence that is spelled differently.
        spans = [span for span in item.source_spans if adaptation.source[slice(*span)] == text]
        markers += (TextEdit(*span, f"__adaptivepaste_tab_stop_{index}__") for span in spans)
        names = [option.name for option in item.edit.options]
        safe_names = [name for name in names if not proposal.conflict(item.edit.id, name, selection)]
        tab_stops.append(tuple(dict.fromkeys([text, *safe_names])))
    return Suggestion(
        adaptation.edits,
        _mark_edits(adaptation.edits, markers),
        tuple(tab_stops),
        _describe_changes(adaptation),
        tuple(map(_shorten_label, adaptation.unresolved)),
        is_import_only=not proposal.code.strip(),
    )


def _mark_edits(edits: tuple[TextEdit, ...], markers: list[TextEdit]) -> tuple[TextEdit, ...]:
    """Apply `markers`, whose offsets are in the edited file, to the text of each of `edits`."""
    marked, delta = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        done, inner = (start := edit.start + delta), []
        for marker in sorted(markers, key=lambda marker: (marker.start, -marker.end)):
            if done <= marker.start and marker.end <= start + len(edit.text):  # Tab stops do not nest.
                inner.append(TextEdit(marker.start - start, marker.end - start, marker.text))
                done = marker.end
        marked.append(TextEdit(edit.start, edit.end, apply_edits(edit.text, inner)))
        delta += len(edit.text) - (edit.end - edit.start)
    return tuple(marked)


def _describe_changes(adaptation: Adaptation) -> tuple[str, ...]:
    from adaptivepaste_engine import Kind

    replacements, removals, others = list[str](), list[str](), list[str]()
    for item in adaptation.rendered.values():
        edit = item.edit
        if item.new is None or edit.kind in (Kind.IMPORT, Kind.STATEMENT):
            continue
        old, new = _shorten_label(edit.slot or edit.old), _shorten_label(item.new)
        if edit.kind is Kind.MOVE:
            others.append(f"move `{old}` to {new}")
        elif edit.kind is Kind.DROP and old:
            removals.append(f"`{old}`")
        elif edit.slot or (edit.kind is Kind.CONVERSION and old and new):
            replacements += [f"{old} → {new}"] * (old != new)
        else:
            reason = edit.options[0].reason
            others.append(reason[:1].lower() + reason[1:].rstrip("."))
        if edit.kind is Kind.TOY:
            others.append(f"use your {new} in place of sample data")
    imports = [f"add {statement}" for statement in adaptation.imports]
    removal = f"remove {', '.join(removals)}" if removals else ""
    return tuple(dict.fromkeys(filter(None, [", ".join(replacements), *imports, *others, removal])))


def _shorten_label(code: str) -> str:
    line = " ".join(code.split())
    return line if len(line) <= MAX_LABEL_LENGTH else line[: MAX_LABEL_LENGTH - 1] + "…"

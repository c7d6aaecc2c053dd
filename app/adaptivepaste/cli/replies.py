"""Describe an adapted paste: as the JSON reply of `batch`, or as notes for a terminal."""

import textwrap
from collections.abc import Iterator
from typing import Any

from adaptivepaste_engine import Adaptation, Kind, Option, Proposal, RenderedEdit

_RENAME_FIELDS = ("old", "new", "confidence", "applied", "kind", "reason", "alternatives")
_MAX_CODE_WIDTH = 60


def create_reply(proposal: Proposal, adaptation: Adaptation) -> dict[str, Any]:
    edits = {identifier: _describe_edit(rendered) for identifier, rendered in adaptation.rendered.items()}
    renames = (edits[row.id] for row in proposal.rows if edits[row.id]["new"] is not None)
    return {
        "source": adaptation.source,
        "code": adaptation.code,
        "edits": list(edits.values()),
        "renames": [{field: rename[field] for field in _RENAME_FIELDS} for rename in renames],
        "confidence": round(proposal.confidence, 4),
        "unresolved": adaptation.unresolved,
        "imports": adaptation.imports,
        "cleanups": proposal.cleanups,
    }


def format_notes(adaptation: Adaptation) -> Iterator[str]:
    """Yield a line for each edit that changes the snippet or could, and one for what is unresolved."""
    for rendered in adaptation.rendered.values():
        edit, option = rendered.edit, _get_shown_option(rendered)
        if option is None or (edit.kind is Kind.STATEMENT and rendered.is_applied):
            continue
        checkbox = "[x]" if rendered.is_applied else "[ ]"
        if edit.is_required:
            yield f"    {option.reason}"
        elif edit.slot:
            yield f"{checkbox} {edit.id} -> {option.name}  {option.confidence:.0%}  {option.reason}"
        else:
            code = textwrap.shorten(edit.old, _MAX_CODE_WIDTH)
            yield "  ".join(
                filter(None, [f"{checkbox} {edit.id}", "" if code in edit.id else code, option.reason])
            )
    if adaptation.unresolved:
        yield f"Unresolved: {', '.join(adaptation.unresolved)}"


def _describe_edit(rendered: RenderedEdit) -> dict[str, Any]:
    edit, option = rendered.edit, _get_shown_option(rendered)
    return {
        "id": edit.id,
        "kind": edit.kind.value,
        "old": edit.old,
        "new": option and option.name,
        "confidence": option and round(option.confidence, 4),
        "reason": option and option.reason,
        "alternatives": {
            other.name: round(other.confidence, 4) for other in edit.options if other is not option
        },
        "applied": rendered.is_applied,
        "required": edit.is_required,
        "unresolved": rendered.is_unresolved,
        "spans": rendered.source_spans,
    }


def _get_shown_option(rendered: RenderedEdit) -> Option | None:
    """Return the applied option or, for an edit that is not applied, the best one."""
    options = rendered.edit.options
    if rendered.new is None:
        return next(iter(options), None)
    return next(
        (option for option in options if option.name == rendered.new), Option(rendered.new, 1, "Pinned")
    )

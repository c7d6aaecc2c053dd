"""Apply the selected edits, leave every other character alone, and report where each edit ended up."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..analysis.scopes import analyze_scopes
from ..analysis.slots import SlotKind
from ..analysis.snippet import Snippet, Variable
from ..analysis.syntax import Span
from ..paste import TextEdit, apply_edits
from ..placement.validation import validate_insertion
from ..text.layout import dedent, reindent
from ..text.lexing import mask_literals, split_logical_lines, starts_with_clause
from .edit import Edit, Kind, Move, Patch, Selection
from .expressions import keep_debug_labels, parse_expression, substitute_expression
from .preparation import PreparedPaste
from .safety import replaces_sample
from .spans import EditedText, make_layout_mapper
from .statements import get_line_span


@dataclass(frozen=True)
class RenderedEdit:
    edit: Edit
    new: str | None
    """The text or option that was applied. None if the edit was not applied."""
    is_unresolved: bool
    code_spans: tuple[Span, ...]
    """In `Adaptation.code`. A deletion has an empty span, and code that is gone or has moved has none."""
    source_spans: tuple[Span, ...]
    """In `Adaptation.source`."""

    @property
    def is_applied(self) -> bool:
        return self.new is not None


@dataclass(frozen=True)
class Adaptation:
    source: str
    """The whole file after the paste."""
    edits: tuple[TextEdit, ...]
    """Against the file before the paste: imports and moved definitions first, the paste last."""
    code: str
    """The adapted snippet at indentation zero, without what moved to another part of the file."""
    clipboard: str
    """The adapted snippet with its imports and definitions, laid out for a plain paste at the cursor.

    Inside a statement, it has only `code`.
    """
    imports: tuple[str, ...]
    """The import statements that the file gains."""
    unresolved: tuple[str, ...]
    """The undefined names and placeholder literals that remain."""
    rendered: Mapping[str, RenderedEdit]
    """The outcome of every edit of the proposal, by identifier."""


def validate_paste(prepared: PreparedPaste) -> None:
    """Raise Refusal if the snippet cannot be inserted at the cursor even unchanged."""
    header_edits, _ = prepared.imports.insert(prepared.imports.imports)
    source, site = prepared.paste.source, prepared.site
    validate_insertion(site, apply_edits(source, [*header_edits, site.make_edit(prepared.snippet.code)]))


def render_edits(
    prepared: PreparedPaste,
    rows: Sequence[Edit],
    patches: Sequence[Patch],
    replacements: Mapping[str, str],
    selection: Selection,
) -> Adaptation:
    """Apply `replacements`, which are validated texts by slot, and the patches that `selection` ticks."""
    snippet, site = prepared.snippet, prepared.site
    applied, changes = dict(replacements), defaultdict[str, list[TextEdit]](list)
    for slot, new_text in replacements.items():
        changes[slot] += _replace_slot(snippet, snippet.replaceable[slot], new_text, site.quote)
    for patch in patches:
        edit = patch.edit
        is_ticked = selection.get(edit.id, edit.default and patch.condition(applied))
        if edit.is_required or (is_ticked and patch.precondition(applied)):
            applied[edit.id] = edit.options[0].name
            renames = replacements if patch.move else {}  # Moved code may leave a variable at the cursor.
            changes[edit.id] += (_rename_in_inserted_code(e, renames) for e in patch.when_ticked)
        else:
            changes[edit.id] += (_rename_in_inserted_code(e, replacements) for e in patch.when_unticked)
    code = EditedText(snippet.code, (change for own in changes.values() for change in own))

    def locate_edit(edit: Edit) -> list[Span]:
        own_changes = changes[edit.slot or edit.id]
        return [
            *filter(
                None, map(code.locate_edit, own_changes) if own_changes else map(code.map_span, edit.spans)
            )
        ]

    import_edits = {patch.edit.id: patch.edit for patch in patches if patch.edit.kind is Kind.IMPORT}
    for edit in import_edits.values():
        if edit.spans and not locate_edit(edit) and edit.id not in selection:  # Only dropped code needed it.
            del applied[edit.id]
    imports = [item for item in prepared.imports.imports if f"import:{item}" in applied]
    header_edits, statements = prepared.imports.insert(imports)
    moves = [patch.move for patch in patches if patch.move and patch.edit.id in applied]
    layout = _Layout(prepared, code, moves, header_edits)

    rendered = {}
    for edit in (*rows, *(patch.edit for patch in patches)):
        new, spans = applied.get(edit.slot or edit.id), locate_edit(edit)
        is_unresolved = edit.is_unresolved and new is None and bool(spans)
        if new is not None and edit.id in import_edits:
            rendered[edit.id] = RenderedEdit(edit, new, False, (), layout.locate_import(edit))
        else:
            rendered[edit.id] = RenderedEdit(edit, new, is_unresolved, *layout.map_spans(spans))
    unresolved = [
        outcome.edit.slot or outcome.edit.old for outcome in rendered.values() if outcome.is_unresolved
    ]
    unresolved += _find_orphaned_names(snippet, code, replacements)
    unresolved += _find_orphaned_keys(snippet, code, replacements)
    is_continuation = site.inline or starts_with_clause(code.text)  # Nothing can go in front of it.
    import_lines = "" if is_continuation else "".join(f"{statement}\n" for statement in statements)
    return Adaptation(
        layout.source,
        layout.edits,
        layout.code,
        site.format_for_clipboard(layout.code if site.inline else import_lines + code.text),
        tuple(statements),
        tuple(dict.fromkeys(unresolved)),
        rendered,
    )


class _Layout:
    """The adapted code laid out in the file: at the cursor, and wherever definitions move to."""

    def __init__(
        self, prepared: PreparedPaste, code: EditedText, moves: list[Move], header_edits: Sequence[TextEdit]
    ) -> None:
        site, source = prepared.site, prepared.paste.source
        moved: dict[Span, TextEdit] = {}
        for move in moves:
            if (span := code.map_span(move.span)) and code.text[slice(*span)].strip():
                text = reindent(dedent(code.text[slice(*span)]).strip("\n") + "\n", move.indent, site.unit)
                text = (move.prefix + text + move.suffix).replace("\n", site.newline)
                moved[span] = TextEdit(move.offset, move.offset, text)
        self._remaining = EditedText(code.text, (TextEdit(*span, "") for span in moved))
        self.code = self._remaining.text.rstrip("\n") + "\n" if self._remaining.text.strip() else ""
        paste_edit = site.make_edit(self.code)
        self.edits = (*sorted([*header_edits, *moved.values()], key=lambda edit: edit.start), paste_edit)
        file = EditedText(source, self.edits)
        self.source = file.text
        validate_insertion(site, self.source)

        def make_mapper(text: str, edit: TextEdit, start: int) -> Callable[[Span], Span]:
            return make_layout_mapper(text, edit.text, (file.locate_edit(edit) or (0, 0))[0], start)

        # Inside a statement, the comments above the pasted code are left out.
        lines = split_logical_lines(mask_literals(self.code)) if site.inline else []
        self._map_pasted = make_mapper(self.code, paste_edit, lines[0].start if lines else 0)
        self._moved = {span: make_mapper(code.text, edit, span[0]) for span, edit in moved.items()}
        self._header_spans = [*filter(None, map(file.locate_edit, header_edits))]

    def map_spans(self, spans: list[Span]) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        """Return spans of the adapted snippet as spans of `code` and of `source`."""
        code_spans, source_spans = [], []
        for span in sorted(spans):
            mappers = (m for (start, end), m in self._moved.items() if start <= span[0] < end >= span[1])
            if map_moved := next(mappers, None):
                source_spans.append(map_moved(span))
            elif remaining := self._remaining.map_span(span):
                code_spans.append((min(remaining[0], len(self.code)), min(remaining[1], len(self.code))))
                source_spans.append(self._map_pasted(remaining))
        return tuple(code_spans), tuple(source_spans)

    def locate_import(self, edit: Edit) -> tuple[Span, ...]:
        """Return the span in `source` of the added statement that has the import."""
        head, _, clause = edit.options[0].name.partition("import ")
        pattern = re.compile(
            rf"(?<![^\r\n]){re.escape(head)}import (?:[^\r\n]*, )?{re.escape(clause)}(?![\w.])[^\r\n]*"
        )
        matches = (pattern.search(self.source[start:end]) for start, end in self._header_spans)
        return tuple(
            (start + match.start(), start + match.end())
            for (start, _), match in zip(self._header_spans, matches, strict=True)
            if match
        )


def _replace_slot(snippet: Snippet, variable: Variable, new_text: str, quote: str) -> Iterator[TextEdit]:
    expression, occurrences = parse_expression(new_text), variable.occurrences
    assert expression
    if variable.sample and replaces_sample(snippet, variable, new_text):
        yield TextEdit(*get_line_span(snippet.code, variable.sample.byte_range), "")
        occurrences = occurrences[1:]
    is_fresh = new_text.isidentifier() and not (
        snippet.is_anonymized or snippet.context.find_symbol(new_text)
    )
    for occurrence in occurrences:
        yield substitute_expression(snippet.code, occurrence.link, expression, quote)
    if is_fresh:  # A rename that only avoids a clash must not change the output.
        yield from keep_debug_labels(snippet.code, [o.link for o in occurrences])
    yield from (TextEdit(*span, new_text) for span in variable.string_spans)


def _rename_in_inserted_code(edit: TextEdit, replacements: Mapping[str, str]) -> TextEdit:
    """Apply `replacements` to the variables of the code that `edit` inserts."""
    if not (edit.text and replacements):
        return edit
    renames = [
        substitute_expression(edit.text, o.link, expression)
        for o in analyze_scopes(edit.text).occurrences
        if o.name in replacements
        and not o.is_inner
        and (expression := parse_expression(replacements[o.name]))
    ]
    return replace(edit, text=EditedText(edit.text, renames).text)


def _find_orphaned_names(
    snippet: Snippet, code: EditedText, replacements: Mapping[str, str]
) -> Iterator[str]:
    """Yield the names that are still read although the statement that assigned them was left out."""
    for name, variable in snippet.variables.items():
        if variable.is_bound and not variable.needs_value:
            new_name = replacements.get(name, name)
            kept = Variable(new_name, [o for o in variable.occurrences if code.map_span((o.start, o.end))])
            is_sample = name in replacements and replaces_sample(snippet, variable, new_name)
            if (
                0 < len(kept.occurrences) < len(variable.occurrences)
                and not is_sample
                and snippet.is_undefined(kept)
            ):
                yield new_name


def _find_orphaned_keys(snippet: Snippet, code: EditedText, replacements: Mapping[str, str]) -> Iterator[str]:
    """Yield the keys that are still used although only replaced sample data had them."""
    keys = [slot for slot in snippet.slots if slot.kind is SlotKind.KEY and slot.text not in replacements]
    samples = (v.sample for v in snippet.variables.values() if keys and v.sample)
    removed = " ".join(snippet.analysis.get_source(s) for s in samples if not code.map_span(s.byte_range))
    for slot in keys if removed else ():
        quoted = re.compile(f"['\"]{re.escape(slot.text[1:-1])}['\"]")
        if (
            quoted.search(removed)
            and not quoted.search(snippet.file.text)
            and any(map(code.map_span, slot.spans))
        ):
            yield slot.text

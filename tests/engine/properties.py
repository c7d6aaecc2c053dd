"""Properties of every paste, checked through the engine's public interface. The soak shares them."""

import ast
import builtins
import re
import warnings
from dataclasses import replace

from adapting import ScriptedPredictor

from adaptivepaste_engine import Engine, Kind, Thresholds
from adaptivepaste_engine.analysis.scopes import Role, analyze_scopes
from adaptivepaste_engine.errors import BadCursorError, UnsafeRenameError
from adaptivepaste_engine.paste import apply_edits
from adaptivepaste_engine.prediction.predictor import CandidateDistribution, Prediction
from adaptivepaste_engine.text.lexing import LINE


class RandomPredictor:
    """Is sure that each slot is its own name, or an arbitrary variable of the file."""

    def __init__(self, rng):
        self._rng = rng

    def predict(self, query):
        variables = (o for o in query.file.occurrences if o.role in (Role.ASSIGN, Role.PARAMETER))
        names = sorted({"value", *(o.name for o in variables)} - {"_"})
        choices = ((s, self._rng.choice([s.text, self._rng.choice(names)])) for s in query.slots)
        distributions = [CandidateDistribution(slot, {name: 0.99}, 0.01) for slot, name in choices]
        return Prediction(distributions, lambda slot: {self._rng.choice(names): 0.9})


def is_compilable(text, flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(text.removeprefix("\ufeff"), "file", "exec", flags, dont_inherit=True)
        except SyntaxError, ValueError:
            return False
    return True


def check_safety(proposal, threshold):
    """Render `proposal` with every replacement that reaches `threshold`, and check the result."""
    source = proposal.paste.source
    selection = proposal.choose(Thresholds(threshold, threshold))
    adaptation = proposal.render(selection)
    assert apply_edits(source, adaptation.edits) == adaptation.source, "the edits do not give the source"
    assert not any(source[edit.start : edit.end].strip() for edit in adaptation.edits), "text was replaced"
    assert len(adaptation.rendered) == len(proposal.edits), "identifiers are not unique"
    for rendered in adaptation.rendered.values():
        if rendered.edit.kind is Kind.INPUT and (rendered.new or rendered.edit.id).isidentifier():
            texts = {adaptation.source[start:end].strip() for start, end in rendered.source_spans}
            assert not texts or (rendered.new or rendered.edit.id) in texts, "a span is misplaced"
    if is_compilable(source):
        assert is_compilable(adaptation.source), "valid code became invalid"
        _check_no_capture(proposal, selection, adaptation)
    _check_no_merge(proposal, selection)


def check_idempotence(proposal):
    """Pasting the adapted code, with its imports in place, needs no further clean-up or import."""
    first = proposal.render(proposal.choose())
    paste, (*header_edits, paste_edit) = proposal.paste, first.edits
    source = apply_edits(paste.source, header_edits)
    lines = LINE.findall(paste.source)
    offset = sum(map(len, lines[: paste.line - 1])) + (paste.column or 1) - 1
    if any(edit.start >= min(offset, paste_edit.start) for edit in header_edits):
        return  # The cursor has no unique position among the new imports.
    if not re.search(r"(?m)^[^#\n]*[=(:]", first.code):
        return  # At most a bare name is left, which is refused as prose.
    line = paste.line + len(LINE.findall(source)) - len(lines)
    second = Engine(predictor=ScriptedPredictor()).propose(
        replace(paste, source=source, snippet=first.code, line=line)
    )
    # A replacement can enable a transform: it may remove a nested quote, or rename the call `main()`.
    optional = {
        edit.id: False
        for edit in second.edits
        if edit.slot or edit.kind in (Kind.DROP, Kind.MOVE) or edit.id.startswith(("quotes:", "assignment:"))
    }
    assert second.render(optional).source == first.source, "adapting twice changed more"


def _check_no_capture(proposal, selection, adaptation):
    """A new name or import leaves each of the file's own occurrences with the scope that owned it."""
    names = set(re.findall(r"\w+", " ".join([*selection.values(), *adaptation.imports])))
    unrenamed = proposal.render({})
    before = _find_owner_depths(proposal.paste.source, [], names)
    without_renames = _find_owner_depths(unrenamed.source, unrenamed.edits, names)
    for key, depth in _find_owner_depths(adaptation.source, adaptation.edits, names).items():
        is_new_definition = before.get(key) is None and key[0] not in dir(builtins)
        assert is_new_definition or depth in (before.get(key), without_renames.get(key)), (
            "a name was captured"
        )


def _find_owner_depths(text, edits, names):
    """For each occurrence outside `edits`, by its offset before them, return how far out its owner is."""
    depths = {}
    for occurrence in analyze_scopes(text).occurrences if names else ():
        start = occurrence.start
        for edit in sorted(edits, key=lambda edit: edit.start):
            if start >= edit.start:
                is_inserted = start < edit.start + len(edit.text)
                start = -1 if is_inserted else start - len(edit.text) + edit.end - edit.start
        if start >= 0 and occurrence.name in names:
            scopes = list(occurrence.scope.iter_visible_scopes())
            depths[occurrence.name, start] = scopes.index(occurrence.owner) if occurrence.owner else None
    return depths


def _check_no_merge(proposal, selection):
    """Two occurrences in the snippet are one variable after renaming exactly if they were before."""
    samples = {name for name, variable in proposal.prepared.snippet.variables.items() if variable.sample}
    renames = {old: new for old, new in selection.items() if old not in samples}
    renames = {old: new for old, new in renames.items() if old.isidentifier() and new.isidentifier()}
    unchanged = {
        edit.id: False
        for edit in proposal.edits
        if edit.kind not in (Kind.STATEMENT, Kind.IMPORT) and not edit.id.startswith("cleanup:")
    }
    try:
        before, after = (proposal.render(unchanged | own).code for own in ({}, renames))
    except UnsafeRenameError:
        return  # One of these renames needs a name that only a sample's replacement frees.
    except BadCursorError:
        assert proposal.prepared.site.inline  # Only the snippet's final value fits there.
        return
    assert _number_variables(after) == _number_variables(before), "variables were merged or split"


def _number_variables(code):
    numbers = {}
    return [numbers.setdefault((o.name, o.owner), len(numbers)) for o in analyze_scopes(code).occurrences]

"""A proposal at a location, with the user's choices."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum

from adaptivepaste.tray.sources.locations import Location
from adaptivepaste_engine import Edit, Kind, Proposal, Refusal, RenderedEdit, Thresholds
from adaptivepaste_engine.paste import apply_edits


class Group(Enum):
    """The sections of the edit list, in display order."""

    UNRESOLVED = "Needs your input"
    WIRING = "Wired to your code"
    NAMING = "New names"
    IMPORTS = "Imports"
    OTHER = "Other changes"
    STATEMENTS = "Choose the statements to paste"


_GROUPS_BY_KIND = {
    **dict.fromkeys((Kind.INPUT, Kind.RESULT, Kind.TOY, Kind.LITERAL, Kind.KEY), Group.WIRING),
    **dict.fromkeys((Kind.CLASH, Kind.NEW, Kind.FUNCTION), Group.NAMING),
    Kind.IMPORT: Group.IMPORTS,
    Kind.STATEMENT: Group.STATEMENTS,
}


class Review:
    """Construction raises Refusal if the proposal cannot be applied at `location`."""

    def __init__(self, location: Location, proposal: Proposal, thresholds: Thresholds) -> None:
        self.location, self.proposal = location, proposal
        self.errors: dict[str, str] = {}
        """By edit identifier, why the text that the user entered cannot be used."""
        self._entered_texts: dict[str, str] = {}
        self._render(thresholds, {})
        self.groups = self._group_edits()
        """Fixed at construction, so that no row moves while the user edits."""

    @property
    def applied_edits(self) -> list[Edit]:
        return [item.edit for item in self._iter_changes() if item.is_applied]

    @property
    def suggested_edits(self) -> list[Edit]:
        """The unapplied edits that need confirmation, or whose confidence is close to the threshold."""
        return [
            item.edit
            for item in self._iter_changes()
            if not item.is_applied
            and any(
                option.needs_confirmation
                or option.confidence >= self.thresholds.wiring / (1 + item.is_unresolved)
                for option in item.edit.options
            )
        ]

    @property
    def summary(self) -> str:
        """Contains no code, because notifications and menus pass through other programs."""
        for noun, edits in (("change", self.applied_edits), ("suggestion", self.suggested_edits)):
            if edits:
                return f"{len(edits)} {noun}{'s' * (len(edits) > 1)}"
        return "Ready to paste"

    @property
    def depth(self) -> int | None:
        return self.proposal.depth.level if self.proposal.depth else None

    @property
    def is_inline(self) -> bool:
        """Whether the paste goes inside a statement."""
        return not self.proposal.depths

    def describe_unresolved(self) -> str:
        names = [name if len(name) <= 30 else f"{name[:29]}…" for name in self.adaptation.unresolved]
        return ", ".join(names[:3]) + (f" and {len(names) - 3} more." if len(names) > 3 else ".")

    def list_candidates(self, edit: Edit) -> list[str]:
        """Return the options of `edit`, best first, then the other names that exist at the cursor."""
        return list(dict.fromkeys([*(option.name for option in edit.options), *self.proposal.candidates]))

    def get_text(self, edit: Edit) -> str:
        """Return the replacement that the row of `edit` displays, whether or not it is applied."""
        best_name = edit.options[0].name if edit.options else ""
        return self.adaptation.rendered[edit.id].new or self._entered_texts.get(edit.id, best_name)

    def set_thresholds(self, thresholds: Thresholds) -> None:
        self._render(thresholds, self.pinned)

    def set_checked(self, edit: Edit, is_checked: bool) -> None:
        """Raises Refusal if the resulting code cannot be pasted."""
        if edit.slot and is_checked:
            self.set_text(edit, self.get_text(edit))
            return
        if edit.slot:
            self._entered_texts[edit.id] = self.get_text(edit)
        self._render(self.thresholds, {**self.pinned, edit.id: is_checked})
        self.errors.pop(edit.id, None)
        self._retry_errors()

    def set_text(self, edit: Edit, text: str) -> None:
        """Replace the slot of `edit` with `text`. An unusable text leaves it unreplaced and sets `errors`."""
        self._pin_text(edit.id, text)
        self._retry_errors()

    def copy_choices(self, other: Review, *, include_defaults: bool = False) -> None:
        """Repeat each choice of `other` that is valid here, and optionally those its thresholds made."""
        choices: dict[str, str | bool] = {}
        for edit in self.proposal.edits if include_defaults else ():
            item = other.adaptation.rendered.get(edit.id)
            if item or edit.kind is not Kind.STATEMENT:  # An edit that `other` never had stays unapplied.
                new_text = item.new if item else None
                choices[edit.id] = new_text if edit.slot and new_text else new_text is not None
        choices |= other.pinned | {edit_id: other._entered_texts[edit_id] for edit_id in other.errors}
        choices = {
            edit_id: state for edit_id, state in choices.items() if edit_id in self.adaptation.rendered
        }
        with suppress(Refusal):
            self._render(other.thresholds, choices)
        self._entered_texts = dict(other._entered_texts)
        for edit_id, state in choices.items():
            if isinstance(state, str) and self.adaptation.rendered[edit_id].new != state:
                self._pin_text(edit_id, state)

    def _pin_text(self, edit_id: str, text: str) -> None:
        self._entered_texts[edit_id] = text
        self.errors.pop(edit_id, None)
        # Pinned last, so that it takes a name from an undecided row but not from an earlier choice.
        pinned = {key: state for key, state in self.pinned.items() if key != edit_id}
        try:
            if text not in ("", edit_id):
                selection = self.proposal.choose(self.thresholds, pinned | {edit_id: text})
                if selection.get(edit_id) != text:
                    raise Refusal(
                        self.proposal.conflict(edit_id, text, selection) or f"{text} cannot be used here."
                    )
            self._render(self.thresholds, pinned | {edit_id: text or False})
        except Refusal as error:
            self.errors[edit_id] = str(error)
            self._render(self.thresholds, pinned | {edit_id: False})

    def _retry_errors(self) -> None:
        """Another row may have released the name that was rejected."""
        for edit_id in list(self.errors):
            self._pin_text(edit_id, self._entered_texts[edit_id])

    def _render(self, thresholds: Thresholds, pinned: dict[str, str | bool]) -> None:
        adaptation = self.proposal.render(self.proposal.choose(thresholds, pinned))
        self.text = apply_edits(self.location.text, self.location.map_edits(adaptation.edits))
        """The file, or the notebook's cell, after the paste."""
        self.adaptation, self.thresholds, self.pinned = adaptation, thresholds, pinned

    def _iter_changes(self) -> Iterator[RenderedEdit]:
        return (item for item in self.adaptation.rendered.values() if item.edit.kind is not Kind.STATEMENT)

    def _group_edits(self) -> dict[Group, list[Edit]]:
        groups: dict[Group, list[Edit]] = {group: [] for group in Group}
        for item in sorted(self.adaptation.rendered.values(), key=_is_unapplied_change):
            if not item.edit.is_required:
                group = (
                    Group.UNRESOLVED
                    if item.is_unresolved
                    else _GROUPS_BY_KIND.get(item.edit.kind, Group.OTHER)
                )
                groups[group].append(item.edit)
        if len(groups[Group.STATEMENTS]) == 1:
            del groups[Group.STATEMENTS]
        return {group: edits for group, edits in groups.items() if edits}


def _is_unapplied_change(item: RenderedEdit) -> bool:
    return not item.is_applied and item.edit.kind is not Kind.STATEMENT

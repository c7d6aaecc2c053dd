"""The engine's result. It is plain data: choosing and rendering edits runs no model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..errors import UnsafeRenameError
from ..paste import Paste
from ..placement.depths import Depth
from .edit import Edit, Patch, Selection
from .preparation import PreparedPaste
from .rendering import Adaptation, render_edits
from .safety import NameTable


@dataclass(frozen=True)
class Thresholds:
    """The confidence from which a replacement is applied."""

    wiring: float = 0.5
    naming: float = 0.5


@dataclass(frozen=True, eq=False)
class Proposal:
    prepared: PreparedPaste = field(repr=False)
    rows: tuple[Edit, ...]
    """The edits that replace a variable, literal or key."""
    patches: tuple[Patch, ...] = field(repr=False)
    confidence: float
    """The probability that the best choices are all right together."""

    @property
    def edits(self) -> tuple[Edit, ...]:
        """Everything that the proposal does or offers: `rows`, then the other edits."""
        return (*self.rows, *(patch.edit for patch in self.patches))

    @property
    def paste(self) -> Paste:
        return self.prepared.paste

    @property
    def code(self) -> str:
        """The cleaned snippet at indentation zero, before any replacement and without its hoisted imports."""
        return self.prepared.snippet.code

    @property
    def depths(self) -> tuple[Depth, ...]:
        """The indentation levels that are valid at the cursor, outermost first. See `Paste.depth`."""
        return self.prepared.site.depths

    @property
    def depth(self) -> Depth | None:
        return self.prepared.site.depth

    @cached_property
    def candidates(self) -> list[str]:
        """The user's variables and attribute chains that have a value at the cursor, nearest first."""
        return self.prepared.snippet.flow.find_available_names()

    @property
    def cleanups(self) -> tuple[str, ...]:
        """One sentence for each kind of clean-up."""
        edits = (
            patch.edit for patch in self.patches if patch.edit.id.startswith(("cleanup:", "respelling:"))
        )
        return tuple(dict.fromkeys(edit.options[0].reason for edit in edits))

    def choose(
        self, thresholds: Thresholds | None = None, pinned: Selection | None = None
    ) -> dict[str, str | bool]:
        """Return the selection with the user's `pinned` choices and the best safe options above `thresholds`.

        A name that is mapped to itself stays as it is. A pinned replacement that is unsafe is omitted.
        """
        thresholds, pinned = thresholds or Thresholds(), pinned or {}
        decided = self._resolve_selection(pinned)
        requested = [(slot, text) for slot, text in decided.items() if text is not None]
        offers = [
            (row.slot, o) for row in self.rows if row.slot and row.slot not in decided for o in row.options
        ]
        for slot, option in sorted(offers, key=lambda offer: -offer[1].confidence):
            threshold = thresholds.naming if option.is_fresh else thresholds.wiring
            if option.confidence >= threshold and not option.needs_confirmation:
                requested.append((slot, option.name))
        replacements = self._select_compatible({}, requested)
        identifiers = {row.slot: row.id for row in self.rows}
        selection = {key: state for key, state in pinned.items() if key in self._patch_identifiers}
        selection |= {row.id: False for row in self.rows if row.default and row.slot in decided}
        return selection | {identifiers.get(slot, slot): text for slot, text in replacements.items()}

    def conflict(self, old: str, new: str, renames: Selection) -> str | None:
        """Return why `old` cannot become `new` beside the other replacements in `renames`, or None."""
        replacements = self._get_replacements({**renames, old: new})
        slot = self._get_slot(old)
        return self._find_conflict(slot, replacements, NameTable(self.prepared.snippet, replacements))

    def render(self, renames: Selection) -> Adaptation:
        """Apply a selection. An edit that it does not mention takes its default state.

        Raises UnsafeRenameError if a replacement is unsafe.
        """
        replacements = self._get_replacements(renames)
        table = NameTable(self.prepared.snippet, replacements)
        for slot in replacements:
            if conflict := self._find_conflict(slot, replacements, table):
                raise UnsafeRenameError(conflict)
        return render_edits(self.prepared, self.rows, self.patches, replacements, renames)

    def _get_replacements(self, selection: Selection) -> dict[str, str]:
        """Return the new text of each slot that `selection` or a default replaces."""
        decided = self._resolve_selection(selection)
        replacements = {slot: text for slot, text in decided.items() if text is not None}
        defaults = self._resolve_selection(
            {row.id: row.default for row in self.rows if row.slot not in decided}
        )
        return self._select_compatible(
            replacements, [(slot, text) for slot, text in defaults.items() if text]
        )

    def _select_compatible(
        self, replacements: dict[str, str], requested: list[tuple[str, str]]
    ) -> dict[str, str]:
        """Add to `replacements` each of the `requested` ones, in order, that causes no conflict."""
        if not requested:
            return replacements
        snippet = self.prepared.snippet
        table = NameTable(snippet, replacements)
        for slot, text in requested * 2:  # A name may become free only once its holder has been renamed.
            if (
                slot not in replacements
                and slot in snippet.replaceable
                and not table.find_conflict(slot, text)
            ):
                table.assign_text(slot, text)
                replacements[slot] = text
        return replacements

    def _resolve_selection(self, selection: Selection) -> dict[str, str | None]:
        """Return the new text of each slot that `selection` mentions, or None where it stays as it is."""
        resolved: dict[str, str | None] = {}
        for key, state in selection.items():
            if key not in self._patch_identifiers:
                if state is True:
                    options = self._rows_by_key[key].options if key in self._rows_by_key else ()
                    resolved[self._get_slot(key)] = options[0].name if options else None
                else:
                    resolved[self._get_slot(key)] = None if state is False or state == key else state
        return resolved

    def _get_slot(self, key: str) -> str:
        row = self._rows_by_key.get(key)
        return row.slot if row and row.slot else key

    def _find_conflict(self, slot: str, replacements: Mapping[str, str], table: NameTable) -> str | None:
        if slot not in self.prepared.snippet.replaceable:
            return f"The snippet has no variable {slot}."
        return table.find_conflict(slot, replacements[slot]) if slot in replacements else None

    @cached_property
    def _rows_by_key(self) -> dict[str, Edit]:
        return {key: row for row in self.rows for key in (row.old, row.id)}

    @cached_property
    def _patch_identifiers(self) -> set[str]:
        return {patch.edit.id for patch in self.patches}

"""Where Accept delivers an adapted paste, and how that is undone."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from adaptivepaste.tray.sources.active_file import ActiveFileTracker
from adaptivepaste.tray.sources.clipboard import ClipboardMonitor
from adaptivepaste.tray.sources.documents import Cells, write_cell
from adaptivepaste.tray.sources.locations import Location, Origin, split_lines
from adaptivepaste.tray.workflow.review import Review
from adaptivepaste_engine import Adaptation, Refusal

type Target = ClipboardTarget | FileTarget | EditorTarget
"""`accept` raises Refusal if it fails, and has then changed nothing."""


@dataclass(frozen=True)
class AcceptResult:
    message: str
    undo: Callable[[], str]
    """Returns a message. Raises Refusal instead of overwriting anything newer."""


@dataclass
class ClipboardTarget:
    clipboard: ClipboardMonitor

    def describe_accept(self, review: Review) -> str:
        if len(review.adaptation.edits) > 1:  # One paste cannot reach two parts of the file.
            if review.is_inline:
                return "Accept copies the value. The lines above are added when you save."
            moved = "Imports" if review.adaptation.imports else "Definitions"
            return f"Accept copies it. {moved} move up when you save."
        return "Accept copies it, ready to paste."

    def accept(self, review: Review) -> AcceptResult:
        clipboard, location = self.clipboard, review.location
        previous_text = clipboard.read_text() or review.proposal.paste.snippet
        clipboard.write_text(review.adaptation.clipboard)

        def undo() -> str:
            if not clipboard.is_own_text(clipboard.read_text()):
                raise Refusal("Something else has been copied since, so the clipboard was not changed.")
            clipboard.write_text(previous_text)
            return "The clipboard is restored."

        position = f"{'at the start of' if location.column is None else 'on'} line {location.line}"
        message = f"Copied. Paste it {'at your caret' if location.origin is Origin.CARET else position}."
        return AcceptResult(message, undo)


@dataclass
class FileTarget:
    tracker: ActiveFileTracker
    saved: Location
    """The cell that contains the paste, as saved. Accept replaces no other content."""
    old_cells: Cells
    """The document before the paste."""

    def describe_accept(self, review: Review) -> str:
        return "Accept changes the saved file."

    def is_changed_by(self, review: Review) -> bool:
        """Return whether Accept would change more than blank lines and trailing whitespace."""
        old, new = (
            [line.rstrip() for line in split_lines(text) if line.strip()]
            for text in (self.saved.text, review.text)
        )
        return old != new

    def accept(self, review: Review) -> AcceptResult:
        name, cells = self.saved.path.name, self._write_text(self.saved.cells, review.text)

        def undo() -> str:
            self._write_text(cells, self.saved.text)
            return f"{name} is restored."

        return AcceptResult(f"Adapted your paste in {name}. Reload it if your editor asks.", undo)

    def _write_text(self, expected_cells: Cells, text: str) -> Cells:
        path = self.saved.path
        if self.tracker.is_linked(path):
            raise Refusal(f"{path.name} is open in a linked editor, so it is not changed on disk.")
        if self.tracker.has_unsaved_changes(path, expected_cells, self.saved.cells):
            raise Refusal(f"{path.name} has unsaved changes. Save it first.")
        return write_cell(path, expected_cells, self.saved.cell_index, text)


@dataclass
class EditorTarget:
    """A linked editor applies the edits, and undoes them itself."""

    result: Future[Adaptation | None] = field(default_factory=Future)

    def describe_accept(self, review: Review) -> str:
        return "Accept makes one edit in your editor."

    def accept(self, review: Review) -> None:
        self.result.set_result(review.adaptation)

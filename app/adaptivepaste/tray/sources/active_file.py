"""Determine the active file and the location in it, from a pin, linked editors, window titles and saves."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from adaptivepaste.desktop.base import Desktop, Window
from adaptivepaste.desktop.polling import Poller
from adaptivepaste.tray.sources import titles
from adaptivepaste.tray.sources.documents import Cells
from adaptivepaste.tray.sources.locations import Location, locate_caret, locate_end, split_lines
from adaptivepaste.tray.sources.projects import ProjectIndex
from adaptivepaste.tray.sources.saves import SaveMonitor
from adaptivepaste_engine import Refusal

POLL_INTERVAL_MS = 500


class ActiveFileTracker(QObject):
    changed = Signal()
    """The active file, the location in it, or the state of its window may have changed."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__()
        self.projects = ProjectIndex()
        self.saves = SaveMonitor(self.projects)
        self.front_window = Poller(desktop.get_front_window, POLL_INTERVAL_MS)
        self.is_other_file_in_front = False
        """Whether the editor that was last in front shows something other than a known Python file."""
        self._desktop = desktop
        self._pinned_path: Path | None = None
        self._latest_path: Path | None = None
        self._front_path: Path | None = None
        self._editor_windows: dict[Path, Window] = {}
        """The window in which each file was last seen."""
        self._unsaved_paths: set[Path] = set()
        self._linked_buffers: dict[Path, Location] = {}
        self.front_window.changed.connect(self._read_front_window)
        self.projects.scanned.connect(self._read_front_window)  # The title may name a newly indexed file.
        self.saves.user_saved.connect(self._handle_save)
        self.saves.recent_file_found.connect(self._handle_recent_file)

    @property
    def path(self) -> Path | None:
        return self._pinned_path or (None if self.is_other_file_in_front else self._latest_path)

    def get_location(self) -> Location:
        """Return where a paste would go now. Raises Refusal."""
        if self.path is None:
            cause = (
                "The editor does not show a known Python file"
                if self.is_other_file_in_front
                else "There is no active file"
            )
            raise Refusal(f"{cause}. Open or save a Python file, or pin one.")
        if buffer := self._linked_buffers.get(self.path):
            return buffer
        saved = self.saves.read_location(self.path)
        is_reliable = saved.is_reliable and self.path not in self._unsaved_paths
        return self._read_caret(saved) or replace(saved, is_reliable=is_reliable)

    def find_location(self) -> Location | None:
        with suppress(Refusal):
            return self.get_location()
        return None

    def has_unsaved_changes(self, path: Path, *saved_versions: Cells) -> bool:
        """Compare the editor's text with `saved_versions`, or else look for a marker in its title."""
        self.front_window.poll()
        if caret := self._read_caret(locate_end(path, saved_versions[0])):
            lines = split_lines(caret.text.rstrip())
            return all(lines != split_lines((cells[0] or "").rstrip()) for cells in saved_versions)
        return path in self._unsaved_paths

    def is_linked(self, path: Path) -> bool:
        return path in self._linked_buffers

    def set_pinned_path(self, path: Path | None) -> None:
        self._pinned_path = path.resolve() if path else None
        self._activate_file(self._latest_path)

    def set_watching(self, enabled: bool) -> None:
        """Start or stop reading window titles."""
        self.front_window.set_enabled(enabled and not self._desktop.title_problem)
        self._read_front_window()

    def update_buffer(self, location: Location) -> None:
        """Take the text and caret of a linked editor."""
        path = _resolve_path(location.path)
        self._linked_buffers[path] = replace(location, path=path)
        self.is_other_file_in_front = False
        self._activate_file(path)

    def release_buffer(self, path: Path) -> None:
        self._linked_buffers.pop(_resolve_path(path), None)
        self._activate_file(
            None if path == self._latest_path and not path.is_absolute() else self._latest_path
        )

    def close(self) -> None:
        self.projects.close()
        self.front_window.set_enabled(False)
        for source in (self, self.saves):  # File events may still be queued.
            source.blockSignals(True)

    def _read_caret(self, saved: Location) -> Location | None:
        window = self._editor_windows.get(saved.path)
        if saved.is_notebook or not (window or self._desktop.title_problem):
            return None

        def names_file(title: str) -> bool:
            # A browser's accessibility tree is large, and an editor in it exposes only the visible lines.
            path = titles.find_file(
                Window(title), lambda name: [saved.path] if name == saved.path.name else []
            )
            return path == saved.path and not titles.is_browser(Window(title))

        carets = (locate_caret(saved, text) for text in self._desktop.read_editor_texts(window, names_file))
        return next(filter(None, carets), None)

    def _read_front_window(self) -> None:
        window, old_state = self.front_window.value, (self._front_path, self.path)
        path = self._front_path = self._find_file(window) if window else None
        if window and path:
            previous = self._editor_windows.get(path)
            # A terminal that runs the file also has its name in the title.
            if not previous or titles.is_editor(window) or not titles.is_editor(previous):
                self._editor_windows[path] = window
                (
                    self._unsaved_paths.add
                    if titles.has_unsaved_marker(window)
                    else self._unsaved_paths.discard
                )(path)
            self.is_other_file_in_front = False
        elif self._is_editor(window):
            self.is_other_file_in_front = True
        if path or old_state != (None, self.path):
            self._activate_file(path or self._latest_path)

    def _find_file(self, window: Window) -> Path | None:
        def find_by_name(name: str) -> list[Path]:
            known_paths = (*self._linked_buffers, *self.saves.watched_paths)
            return [path for path in known_paths if path.name == name] + self.projects.find_by_name(name)

        # An untitled buffer or a script has no Python suffix.
        linked_paths = (path for path in self._linked_buffers if titles.contains_name(window, path.name))
        return titles.find_file(window, find_by_name) or next(linked_paths, None)

    def _is_editor(self, window: Window | None) -> bool:
        if window is None:
            return False
        handles = {editor.handle for editor in self._editor_windows.values()} - {0}
        return titles.is_editor(window) or (window.handle in handles and titles.names_any_file(window))

    def _handle_save(self, path: Path) -> None:
        if path != self._front_path:  # Its title can no longer be observed.
            self._unsaved_paths.discard(path)
        self.is_other_file_in_front = not self._front_path and self._is_editor(self.front_window.value)
        self._activate_file(self._front_path or path)

    def _handle_recent_file(self, path: Path) -> None:
        self._activate_file(self._latest_path or path)

    def _activate_file(self, path: Path | None) -> None:
        self._latest_path = path
        for watched_path in (path, self._pinned_path):
            if watched_path and watched_path.is_absolute():
                self.saves.watch_file(watched_path)
        self.changed.emit()


def _resolve_path(path: Path) -> Path:
    """A buffer that was never saved has only a name, which is kept."""
    return path.resolve() if path.is_absolute() else path

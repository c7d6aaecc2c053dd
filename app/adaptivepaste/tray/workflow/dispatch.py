"""Run callbacks on the UI thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal


class UiDispatcher(QObject):
    """Create it on the UI thread. `dispatch` may be called from any thread."""

    _queued = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._queued.connect(self._run_callback, Qt.ConnectionType.QueuedConnection)

    def dispatch(self, callback: Callable[[], object]) -> None:
        self._queued.emit(callback)

    def _run_callback(self, callback: Callable[[], object]) -> None:
        callback()

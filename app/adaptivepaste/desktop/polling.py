"""Change notification for values that have no event."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal


class Poller[T](QObject):
    """While enabled, calls `read_value` every `interval_ms` and emits `changed` if the result differs."""

    changed = Signal()

    def __init__(self, read_value: Callable[[], T], interval_ms: int) -> None:
        super().__init__()
        self.value: T | None = None
        self._read_value = read_value
        self._timer = QTimer(self, interval=interval_ms)
        self._timer.timeout.connect(self.poll)

    def set_enabled(self, enabled: bool, initial_value: T | None = None) -> None:
        """Start or stop polling. The first comparison is with `initial_value`, by default the current one."""
        if enabled != self._timer.isActive():
            self.value = (initial_value or self._read_value()) if enabled else None
            (self._timer.start if enabled else self._timer.stop)()

    def poll(self) -> None:
        if self._timer.isActive() and (value := self._read_value()) != self.value:
            self.value = value
            self.changed.emit()

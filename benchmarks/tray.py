"""The real tray application under Xvfb: copy-to-dialog latency, idle cost, and rapid clipboard changes."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QGuiApplication
from Xlib import X
from Xlib.display import Display

from adaptivepaste.ipc import Buffer, TrayClient
from adaptivepaste.ipc.messages import UpdateBuffer

from .cases import TYPICAL, Case
from .timing import Run, get_cpu_seconds, import_test_helper, wait_until_idle

_DIALOG = "AdaptivePaste proposal"
_PROSE = "Nothing to adapt here"
_ACCEPT_COLOR = bytes.fromhex("d65b5b")
_IDLE_SECONDS = 20
_CHANGE_COUNT = 2000


def _process_events(milliseconds: int) -> None:
    """Wait while serving the clipboard."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "The application did not respond within 30 seconds."
        _process_events(2)


class _TrayDriver:
    """Copies code and reads the screen."""

    def __init__(self, run: Run) -> None:
        self._path = run.home.with_name("module.py")
        self.desktop = import_test_helper("desktop.sessions").X11Session(run.home.parent)

    @contextmanager
    def start_session(self) -> Iterator[_TrayDriver]:
        with self.desktop:
            self.desktop.start_panel()
            self.app = psutil.Process(self.desktop.start_app(settings="welcomed = true\nwiring = 0").pid)
            os.environ.update(DISPLAY=self.desktop.env["DISPLAY"], QT_QPA_PLATFORM="xcb")
            self._qt, self._root_window = QGuiApplication([]), Display().screen().root
            self.clipboard = self._qt.clipboard()
            wait_until_idle(self.app)
            with closing(TrayClient()) as self._client:
                try:
                    yield self
                finally:
                    self._qt.shutdown()

    def open_file(self, case: Case) -> None:
        """Send the file and the cursor, as a linked editor does, and let the engine warm up."""
        paste = case.paste
        self._client.send_request(
            UpdateBuffer(Buffer(self._path, paste.source, paste.line, paste.column or 1))
        )
        wait_until_idle(self.app)

    def copy_code(self, code: str) -> None:
        self.clipboard.setText(code)
        _wait_until(self._is_dialog_painted)

    def dismiss_dialog(self) -> None:
        self.clipboard.setText(_PROSE)
        _wait_until(lambda: not self._is_dialog_painted())
        wait_until_idle(self.app)

    def format_resident_megabytes(self) -> str:
        return f"{self.app.memory_info().rss / 1e6:.0f}"

    def _is_dialog_painted(self) -> bool:
        """Test a pixel of the Accept button, which appears later than the window is mapped."""
        corner = self._qt.primaryScreen().availableGeometry().bottomRight()
        image = self._root_window.get_image(corner.x() - 38, corner.y() - 44, 1, 1, X.ZPixmap, 0xFFFFFF)
        return bytes(image.data[:3]) == _ACCEPT_COLOR


def time_dialog(run: Run) -> None:
    with _TrayDriver(run).start_session() as driver:
        driver.open_file(run.cases[-1])
        driver.copy_code(run.cases[-1].paste.snippet)
        for case in run.repeat_cases(run.cases):
            driver.dismiss_dialog()
            driver.open_file(case)
            with run.record_time("Tray, from copy to dialog", case.size):
                driver.copy_code(case.paste.snippet)


@contextmanager
def _start_after_first_paste(run: Run) -> Iterator[tuple[_TrayDriver, str]]:
    """Yield a tray that has shown one proposal, and that proposal's snippet."""
    case = next(case for case in run.cases if case.size == TYPICAL)
    with _TrayDriver(run).start_session() as driver:
        driver.open_file(case)
        driver.copy_code(case.paste.snippet)
        driver.dismiss_dialog()
        yield driver, case.paste.snippet


def measure_idle_cost(run: Run) -> None:
    with _start_after_first_paste(run) as (driver, _):
        start_seconds = get_cpu_seconds(driver.app)
        _process_events(_IDLE_SECONDS * 1000)
        load = (get_cpu_seconds(driver.app) - start_seconds) / _IDLE_SECONDS
        run.findings[f"Tray, idle for {_IDLE_SECONDS} s"] = (
            f"{load:.2%} of a core, {driver.format_resident_megabytes()} MB resident"
        )


def stress_clipboard(run: Run) -> None:
    """Record memory during rapid clipboard changes, and assert that no stale proposal is shown."""
    with _start_after_first_paste(run) as (driver, snippet):
        snippets = [f"{snippet}print({number})\n" for number in range(1, _CHANGE_COUNT + 1)]
        # Most changes supersede each other, and every tenth lasts long enough to be proposed and painted.
        sizes = []
        for number, text in enumerate(snippets, 1):
            driver.clipboard.setText(text)
            _process_events(150 if number % 10 == 0 else number % 4 * 8)
            if number % (_CHANGE_COUNT // 4) == 0:
                sizes.append(driver.format_resident_megabytes())
        run.findings[f"Tray, after each quarter of {_CHANGE_COUNT:,} clipboard changes"] = (
            f"{', '.join(sizes)} MB"
        )

        _process_events(2000)
        driver.desktop.click_button(_DIALOG, "Accept")
        _wait_until(lambda: not driver.clipboard.ownsClipboard())
        assert f"print({_CHANGE_COUNT})" in driver.clipboard.text(), "Accept copied a stale proposal."
        for text in (*snippets[:50], _PROSE):
            driver.clipboard.setText(text)
            _process_events(20)
        _process_events(2000)
        assert not driver.desktop.find_window(_DIALOG), "A stale proposal is shown."

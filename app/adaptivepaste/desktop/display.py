"""Check that Qt can open a window, because Qt aborts the process when it cannot."""

import ctypes
import os
import sys
from pathlib import Path

from adaptivepaste_engine.errors import Refusal


def check_display() -> None:
    """Raise Refusal if there is no display, or a system library that Qt needs is missing."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401

        if platform == "xcb":
            _check_x_server()
            plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
            ctypes.CDLL(str(Path(plugins, "platforms", "libqxcb.so")))
    except (ImportError, OSError) as error:
        library = str(error).partition(":")[0]
        raise Refusal(f"Qt needs a system library: install the package that has {library}.") from None


def _check_x_server() -> None:
    from Xlib.display import Display
    from Xlib.error import DisplayError

    try:
        Display().close()
    except DisplayError, OSError:
        raise Refusal("There is no desktop to open a window on. `adaptivepaste adapt` needs none.") from None

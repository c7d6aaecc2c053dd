"""Windows, macOS, X11 and Wayland behind one interface, `base.Desktop`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adaptivepaste.desktop.base import Desktop


def create_desktop() -> Desktop:
    """Return the back end for the platform of the running Qt application."""
    # Imported lazily, so that `display.check_display` can report why Qt does not load.
    from PySide6.QtGui import QGuiApplication

    from adaptivepaste.desktop.base import Desktop

    match QGuiApplication.platformName():
        case "windows":
            from adaptivepaste.desktop.windows import Windows

            return Windows()
        case "cocoa":
            from adaptivepaste.desktop.macos import MacOS

            return MacOS()
        case "xcb":
            from adaptivepaste.desktop.x11 import X11

            return X11()
        case name if name.startswith("wayland"):
            from adaptivepaste.desktop.wayland import Wayland

            return Wayland()
    return Desktop()

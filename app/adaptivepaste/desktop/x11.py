"""X11: Qt reports every copy, and the window manager publishes the front window."""

import os
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget
from Xlib import X
from Xlib.display import Display
from Xlib.error import XError
from Xlib.protocol.event import ClientMessage
from Xlib.xobject.drawable import Window as XWindow

from adaptivepaste.desktop.atspi import AtspiDesktop
from adaptivepaste.desktop.base import Window

_SOURCE_IS_PAGER = 2


class X11(AtspiDesktop):
    name = "X11"
    title_problem = None

    def __init__(self) -> None:
        super().__init__()
        self._display = Display()
        self._root = self._display.screen().root
        self._identity = Window("")
        """The last front window, without its title. A window's class and process do not change."""
        compositor = self._display.get_atom(f"_NET_WM_CM_S{self._display.get_default_screen()}")
        self.is_composited = bool(self._display.get_selection_owner(compositor))
        if os.environ.get("WAYLAND_DISPLAY"):
            self.name = "X11 inside Wayland"

    def get_front_window(self) -> Window | None:
        try:
            handle, *_ = self._get_window_property(self._root, "_NET_ACTIVE_WINDOW") or [0]
            if not handle:
                return None
            window = self._display.create_resource_object("window", handle)
            if handle != self._identity.handle:
                process_id, *_ = self._get_window_property(window, "_NET_WM_PID") or [0]
                self._identity = Window("", " ".join(window.get_wm_class() or ()), handle, process_id)
            title = self._get_window_property(window, "_NET_WM_NAME") or window.get_wm_name() or ""
            return replace(self._identity, title=os.fsdecode(title))
        except XError, UnicodeError, TypeError:  # The window has closed, or its title is malformed.
            return None

    def request_focus(self, window: QWidget) -> None:
        # The key press went to another program, so the window manager treats Qt's request as focus stealing.
        request = ClientMessage(
            window=int(window.winId()),
            client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"),
            data=(32, [_SOURCE_IS_PAGER, X.CurrentTime, 0, 0, 0]),
        )
        super().request_focus(window)
        self._root.send_event(request, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.flush()

    def close(self) -> None:
        super().close()
        self._display.close()

    def _get_window_property(self, window: XWindow, name: str) -> Any:
        reply = window.get_full_property(self._display.get_atom(name), X.AnyPropertyType, sizehint=256)
        return reply.value if reply else None

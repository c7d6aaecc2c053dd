"""Editors' text and caret on Linux, through AT-SPI on D-Bus.

The client only makes read-only calls. It registers for no events, so it costs nothing while idle.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from adaptivepaste.desktop.base import (
    ACCESSIBILITY_TIMEOUT_SECONDS,
    Desktop,
    EditorText,
    TitlePredicate,
    Window,
)

type Reference = tuple[str, str]
"""A bus name and an object path."""

_LAUNCHER = ("org.a11y.Bus", "/org/a11y/bus")
_REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
_ACCESSIBLE, _TEXT = "org.a11y.atspi.Accessible", "org.a11y.atspi.Text"
# Bits of AtspiStateType.
_EDITABLE, _MULTI_LINE, _SHOWING, _MANAGES_DESCENDANTS = 1 << 7, 1 << 17, 1 << 25, 1 << 31
_EDITOR_STATES = _EDITABLE | _MULTI_LINE | _SHOWING
# jeepney raises KeyError, ValueError or RuntimeError for a bus address that is unset or unusable.
_BUS_ERRORS = (OSError, DBusErrorResponse, KeyError, ValueError, RuntimeError)


class AtspiDesktop(Desktop):
    """The base class of the X11 and Wayland back ends."""

    def __init__(self) -> None:
        super().__init__()
        self._bus: DBusConnection | None = None
        self._deadline = 0.0
        self._last_widgets: dict[Reference, Reference] = {}
        """By window. Searching a window takes up to 200 calls, so its last result is tried first."""

    def get_caret_problem(self) -> str | None:
        try:
            self._list_applications()
        except _BUS_ERRORS:
            return "The accessibility bus does not answer. Install at-spi2-core and log in again."
        return None

    def read_editor_texts(self, window: Window | None, matches: TitlePredicate) -> Iterator[EditorText]:
        with suppress(*_BUS_ERRORS):
            for application in self._list_applications():
                with suppress(DBusErrorResponse):  # The application has exited.
                    yield from self._read_application(application, window, matches)

    def close(self) -> None:
        super().close()
        self._disconnect_bus()

    def _list_applications(self) -> list[Reference]:
        """Connect if necessary, and start the deadline that all further calls share."""
        self._deadline = time.monotonic() + ACCESSIBILITY_TIMEOUT_SECONDS
        try:
            if self._bus is None:
                with open_dbus_connection("SESSION") as session_bus:
                    address = self._call(_LAUNCHER, "org.a11y.Bus", "GetAddress", bus=session_bus)
                self._bus = open_dbus_connection(address)
            return list(self._call(_REGISTRY, _ACCESSIBLE, "GetChildren"))
        except OSError:
            self._disconnect_bus()
            raise

    def _read_application(
        self, application: Reference, window: Window | None, matches: TitlePredicate
    ) -> Iterator[EditorText]:
        process_id = self._call(_DAEMON, _DAEMON[0], "GetConnectionUnixProcessID", "s", application[0])
        # This process could answer only on the thread that is waiting here.
        if process_id == os.getpid() or (window and window.process_id not in (0, process_id)):
            return
        for frame in self._call(application, _ACCESSIBLE, "GetChildren"):
            if not matches(self._get_property(frame, _ACCESSIBLE, "Name")):
                continue
            for root in filter(None, (self._last_widgets.get(frame), frame)):
                for widget in self._find_text_widgets(root):
                    self._last_widgets = {frame: widget}
                    text = self._call(widget, _TEXT, "GetText", "ii", 0, -1)
                    yield EditorText(text, self._get_property(widget, _TEXT, "CaretOffset"))

    def _find_text_widgets(self, node: Reference) -> Iterator[Reference]:
        with suppress(DBusErrorResponse):  # The widget has been destroyed.
            states = self._call(node, _ACCESSIBLE, "GetState")[0]
            if states & _EDITOR_STATES == _EDITOR_STATES:
                yield node
            elif states & _SHOWING and not states & _MANAGES_DESCENDANTS:
                for child in self._call(node, _ACCESSIBLE, "GetChildren"):
                    yield from self._find_text_widgets(child)

    def _get_property(self, target: Reference, interface: str, name: str) -> Any:
        return self._call(target, "org.freedesktop.DBus.Properties", "Get", "ss", interface, name)[1]

    def _call(
        self,
        target: Reference,
        interface: str,
        method: str,
        signature: str | None = None,
        *arguments: object,
        bus: DBusConnection | None = None,
    ) -> Any:
        bus = bus or self._bus
        assert bus
        message = new_method_call(DBusAddress(target[1], target[0], interface), method, signature, arguments)
        timeout = max(self._deadline - time.monotonic(), 0)
        return unwrap_msg(bus.send_and_get_reply(message, timeout=timeout))[0]

    def _disconnect_bus(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus = None

"""Inter-process communication with the running tray. Nothing here imports Qt or loads a model.

The tray implements `Handler` and serves it with `Server`. Other processes use `TrayClient`.
"""

from adaptivepaste.ipc.channel import TrayUnavailableError
from adaptivepaste.ipc.client import TrayClient, adapt_now, is_running, show_window
from adaptivepaste.ipc.messages import Buffer
from adaptivepaste.ipc.server import AlreadyRunningError, Handler, Server

__all__ = [
    "AlreadyRunningError",
    "Buffer",
    "Handler",
    "Server",
    "TrayClient",
    "TrayUnavailableError",
    "adapt_now",
    "is_running",
    "show_window",
]

"""`adaptivepaste doctor`: run each component for real, and report what works and how to fix the rest."""

import json
import platform
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

from adaptivepaste import settings
from adaptivepaste.cli.output import write_stdout
from adaptivepaste.settings import Settings
from adaptivepaste_engine.errors import Refusal

_SERVER_TIMEOUT_SECONDS = 60


class Finding(NamedTuple):
    status: Literal["ok", "note", "fault"]
    subject: str
    message: str


type Check = Callable[[Settings], Iterator[Finding]]


def run_command() -> int:
    """Return 1 if any check reports a fault."""
    versions = f"AdaptivePaste {version('adaptivepaste')}, Python {platform.python_version()}"
    write_stdout(f"{versions}, {platform.system()}\n\n")
    checks: dict[str, Check] = {
        "Settings": _check_settings,
        "Built-in model": _check_engine,
        "Devices": _check_devices,
        "Predictor": _check_predictor,
        "Notebooks": _check_notebooks,
        "Language server": _check_language_server,
        "Tray app": _check_tray_process,
        "Desktop": _check_desktop,
    }
    current, has_fault = settings.load(), False
    for subject, check in checks.items():
        for finding in _run_check(subject, check, current):
            write_stdout(f"{finding.status:6} {finding.subject:16} {finding.message}\n")
            has_fault |= finding.status == "fault"
    return int(has_fault)


def _run_check(subject: str, check: Check, current: Settings) -> Iterator[Finding]:
    """Convert an exception to a fault. Checks use no user code, so its message is safe to print."""
    try:
        yield from check(current)
    except Refusal as refusal:
        yield Finding("fault", subject, str(refusal))
    except Exception as error:
        yield Finding("fault", subject, f"{type(error).__name__}: {error}. Reinstall AdaptivePaste.")


def _describe_capability(subject: str, limitation: str | None, success_message: str) -> Finding:
    return Finding("note" if limitation else "ok", subject, limitation or success_message)


def _check_settings(current: Settings) -> Iterator[Finding]:
    yield Finding(
        "fault" if current.problem else "ok", "Settings", current.problem or str(settings.get_path())
    )
    if not current.folders:
        yield Finding("note", "Project folder", "None. Add one in Settings, so that your files can be found.")
    for directory in current.folders:
        if directory.is_dir():
            yield Finding("ok", "Project folder", str(directory))
        else:
            yield Finding("fault", "Project folder", f"{directory} does not exist. Remove it in Settings.")
    if current.pinned and not current.pinned.is_file():
        yield Finding(
            "fault", "Pinned file", f"{current.pinned} does not exist. Unpin it in the tray's menu."
        )
    if current.paused:
        yield Finding("note", "Paused", "Copies are ignored. Choose Resume in the tray's menu.")


def _check_engine(_: Settings) -> Iterator[Finding]:
    from adaptivepaste_engine import adapt

    # The snippet is Python 2 and lacks an import, so that the lazily loaded components run too.
    adaptation = adapt("names = []\n", "print json.dumps(my_list), xrange(3)\n", line=2, threshold=0)
    if "json.dumps(names)" not in adaptation.code:
        raise Refusal("The sample paste was adapted incorrectly. Reinstall AdaptivePaste.")
    yield Finding("ok", "Built-in model", "Adapted a sample paste.")


def _check_devices(current: Settings) -> Iterator[Finding]:
    from adaptivepaste import devices
    from adaptivepaste_engine import Engine
    from adaptivepaste_engine.prediction.runtime import has_driver

    engine, cuda_paths = Engine(), []
    graphs = devices.measure_graphs(engine)
    for graph in graphs:
        has_run, is_required = graph.cuda_ms is not None, current.device == "cuda"
        uses_cuda = has_run if is_required else current.device == "auto" and graph.prefers_cuda
        cuda_paths += [graph.path] if uses_cuda else []
        message = f"Runs on {'CUDA' if uses_cuda else 'the CPU'}. CPU {graph.cpu_ms:.1f} ms"
        message += f", CUDA {graph.cuda_ms:.1f} ms" if has_run else ""
        if not (is_required or has_driver()):
            yield Finding("ok", graph.path.name, f"{message}. No NVIDIA driver.")
        elif graph.cuda_problem:
            message += f". {graph.cuda_problem}"
            yield Finding("fault" if is_required else "note", graph.path.name, message)
        else:
            yield Finding("ok", graph.path.name, f"{message}, same choices.")
    total_ms = devices.measure_proposal(engine, cuda_paths).total_ms
    yield Finding("ok", "Whole proposal", f"{total_ms:.1f} ms for a sample paste.")
    try:
        devices.save_selection(graph.path for graph in graphs if graph.prefers_cuda)
    except OSError as error:
        yield Finding("note", "Devices", f"The selection was not stored: {error}")


def _check_predictor(current: Settings) -> Iterator[Finding]:
    if current.predictor:
        from adaptivepaste.assistant import Assistant
        from adaptivepaste_engine import Paste

        assistant = Assistant(current)
        assistant.propose(Paste("names = []\n", "print(my_list)\n", 2))
        message = assistant.problem or f"{current.predictor} replaces the other models."
        yield Finding("fault" if assistant.problem else "ok", "Predictor", message)


def _check_notebooks(_: Settings) -> Iterator[Finding]:
    import nbformat

    nbformat.v4.writes(nbformat.v4.new_notebook())
    yield Finding("ok", "Notebooks", f"nbformat {nbformat.__version__}")


def _check_language_server(_: Settings) -> Iterator[Finding]:
    is_launcher = not Path(sys.executable).name.lower().startswith("python")
    if is_launcher and sys.platform == "win32":
        yield Finding("note", "Language server", "Unavailable in the Windows installer. Install the wheel.")
        return
    parameters: dict[str, object] = {"processId": None, "capabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": parameters})
    server = subprocess.run(
        [sys.executable, *([] if is_launcher else ["-P", "-m", "adaptivepaste"]), "lsp"],
        input=f"Content-Length: {len(body)}\r\n\r\n{body}".encode(),
        capture_output=True,
        timeout=_SERVER_TIMEOUT_SECONDS,
    )
    if b'"capabilities"' not in server.stdout:
        last_line = server.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Refusal(f"It did not reply to `initialize`. {last_line}")
    yield Finding("ok", "Language server", "Replied to `initialize`.")


def _check_tray_process(_: Settings) -> Iterator[Finding]:
    from adaptivepaste import ipc

    limitation = None if ipc.is_running() else "Not running. Start it with `adaptivepaste`."
    yield _describe_capability("Tray app", limitation, "Running.")


def _check_desktop(current: Settings) -> Iterator[Finding]:
    from adaptivepaste.desktop import create_desktop, display

    display.check_display()
    from PySide6.QtWidgets import QApplication, QSystemTrayIcon

    from adaptivepaste.desktop import login

    _application = QApplication(["adaptivepaste"])
    with closing(create_desktop()) as desktop:
        desktop.set_watching(not current.paused)
        yield Finding("ok", "Desktop", desktop.name)
        yield _describe_capability("Clipboard", desktop.clipboard_problem, "Copies are detected.")
        no_titles = (
            desktop.title_problem
            and f"{desktop.title_problem} Saves, a pin or a linked editor are used instead."
        )
        yield _describe_capability("Window titles", no_titles, "The active file follows your editor.")
        yield _describe_capability(
            "Editor cursor", desktop.get_caret_problem(), "Read through accessibility."
        )
        takes_focus = (
            None
            if desktop.can_show_without_focus
            else "A window would take the focus, so a notification comes first."
        )
        yield _describe_capability("Focus", takes_focus, "The dialog opens without taking the focus.")
    no_tray = "None, so a window is used instead. On GNOME, the AppIndicator extension adds one."
    yield _describe_capability(
        "System tray", None if QSystemTrayIcon.isSystemTrayAvailable() else no_tray, "Present."
    )
    yield Finding("ok", "Start at login", "On." if login.is_enabled() else "Off.")
    yield from _run_check("Dialog", _check_dialog, current)


def _check_dialog(current: Settings) -> Iterator[Finding]:
    from adaptivepaste import tray
    from adaptivepaste.assistant import Assistant

    tray.check_dialog(Assistant(current))
    yield Finding("ok", "Dialog", "Rendered a sample proposal.")

"""The tray application. Qt is imported only when an entry point runs; each raises Refusal if it cannot.

`sources` observes the clipboard and the active file, `workflow` decides, and `ui` displays.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from adaptivepaste.desktop.display import check_display

if TYPE_CHECKING:
    from adaptivepaste.assistant import Assistant


def run(file: Path | None = None) -> int:
    """Run until Quit, with `file` pinned if it is given."""
    check_display()
    from adaptivepaste.tray import app

    return app.run_tray(file)


def demo() -> int:
    """Show the real dialog on a bundled example, without changing the settings."""
    check_display()
    from adaptivepaste.tray import app

    return app.run_demo()


def check_dialog(assistant: Assistant) -> None:
    """Render the real dialog offscreen. Needs a QApplication, and raises whatever rendering raises."""
    from adaptivepaste.tray import app

    app.check_dialog(assistant)

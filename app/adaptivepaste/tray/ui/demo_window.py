"""The window of `adaptivepaste demo`, which lists snippets to adapt to a bundled file."""

from functools import partial

from PySide6.QtWidgets import QFrame

from adaptivepaste.tray.ui import theme
from adaptivepaste.tray.ui.widgets import (
    STRETCH,
    Label,
    Logo,
    create_button,
    create_column,
    create_heading,
    create_panel,
    create_row,
)
from adaptivepaste.tray.ui.windows import ContentWindow
from adaptivepaste.tray.workflow.controller import Controller
from adaptivepaste.tray.workflow.examples import EXAMPLE_PATH, Example, load_examples


class DemoWindow(ContentWindow):
    def __init__(self, controller: Controller) -> None:
        super().__init__("AdaptivePaste demo", 34)
        self._controller = controller
        self.examples = load_examples()
        text = f"You are writing {EXAMPLE_PATH} and found these on the web. Try one, or copy any Python."
        titles = create_column(
            create_heading("Try AdaptivePaste", 1.35), Label(text, "muted", wrap=True), spacing=2
        )
        header = create_row(Logo(44), titles, spacing=14, stretch=1)
        self.set_content(header, *map(self._create_example_panel, self.examples), STRETCH)

    def adapt_example(self, example: Example) -> None:
        self._controller.session.cancel()
        self._controller.tracker.update_buffer(example.location)
        self._controller.copy_trigger.adapt_snippet(example.snippet)

    def _create_example_panel(self, example: Example) -> QFrame:
        code = Label(example.snippet.rstrip())
        code.setFont(theme.get_code_font())
        button = create_button("Adapt", partial(self.adapt_example, example), "link")
        button.setAccessibleName(f"Adapt: {example.question}")
        return create_panel(create_row(create_heading(example.question), STRETCH, button), code)

import pytest
from PySide6.QtCore import QMimeData

from adaptivepaste.desktop.base import Desktop

TEXT = "password = secret(1)"
WINDOWS_FORMAT = 'application/x-qt-windows-mime;value="{}"'.format
HISTORY, CLOUD = WINDOWS_FORMAT("CanIncludeInClipboardHistory"), WINDOWS_FORMAT("CanUploadToCloudClipboard")
DWORD_0, DWORD_1 = b"\0\0\0\0", b"\1\0\0\0"


class RecordingMimeData(QMimeData):
    """Records each format that is fetched."""

    def __init__(self, markers):
        super().__init__()
        self.setText(TEXT)
        for name, value in markers.items():
            self.setData(name, value)
        self.fetched_formats = []

    def retrieveData(self, name, kind):
        self.fetched_formats.append(name)
        return super().retrieveData(name, kind)


@pytest.fixture
def clipboard(qapp):
    yield qapp.clipboard()
    qapp.clipboard().clear()


@pytest.mark.parametrize(
    "markers",
    [
        {"x-kde-passwordManagerHint": b"secret"},
        {WINDOWS_FORMAT("ExcludeClipboardContentFromMonitorProcessing"): b""},
        {"org.nspasteboard.ConcealedType": b""},
        {HISTORY: DWORD_0, CLOUD: DWORD_0},
        {HISTORY: DWORD_0, CLOUD: DWORD_1},
        {CLOUD: DWORD_0},
        {HISTORY: b""},
    ],
    ids=["kde", "windows", "macos", "bitwarden", "no-history", "no-cloud", "unreadable-dword"],
)
def test_marked_secret_is_never_fetched(clipboard, markers):
    clipboard.setMimeData(data := RecordingMimeData(markers))
    assert Desktop().read_clipboard() == ""
    assert set(data.fetched_formats) <= markers.keys()


@pytest.mark.parametrize("markers", [{}, {HISTORY: DWORD_1, CLOUD: DWORD_1}])
def test_unmarked_or_permitted_text_is_read(clipboard, markers):
    clipboard.setMimeData(RecordingMimeData(markers))
    assert Desktop().read_clipboard() == TEXT


def test_text_is_not_fetched_from_an_owner_that_lists_no_formats(clipboard):
    class UnlistedMimeData(RecordingMimeData):
        def formats(self):
            return []

        def hasFormat(self, name):
            return True

    clipboard.setMimeData(data := UnlistedMimeData({"x-kde-passwordManagerHint": b"secret"}))
    assert (Desktop().read_clipboard(), data.fetched_formats) == ("", [])

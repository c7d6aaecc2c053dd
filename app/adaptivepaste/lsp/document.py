"""An open document: its text, its version and its conversions to the engine's and the protocol's types."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlparse

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from adaptivepaste.ipc import Buffer
from adaptivepaste.lsp.positions import decode_position, encode_span
from adaptivepaste.pasting.tracker import PasteTracker
from adaptivepaste_engine.paste import Paste, TextEdit
from adaptivepaste_engine.text.files import check_python_source

type EditMapper = Callable[[Iterable[TextEdit]], list[TextEdit]]


class Document:
    def __init__(self, item: types.TextDocumentItem, tracker: PasteTracker, codec: PositionCodec) -> None:
        self.uri, self.version = item.uri, item.version
        self.path = parse_uri(item.uri)
        self.is_python = item.language_id.startswith("python")
        self.tracker = tracker
        self._codec = codec

    def apply_changes(self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int) -> None:
        self.version = version
        self.tracker.apply_change(map(self._decode_change, changes), time.monotonic())

    def decode_position(self, position: types.Position) -> int:
        return decode_position(self.tracker.lines, position, self._codec)

    def encode_span(self, start: int, end: int) -> types.Range:
        return encode_span(self.tracker.lines, start, end, self._codec)

    def create_paste(self, paste: Paste) -> tuple[Paste, EditMapper]:
        """Return the engine's request for `paste`, and a function that maps its edits to `paste.source`.

        Raises `NotPythonError` if this document is not Python source.
        """
        # A name without a suffix, such as `Untitled-1`, is Python if the editor says so.
        path = None if self.is_python and not self.path.suffix else self.path
        check_python_source(paste.source, path)
        return replace(paste, path=path if self.path.is_absolute() else None), list

    def create_buffer(self, cursor: int) -> Buffer:
        paste, _ = self.create_paste(Paste(self.tracker.text, "", *self.tracker.lines.get_cursor(cursor)))
        return Buffer(self.path, paste.source, paste.line, paste.column or 1)

    def _decode_change(self, change: types.TextDocumentContentChangeEvent) -> TextEdit:
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted(map(self.decode_position, (change.range.start, change.range.end)))
            return TextEdit(start, end, change.text)
        return TextEdit(0, len(self.tracker.text), change.text)


def parse_uri(uri: str) -> Path:
    """Return the absolute path of a `file:` URI, or only the name for any other scheme."""
    return Path(to_fs_path(uri) or PurePosixPath(unquote(urlparse(uri).path)).name)

"""Convert between character offsets and protocol positions.

pygls's documents are not used, because they also end lines at form feeds and U+2028, unlike editors.
"""

from lsprotocol import types
from pygls.workspace import PositionCodec

from adaptivepaste.pasting.spans import LineIndex


def decode_position(lines: LineIndex, position: types.Position, codec: PositionCodec) -> int:
    """Return the offset of `position`, clamped to the end of its line or of the text."""
    if position.line >= len(lines.line_starts):
        return len(lines.text)
    start = lines.line_starts[position.line]
    line = lines.text[start : lines.get_line_end(start)]
    clamped = types.Position(0, min(position.character, codec.client_num_units(line)))
    return start + codec.position_from_client_units([line], clamped).character


def encode_span(lines: LineIndex, start: int, end: int, codec: PositionCodec) -> types.Range:
    def encode_offset(offset: int) -> types.Position:
        prefix = lines.text[lines.get_line_start(offset) : offset]
        return types.Position(lines.get_cursor(offset)[0] - 1, codec.client_num_units(prefix))

    return types.Range(encode_offset(start), encode_offset(end))

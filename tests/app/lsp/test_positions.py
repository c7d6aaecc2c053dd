import pytest
from lsprotocol.types import Position
from pygls.workspace import PositionCodec

from adaptivepaste.lsp.positions import decode_position, encode_span
from adaptivepaste.pasting.spans import LineIndex


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 8), ("utf-16", 4), ("utf-32", 3)])
def test_positions_use_the_negotiated_encoding_and_are_clamped(encoding, column):
    lines, codec = LineIndex("a\r\nb\r\f🎉\u2028c\r\n"), PositionCodec(encoding)
    assert encode_span(lines, 8, 8, codec).start == Position(2, column)
    positions = [Position(2, column), Position(2, 99), Position(3, 0), Position(9, 0)]
    assert [decode_position(lines, position, codec) for position in positions] == [8, 9, 11, 11]

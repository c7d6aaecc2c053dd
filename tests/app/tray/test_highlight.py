from adaptivepaste.tray.ui import highlight


def test_token_subtypes_take_the_colour_of_their_parent_type():
    (roles,) = highlight.get_roles(["if 'a': 0x1"], 0, 1)
    assert roles == ["keyword"] * 2 + ["text"] + ["string"] * 3 + ["text"] * 2 + ["number"] * 3

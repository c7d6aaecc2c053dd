"""Build the edits of a proposal, validate them and apply them."""

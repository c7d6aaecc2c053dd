"""Resolve the cursor to an insertion site, and lay out code for it."""

"""Cuts of real code, respelled as answers from the web, so that the author's code is the label."""

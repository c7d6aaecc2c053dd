"""Paste detection and the proposal lifecycle, shared by the tray and the language server.

Nothing in this package imports Qt or the language server protocol.
"""

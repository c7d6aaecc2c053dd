"""The inputs of the tray: the clipboard, the active file and the location in it."""

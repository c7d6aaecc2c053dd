"""The state and decisions of the tray. Nothing here creates a widget."""

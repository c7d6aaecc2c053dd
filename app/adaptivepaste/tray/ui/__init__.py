"""The widgets of the tray. They display the state of the workflow and forward input to it."""

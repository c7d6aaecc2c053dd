"""Train the wiring network."""

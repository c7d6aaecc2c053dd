"""Train the naming network."""

"""The training loop that every model shares, with its schedule and optimizers."""

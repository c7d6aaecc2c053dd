"""Training of the shipped code2vec model, which names functions."""

"""Predictors, which give each slot a probability distribution over the candidates."""

"""Inference for the models of the AdaptivePaste paper (Liu et al., 2022), which the trainer exports."""

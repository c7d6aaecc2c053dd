"""Layers and training code for the networks that read bags of hashed features."""

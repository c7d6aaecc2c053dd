"""Accuracy figures on the test repositories."""

"""The wiring network, which matches the slots of a snippet to candidates in the file."""
